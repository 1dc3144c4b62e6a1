/* Printing a stored run's creatures, one island in memory at a time. */
#include "formats/file.h"
#include "run/plugins.h"
#include "run/source.h"
#include "world/visit.h"

typedef struct {
    const sk_creatures_options *options;
    int32_t species; /* or -1 for all */
    FILE *out;
    sk_buffer line;
    int64_t printed;
} listing;

static void print_population(listing *list, sk_population *population)
{
    const int64_t *id = list->options->id;
    for (uint32_t slot = 0; slot < population->living.count && !ferror(list->out); slot++) {
        if (!id || population->living.lives[slot].id == *id) {
            list->line.size = 0;
            sk_creature_print(population, slot, &list->line);
            fwrite(list->line.data, 1, list->line.size, list->out);
            list->printed++;
        }
    }
}

static sk_status print_island(listing *list, sk_source *source, uint32_t island, sk_error *error)
{
    sk_deme deme;
    sk_status status = sk_source_read(source, island, &deme, error);
    for (uint32_t s = 0; status == SK_OK && s < source->config.plan.model.species_count; s++) {
        if (list->species < 0 || (uint32_t)list->species == s) {
            print_population(list, &deme.island.populations[s]);
        }
    }
    sk_deme_free(&deme);
    if (status == SK_OK && fflush(list->out) + ferror(list->out) != 0) {
        return sk_file_fail(error, SK_FAILED, "write", "the list of creatures");
    }
    return status;
}

static sk_status print_chosen(listing *list, sk_source *source, sk_error *error)
{
    const sk_creatures_options *options = list->options;
    const sk_model *model = &source->config.plan.model;
    uint32_t first = 0;
    sk_status status = SK_OK;
    if (options->island) {
        status = sk_config_find_island(&source->config.plan, options->island, &first, error);
    }
    if (status == SK_OK && options->species) {
        status = sk_source_find_species(source, options->species, &list->species, error);
    }
    uint32_t end = options->island ? first + 1 : model->island_count;
    for (uint32_t island = first; island < end && status == SK_OK; island++) {
        status = print_island(list, source, island, error);
    }
    if (status == SK_OK && options->id && list->printed == 0) {
        return sk_fail(error, SK_BAD_INPUT, "no creature with id %lld is there at tick %lld",
                       (long long)*options->id, (long long)source->checkpoint.summary.tick);
    }
    return status;
}

sk_status sk_creatures(const sk_creatures_options *options, FILE *out, sk_error *error)
{
    if (sk_plugins_load(options->plugins, options->plugin_count, error) != SK_OK) {
        return error->status;
    }
    sk_journal journal = {options->listener};
    listing list = {options, -1, out};
    sk_source source;
    sk_status status = sk_source_look(&source, options->run, &journal, error);
    if (status == SK_OK) {
        status = print_chosen(&list, &source, error);
    }
    sk_source_close(&source);
    sk_buffer_free(&list.line);
    sk_journal_close(&journal);
    return status;
}
