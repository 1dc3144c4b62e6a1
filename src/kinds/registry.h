/* What a config can name: the kinds that this build has, and the parts of the plugins so far.
 *
 * The build registers a kind for each folder here: the folder NAME defines `const sk_kind
 * sk_kind_NAME`. A registry never changes and is never freed. Adding a plugin makes a new one. */
#ifndef SK_KINDS_REGISTRY_H
#define SK_KINDS_REGISTRY_H

#include "skerry/plugin.h"

typedef enum { SK_KINDS, SK_EVENTS, SK_STATISTICS, SK_FITNESSES, SK_SORTS } sk_sort;

/* What a part of any sort has. */
typedef struct {
    const char *name;
    const char *help;
    const sk_field *fields; /* never NULL */
    size_t settings_size;
    const void *table;       /* its sk_kind, or the like for its sort */
    const sk_plugin *plugin; /* NULL if it is built in */
} sk_part;

/* The parts of one sort: those that are built in, by name, and then the plugins'. */
typedef struct {
    sk_part *parts;
    const char **names;
    size_t count;
} sk_parts;

typedef struct {
    const sk_plugin *plugin;
    const char *file;  /* NULL if it came from memory */
    uint64_t checksum; /* of that file */
} sk_registered;

typedef struct sk_registry {
    sk_parts of[SK_SORTS];
    sk_registered *plugins;
    size_t plugin_count;
    const struct sk_registry *earlier;
} sk_registry;

/* "kind", "event" and so on. */
extern const char *const sk_sort_names[SK_SORTS];

const sk_registry *sk_registry_now(void);

/* Adds a plugin, unless one of its names is taken. */
sk_status sk_registry_add(sk_registered added, sk_error *error);

/* The plugin's parts of one sort, in a list that the caller frees. */
sk_part *sk_parts_of(const sk_plugin *plugin, sk_sort sort, size_t *count);

/* NULL if there is none. */
const sk_part *sk_registry_find(const sk_registry *registry, sk_sort sort, const char *name);
const sk_registered *sk_registry_plugin(const sk_registry *registry, const char *name);

/* The plugins that one config has to choose from, and those that it has made use of. */
typedef struct sk_plugin_use {
    const sk_registry *registry;
    bool *used; /* for each of the registry's plugins */
} sk_plugin_use;

/* Finds a part, and notes that its plugin is used; or gives NULL, with an error that suggests a
 * name. Once a part has been taken, any threads may take it again. */
const sk_part *sk_plugin_take(const sk_plugin_use *use, sk_sort sort, const char *name,
                              sk_error *error);

#endif
