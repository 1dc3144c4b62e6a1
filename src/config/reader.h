/* What the readers of a config's parts share. Each reads its part of config->resolved, fills in
 * the defaults there, and fails with a message that starts with the path of the key at fault. */
#ifndef SK_CONFIG_READER_H
#define SK_CONFIG_READER_H

#include "config/config.h"

typedef struct {
    sk_config *config;
    const sk_config_source *source;
    const char *folder; /* of the config file */
    sk_error *error;
} sk_reader;

/* reader.c */

/* sk_fields_read, for keys that need no ability. */
sk_status sk_read_fields(sk_reader *reader, const sk_field *fields, cJSON *object, void *target,
                         const char *path);

/* Checks that `node` is an object of at most `most` well-named entries, and sorts them by name. */
sk_status sk_read_entries(sk_reader *reader, cJSON *node, size_t most, const char *path);

sk_status sk_read_list(sk_reader *reader, const cJSON *node, const char *path);

/* The file that `node` names, relative to the config; or, for a setting, to its file or the working
 * folder. */
char *sk_read_file_name(sk_reader *reader, const cJSON *node);

/* Opens that file as an input of the run, and makes `node` name it as the resolved config should.
 */
sk_status sk_read_input(sk_reader *reader, cJSON *node, const char *path, sk_input **input);

/* Decodes a file's bytes, with a note if the encoding had to be assumed. The config owns *text. */
sk_status sk_read_text(sk_reader *reader, const char *file, const sk_buffer *bytes,
                       const char **text);

/* Blames the config's `node`, at `path`, for an error that is already set. */
sk_status sk_read_blame(sk_reader *reader, const cJSON *node, const char *path);

void sk_read_note(sk_reader *reader, const char *format, ...) SK_PRINTF(2, 3);

/* A note that --quiet does not hide, for input that probably does not mean what it is read as. The
 * format must be a literal. */
#define sk_read_warning(reader, ...) sk_read_note(reader, SK_WARNING_MARK __VA_ARGS__)

/* settings.c */

/* Applies one PATH=VALUE from the command line. */
sk_status sk_setting_apply(cJSON *root, const char *setting, sk_error *error);

/* A value from its JSON, or else as plain text. */
cJSON *sk_setting_value(const char *text, int line);

/* Adds a default at a path below `object`, unless something is there. */
void sk_setting_default(cJSON *object, const char *path, const char *value);

/* The line of the deepest value along a path that has one. */
int sk_setting_line(cJSON *root, const char *path, size_t length);

/* misplaced.c: adds to the error for an unknown key where the config has a key of that name. */
void sk_suggest_place(const char *path, const char *key, sk_error *error);

/* plugins.c: finds a kind or a plugin's part, and blames `node`, at `path`, if it gives NULL. */
const sk_part *sk_read_part(sk_reader *reader, sk_sort sort, const char *name, const cJSON *node,
                            const char *path);

/* Reads its parameters into a struct that the config owns. */
sk_status sk_read_part_settings(sk_reader *reader, const sk_part *part, cJSON *node,
                                const char *path, const void **settings);

/* cues.c: checks the text of a rule for a type of plant. */
sk_status sk_check_rule(sk_reader *reader, uint32_t type, const cJSON *node, const char *path);

/* The parts, in the order in which they are read. */
sk_status sk_read_plugins(sk_reader *reader);
sk_status sk_read_world(sk_reader *reader);
sk_status sk_read_cues(sk_reader *reader);
sk_status sk_read_islands(sk_reader *reader);
sk_status sk_read_labels(sk_reader *reader);
sk_status sk_read_species(sk_reader *reader);
sk_status sk_read_founders(sk_reader *reader);
sk_status sk_read_migration(sk_reader *reader);
sk_status sk_read_events(sk_reader *reader);
sk_status sk_read_sea(sk_reader *reader);
sk_status sk_read_niches(sk_reader *reader);
sk_status sk_warn_of_stuck_traits(sk_reader *reader);
sk_status sk_read_patches(sk_reader *reader);
sk_status sk_refuse_unused_habitats(sk_reader *reader);
sk_status sk_read_output(sk_reader *reader);
sk_status sk_read_parent(sk_reader *reader);
sk_status sk_read_triggers(sk_reader *reader);
sk_status sk_check_events(sk_reader *reader);
sk_status sk_record_plugins(sk_reader *reader);
sk_status sk_record_inheritance(sk_reader *reader);

/* world.c: reads the file that the `map` or the `elevation` of the object at `path` names. If both
 * are NULL, *drawn stays as it is. */
sk_status sk_read_map(sk_reader *reader, cJSON *map, cJSON *elevation, const char *path,
                      const sk_map **drawn);

