/* Plugins: kinds, events, statistics and fitness functions from outside Skerry's tree.
 *
 * A plugin is one table. A shared library declares it with SK_PLUGIN, and a program may register
 * one from memory. Either way it then serves the whole process. See docs/plugins.md.
 *
 * Hooks run on several threads at once, for different islands, so they keep nothing in globals. */
#ifndef SKERRY_PLUGIN_H
#define SKERRY_PLUGIN_H

#include "skerry/kind.h"

/* Names of plugins and of their parts start with a letter from a to z, and have only such letters,
 * digits and _. `fields` lists a part's parameters, which fill a struct of `settings_size` bytes;
 * it may be NULL. A part is for the species that have all the abilities in its `needs`. */

/* Something that a config's event can do: {"at": 100, "NAME": {PARAMETERS}}. */
typedef struct {
    const char *name;
    const char *help;
    const sk_field *fields;
    size_t settings_size;
    unsigned needs;

    /* Runs between ticks, for each island and species that the event names. It may change and kill
     * creatures, but not breed them, and draws only from `random`. */
    void (*happen)(sk_population *population, const void *settings, sk_random *random);
} sk_plugin_event;

/* A variable of stats.h5, for each island and species. A config asks for it with
 * "output": {"statistics": {"NAME": {PARAMETERS}}}. */
typedef struct {
    const char *name;
    const char *help;
    const sk_field *fields;
    size_t settings_size;
    unsigned needs;
    const char *unit; /* NULL for a pure number */

    /* Runs between ticks, if any are alive. It changes nothing and draws nothing. */
    double (*measure)(const sk_population *population, const void *settings);
} sk_plugin_statistic;

typedef enum { SK_REAL_GENES, SK_INTEGER_GENES, SK_BIT_GENES } sk_gene_type;

/* One island's genomes that need a fitness. It lasts until `evaluate` returns. */
typedef struct {
    uint32_t count, length; /* genomes, and genes in each; neither is 0 */
    sk_gene_type type;
    const double *genes;  /* genome after genome, as doubles whatever their type */
    const void *settings; /* the struct that the function's `fields` fill */
    sk_random *random;    /* for noise */
} sk_genomes;

/* What a species of the optimiser kind is judged by: "optimiser": {"fitness": "NAME", "NAME":
 * {PARAMETERS}}. See docs/optimising.md. */
typedef struct {
    const char *name;
    const char *help;
    const sk_field *fields;
    size_t settings_size;
    const sk_preset *presets; /* optional: defaults for the keys of `optimiser`, such as "length" */

    /* Writes a finite number for each genome; or fails, with sk_fail, which ends the run. */
    sk_status (*evaluate)(const sk_genomes *batch, double *fitness, sk_error *error);
} sk_fitness;

typedef struct {
    const char *name;
    /* Any text. A run records it, and goes on only with the same, so change it whenever results or
     * stored fields change. */
    const char *version;

    /* Each list ends with NULL, or is NULL. */
    const sk_kind *const *kinds;
    const sk_plugin_event *const *events;
    const sk_plugin_statistic *const *statistics;
    const sk_fitness *const *fitnesses;
} sk_plugin;

/* Offers a plugin to the configs that are read from now on. It, and all that it points to, must
 * last as long as the process. It replaces one of the same name that was registered by this call;
 * simulations that have the old one keep it, and so do their copies. */
sk_status sk_plugin_register(const sk_plugin *plugin, sk_error *error);

/* Likewise for the plugin in a shared library, whose code it runs. `file` is a path: no folders are
 * searched. Loading a file again does nothing. */
sk_status sk_plugin_load(const char *file, sk_error *error);

/* What SK_PLUGIN defines. It starts with the same two members in every release. */
typedef struct {
    uint64_t version, layout;
    sk_plugin plugin;
} sk_plugin_entry;

/* Declares a shared library's one plugin: SK_PLUGIN(.name = "frost", .version = "1", ...); */
#define SK_PLUGIN(...)                                                                             \
    __attribute__((visibility("default")))                                                         \
    const sk_plugin_entry skerry_plugin = {SK_KIND_VERSION, SK_KIND_LAYOUT, {__VA_ARGS__}}

#endif
