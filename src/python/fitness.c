/* A function of Python's as a fitness function. analysis/src/skerry/_fitness_bridge.py is the other
 * half, and mirrors sk_python_fitness and sk_genomes. */
#include <stdlib.h>

#include "python/mind.h"
#include "skerry/plugin.h"

typedef struct {
    const char *name, *version, *help;
    const sk_python_key *keys; /* their values are in that order, 8 bytes apart */
    uint32_t key_count;
    const char *const *presets; /* a key and then its value, for each */
    uint32_t preset_count;
    sk_status (*evaluate)(const sk_genomes *batch, double *fitness, sk_error *error);
} sk_python_fitness;

/* Makes a plugin of one function, with its name. What it is given must last as the process does. */
sk_status sk_python_register_fitness(const sk_python_fitness *given, sk_error *error);

typedef struct {
    sk_plugin plugin;
    sk_fitness function;
    const sk_fitness *functions[2];
} entry;

static sk_status enter(void *context, sk_error *error)
{
    const sk_python_fitness *given = *(const sk_python_fitness **)context;
    sk_field *fields = sk_alloc(given->key_count + 1, sizeof *fields);
    for (uint32_t i = 0; i < given->key_count; i++) {
        fields[i] = sk_python_field(&given->keys[i], i * sizeof(double));
    }
    sk_preset *presets = sk_alloc(given->preset_count + 1, sizeof *presets);
    for (size_t i = 0; i < given->preset_count; i++) {
        presets[i] = (sk_preset){given->presets[2 * i], given->presets[2 * i + 1]};
    }
    entry *made = sk_alloc(1, sizeof *made);
    *made = (entry){.plugin = {given->name, given->version, .fitnesses = made->functions},
                    .function = {given->name, given->help, fields,
                                 given->key_count * sizeof(double), presets, given->evaluate},
                    .functions = {&made->function}};
    sk_status status = sk_plugin_register(&made->plugin, error);
    if (status != SK_OK) {
        free(made);
        free(presets);
        free(fields);
    }
    return status;
}

sk_status sk_python_register_fitness(const sk_python_fitness *given, sk_error *error)
{
    return sk_try(enter, (void *)&given, error);
}
