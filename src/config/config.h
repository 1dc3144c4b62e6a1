/* From a file and --set to one checked config. */
#ifndef SK_CONFIG_CONFIG_H
#define SK_CONFIG_CONFIG_H

#include "archipelago/plan.h"
#include "config/inputs.h"
#include "kinds/registry.h"

enum { SK_CONFIG_VERSION = 2 };

/* Starts each line of a config's notes that is a warning. */
#define SK_WARNING_MARK "warning: "

typedef struct {
    int32_t count;
    cJSON *table, *habitats;
} sk_island_settings;

typedef struct {
    int32_t every, after;
    cJSON *except;
} sk_thinning;

typedef struct {
    int32_t every, snapshots;
    bool last_tick, trees;
    bool lineage; /* also if only `trees` was asked for */
    cJSON *omit, *statistics;
    sk_thinning thin;
} sk_output;

typedef struct {
    cJSON *every;
    int32_t every_ticks; /* at most one of these two is above 0 */
    double every_seconds;
    int32_t keep, archive;
} sk_checkpointing;

/* Where a branch came from. `digest` is NULL in a run that started from founders. */
typedef struct {
    int32_t tick;
    const char *digest;
    cJSON *topology_seed;
} sk_parent;

typedef struct {
    sk_plan plan;
    sk_output output;
    sk_checkpointing checkpoint;
    sk_parent parent;

    int32_t version;
    sk_island_settings islands;
    cJSON *seed, *habitats, *species, *events, *labels, *parent_settings, *plugin_needs;
    sk_plugin_use plugins;
    bool lacks_plugin; /* reading failed for that, and got only as far as the top-level keys */

    cJSON *resolved; /* with every default filled in; it owns the text that the rest points to */
    sk_inputs inputs;
    /* For a branch that took its parent's values for some settings: its packed form before that. */
    sk_buffer as_asked;
    sk_buffer notes; /* lines that the user should see */
    sk_arena arena;
} sk_config;

extern const sk_field sk_config_fields[];

typedef struct {
    const char *file;            /* NULL for `text`, or else for the built-in default */
    const char *const *settings; /* each PATH=VALUE */
    size_t setting_count;
    int32_t default_islands;
    /* Whether the resolved config names files where they are, or by their copies in a run folder.
     */
    bool in_place;
    /* For a branch: its parent's config, and the tick and digest that it starts from. */
    const sk_config *parent;
    sk_parent origin;
    const char *settings_file; /* where the settings were written, if not on the command line */
    const char *text;
    const sk_registry *registry; /* NULL for the plugins that there are now */
    bool only_looks;             /* see sk_config_unpack_to_look */
} sk_config_source;

/* A config must not move. It is safe to free after a failure. */
sk_status sk_config_load(sk_config *config, const sk_config_source *source, sk_error *error);
void sk_config_free(sk_config *config);

/* The resolved config as indented JSON, with a final newline. */
void sk_config_print(const sk_config *config, sk_buffer *out);

/* A config with the files that it names, whole: its printed form, a zero byte, then the inputs. */
void sk_config_pack(sk_config *config, sk_buffer *out);

/* `ticks`, unless negative, replaces the tick to end at. */
sk_status sk_config_unpack(sk_config *config, const sk_buffer *packed, int32_t ticks,
                           sk_error *error);

/* Likewise, with the plugins of an earlier config. NULL means those that there are now. */
sk_status sk_config_unpack_with(sk_config *config, const sk_buffer *packed, int32_t ticks,
                                const sk_registry *registry, sk_error *error);

/* Likewise with no plugins, for islands that are read and never stepped. That is enough if the
 * plugins supplied only fitness functions. */
sk_status sk_config_unpack_to_look(sk_config *config, const sk_buffer *packed, sk_error *error);

/* Reads `config` again with another tick to end at and, unless it is NULL, one more event. That may
 * name further files, from the working folder. */
sk_status sk_config_revise(sk_config *revised, sk_config *config, const cJSON *event, int32_t ticks,
                           sk_error *error);

/* Moves the end, to a tick that sk_config_revise has accepted. */
void sk_config_set_ticks(sk_config *config, int32_t ticks);

/* Where an event is in a config, by its name or else its number. */
sk_path sk_event_path(const cJSON *event, size_t index);

/* Whether the run goes on past the last multiple of output.every. */
static inline bool sk_config_ends_between_rows(const sk_config *config)
{
    return config->output.every > 0 && config->plan.ticks % config->output.every != 0;
}

/* For a run that does, without output.last_tick. It takes the tick to end at, and output.every. */
#define SK_UNRECORDED_END                                                                          \
    "the statistics will miss the end of the run, since tick %d is no multiple of output.every "   \
    "(%d); output.last_tick adds a row for it, and is on by default with \"version\": 2"

/* Finds an island by its name or, failing that, its number. */
sk_status sk_config_find_island(const sk_plan *plan, const char *name, uint32_t *index,
                                sk_error *error);

#endif