/* Leaves the name in `node` as the habitat itself spells it. */
sk_status sk_read_habitat_name(sk_reader *reader, cJSON *node, const char *path, int32_t *habitat);

/* The world before any event, in a habitat or in SK_NO_HABITAT. */
sk_world sk_first_world(const sk_model *model, int32_t habitat);

/* Of the settings that make terrain, the map apart: the first that differs, or NULL; and a hash. */
const sk_field *sk_terrain_difference(const sk_world *a, const sk_world *b);
uint64_t sk_terrain_hash(const sk_world *world);

/* islands.c */
extern const sk_field sk_site_fields[];

/* island_table.c: reads the CSV file that `node` names into a list of objects, with each one's line
 * in that file. */
sk_status sk_read_island_table(sk_reader *reader, const cJSON *node, cJSON **list,
                               const int **lines);

/* island_names.c: makes the islands ready to be found. If two share a name, *repeat is the later.
 */
sk_status sk_index_islands(sk_reader *reader, uint32_t *repeat);

/* A name or a number. A name is left in `node` as the island itself spells it. */
sk_status sk_read_island(sk_reader *reader, cJSON *node, const char *path, uint32_t *island);

/* island_list.c: a list of names or numbers; NULL gives all islands. The config owns the set. */
sk_status sk_read_island_list(sk_reader *reader, const cJSON *node, const char *path,
                              sk_island_set *set);

/* Sorts `members` and drops repeats. The config takes them over. */
sk_island_set sk_keep_island_set(sk_reader *reader, uint32_t *members, size_t count);

/* labels.c: finds a label, and adds it to `labels` if it is new. */
sk_status sk_read_label(sk_reader *reader, const cJSON *node, const char *path, uint32_t *label);

/* founders.c */
sk_status sk_read_group(sk_reader *reader, cJSON *node, uint32_t species, const char *path,
                        sk_group *group);
extern const sk_field sk_group_fields[];
sk_path sk_founders_path(const sk_species *species, size_t group);

/* species.c: reads the settings of a trait that has its `type`. */
sk_status sk_read_trait(sk_reader *reader, cJSON *node, const sk_kind *kind, sk_trait *trait,
                        const char *path);

/* own_traits.c: adds them to the species' other traits. */
sk_status sk_read_own_traits(sk_reader *reader, sk_species *species, const char *path);

/* The default `max` of one, and minus its default `min`. */
double sk_own_trait_limit(double initial, double variation);

/* genes.c: once the species' traits are read. `path` is the species'. */
sk_status sk_read_genes(sk_reader *reader, sk_species *species, const char *path);

/* Checks that a branch's species, whose chromosomes and traits are its parent's, has its loci. */
sk_status sk_same_loci(const sk_species *ours, const sk_species *theirs, const char *path,
                       sk_error *error);

/* incompatibilities.c: once the species' other loci are read. */
sk_status sk_read_incompatibilities(sk_reader *reader, sk_species *species, const char *path);

/* mainland.c: for a species that has one, once its traits are read. */
sk_status sk_read_mainland(sk_reader *reader, sk_species *species, const char *path);
extern const sk_field sk_mainland_fields[];

/* genomes.c: reads a genome in any of its forms, as for sk_found. The config owns it. */
sk_status sk_read_genome(sk_reader *reader, const sk_species *species, cJSON *node,
                         const char *path, const void **genome);

/* specimens.c: gives a group the creatures in the file that `node` names. */
sk_status sk_read_specimens(sk_reader *reader, cJSON *node, const char *path, sk_group *group);

/* route_file.c: makes the plan's routes from the file that `node` names. */
sk_status sk_read_route_file(sk_reader *reader, cJSON *node);

/* events.c */
extern const sk_field sk_event_fields[], sk_route_fields[];
extern const char *const sk_deed_names[SK_DEEDS];

/* triggers.c */
extern const sk_field sk_test_fields[];

/* idle_events.c */
void sk_warn_of_idle_events(sk_reader *reader);

/* parameters.c: adds the changes of a `set` or a `ramp` to the timetable, as this event's. */
sk_status sk_read_changes(sk_reader *reader, const cJSON *node, const char *path, sk_event *event);

/* Makes the key at this path the one that a series changes. The caller is to say where an error is.
 */
sk_status sk_read_driven_key(sk_reader *reader, const char *key, sk_event *event,
                             const sk_field **field);

/* series.c: also brings the event's `until` forward to where the series ends. */
sk_status sk_read_series(sk_reader *reader, cJSON *node, const char *path, sk_event *event);
extern const sk_field sk_series_fields[];

/* output.c */
extern const sk_field sk_output_fields[], sk_checkpoint_fields[];

/* parent.c */
extern const sk_field sk_parent_fields[];

#endif
