/* A dry run: the resolved config, and what the run would need. Also the schema. */
#include <math.h>

#include "archipelago/founders.h"
#include "base/file.h"
#include "base/text.h"
#include "config/schema.h"
#include "run/journal.h"
#include "store/lineage.h"
#include "store/snapshot.h"
#include "store/stats.h"

typedef struct {
    double founded; /* bytes at tick 0 */
    double full;    /* bytes if the largest creatures filled the land */
} footprint;

static double creature_size(const sk_species *species, const sk_model *model)
{
    sk_pool pool = sk_species_pool(species, model);
    return (double)(sk_pool_creature_size(&pool) + species->scratch_size);
}

static footprint weigh_island(const sk_plan *plan, uint32_t island)
{
    const sk_model *model = &plan->model;
    const sk_site *site = &plan->sites[island];
    double grid = sk_grid_memory(site->cells);
    footprint bytes = {grid, grid};
    for (size_t i = 0; i < plan->founder_count; i++) {
        const sk_group *group = &plan->founders[i];
        bytes.founded += sk_group_size(group, island, site->land) *
                         creature_size(&model->species[group->species], model);
    }
    double largest = 0;
    for (uint32_t s = 0; s < model->species_count; s++) {
        const sk_species *species = &model->species[s];
        if (sk_species_can(species, SK_CAN_STAND)) {
            largest = fmax(largest, creature_size(species, model));
        } else {
            bytes.full += 2.0 * species->unplaced_count * creature_size(species, model);
        }
    }
    bytes.full = fmax(bytes.founded, bytes.full + largest * site->land);
    return bytes;
}

static void say_records(const sk_config *config, sk_journal *journal)
{
    const sk_plan *plan = &config->plan;
    double founders = 0;
    for (uint32_t island = 0; island < plan->model.island_count; island++) {
        for (size_t i = 0; i < plan->founder_count; i++) {
            founders += sk_group_size(&plan->founders[i], island, plan->sites[island].land);
        }
    }
    if (config->output.snapshots > 0) {
        int32_t count = (plan->ticks - config->parent.tick) / config->output.snapshots + 1;
        sk_journal_say(journal, SK_NOTE, "disk: %s in %d snapshots, if the population stays level",
                       sk_text_of_bytes(count * sk_snapshot_size(plan, founders)).text, count);
    }
    if (config->output.lineage) {
        sk_journal_say(journal, SK_NOTE, "disk: %d bytes of lineage for each birth",
                       SK_LINEAGE_ROW_BYTES);
    }
}

static void say_needs(const sk_config *config, sk_journal *journal)
{
    footprint total = {0};
    double heaviest = 0;
    for (uint32_t island = 0; island < config->plan.model.island_count; island++) {
        footprint bytes = weigh_island(&config->plan, island);
        total.founded += bytes.founded;
        total.full += bytes.full;
        heaviest = fmax(heaviest, bytes.full);
    }
    sk_journal_say(journal, SK_NOTE,
                   "memory: %s over all ranks at the start; %s if the land fills, of which the "
                   "largest island takes %s",
                   sk_text_of_bytes(total.founded).text, sk_text_of_bytes(total.full).text,
                   sk_text_of_bytes(heaviest).text);
    sk_journal_say(journal, SK_NOTE,
                   "disk: %s of statistics; a checkpoint is about the size of the memory, and %d "
                   "can be there at once%s",
                   sk_text_of_bytes(sk_stats_size(config)).text, config->checkpoint.keep + 1,
                   config->checkpoint.archive > 0 ? ", besides the archived" : "");
}

static sk_status print_and_free(sk_buffer *text, const char *what, FILE *out, sk_error *error)
{
    bool printed = fputs(text->data, out) >= 0 && fflush(out) == 0;
    sk_status status = printed ? SK_OK : sk_file_fail(error, SK_FAILED, "write", what);
    sk_buffer_free(text);
    return status;
}

sk_status sk_schema(FILE *out, sk_error *error)
{
    sk_buffer text = {0};
    sk_config_schema(&text);
    return print_and_free(&text, "the schema", out, error);
}

sk_status sk_check(const sk_run_options *options, FILE *out, sk_error *error)
{
    sk_config_source source = {options->config, options->settings, options->setting_count,
                               .default_islands = 1, .in_place = true};
    sk_config config;
    sk_status status = sk_config_load(&config, &source, error);
    if (status == SK_OK) {
        sk_buffer text = {0};
        sk_config_print(&config, &text);
        status = print_and_free(&text, "the resolved config", out, error);
        sk_journal journal = {options->listener};
        sk_journal_hold(&journal, &config.notes);
        sk_journal_release(&journal);
        say_needs(&config, &journal);
        say_records(&config, &journal);
        sk_journal_close(&journal);
    }
    sk_config_free(&config);
    return status;
}
