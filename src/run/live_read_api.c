/* The calls of skerry/sim.h that read a simulation. */
#include <inttypes.h>
#include <stdlib.h>

#include "run/live_call.h"
#include "run/live_files.h"
#include "sim/snapshot.h"
#include "store/stats_table.h"
#include "world/visit.h"

/* A call's arguments and results. */
typedef struct {
    sk_simulation *live;
    int64_t number;
    sk_snapshot_part part;
    sk_table *table;
    sk_buffer out;
} call;

int64_t sk_simulation_tick(const sk_simulation *simulation)
{
    return simulation ? simulation->sim.tick : 0;
}

int64_t sk_simulation_population(const sk_simulation *simulation)
{
    return simulation ? sk_sim_population(&simulation->sim) : 0;
}

static sk_status take_digest(void *context, sk_error *error)
{
    (void)error;
    call *self = context;
    self->number = (int64_t)sk_sim_digest(&self->live->sim);
    return SK_OK;
}

sk_status sk_simulation_digest(sk_simulation *simulation, char digest[17], sk_error *error)
{
    call self = {simulation};
    sk_status status = sk_live_try(simulation, take_digest, &self, error);
    snprintf(digest, status == SK_OK ? 17 : 1, "%016" PRIx64, (uint64_t)self.number);
    return status;
}

static sk_status tabulate_statistics(void *context, sk_error *error)
{
    call *self = context;
    const sk_sim *sim = &self->live->sim;
    if (sk_live_require_records(self->live, error) != SK_OK) {
        return error->status;
    }
    double bytes = (double)sim->demes->rows.size * sim->count;
    if (bytes > SK_BYTES_WORTH_CHECKING && sk_live_check_memory(bytes, error) != SK_OK) {
        return error->status;
    }
    sk_live_close_rows(self->live);
    self->table = sk_stats_table(self->live);
    return SK_OK;
}

sk_status sk_simulation_statistics(sk_simulation *simulation, sk_table **table, sk_error *error)
{
    call self = {simulation};
    sk_status status = sk_live_try(simulation, tabulate_statistics, &self, error);
    return sk_live_with_rows_reopened(simulation, sk_give_table(status, &self.table, table));
}

static sk_status tabulate_snapshot(void *context, sk_error *error)
{
    call *self = context;
    const sk_sim *sim = &self->live->sim;
    bool all = self->number == SK_ALL_ISLANDS;
    const sk_deme *first = all ? sim->demes : sk_live_island(sim, self->number, error);
    if (!first) {
        return error->status;
    }
    sk_arena arena = {0};
    self->table = sk_table_new(sk_snapshot_attributes(sim->plan, sim->tick, self->part));
    sk_table_add_columns(self->table, sk_snapshot_columns(&sim->plan->model, self->part, &arena),
                         first, all ? sim->count : 1);
    sk_arena_free(&arena);
    return SK_OK;
}

sk_status sk_simulation_creatures(sk_simulation *simulation, int32_t island, sk_table **table,
                                  sk_error *error)
{
    call self = {simulation, .number = island, .part = SK_OF_CREATURES};
    return sk_give_table(sk_live_try(simulation, tabulate_snapshot, &self, error), &self.table,
                         table);
}

sk_status sk_simulation_cells(sk_simulation *simulation, int32_t island, sk_table **table,
                              sk_error *error)
{
    call self = {simulation, .number = island, .part = SK_OF_CELLS};
    return sk_give_table(sk_live_try(simulation, tabulate_snapshot, &self, error), &self.table,
                         table);
}

sk_status sk_simulation_genes(sk_simulation *simulation, int32_t island, sk_table **table,
                              sk_error *error)
{
    call self = {simulation, .number = island, .part = SK_OF_CREATURES | SK_OF_ALL_GENES};
    return sk_give_table(sk_live_try(simulation, tabulate_snapshot, &self, error), &self.table,
                         table);
}

static sk_status print_creature(void *context, sk_error *error)
{
    call *self = context;
    const sk_sim *sim = &self->live->sim;
    for (uint32_t d = 0; d < sim->count; d++) {
        for (uint32_t s = 0; s < sim->plan->model.species_count; s++) {
            sk_population *population = &sim->demes[d].island.populations[s];
            for (uint32_t slot = 0; slot < population->living.count; slot++) {
                if (population->living.lives[slot].id == self->number) {
                    sk_creature_print(population, slot, &self->out);
                    return SK_OK;
                }
            }
        }
    }
    return sk_fail(error, SK_BAD_INPUT, "no creature with id %lld is on land at tick %lld",
                   (long long)self->number, (long long)sim->tick);
}

sk_status sk_simulation_creature(sk_simulation *simulation, int64_t id, char **json,
                                 sk_error *error)
{
    call self = {simulation, .number = id};
    return sk_give_text(sk_live_try(simulation, print_creature, &self, error), &self.out, json);
}

static sk_status print_config(void *context, sk_error *error)
{
    (void)error;
    call *self = context;
    sk_config_print(self->live->config, &self->out);
    return SK_OK;
}

sk_status sk_simulation_config(sk_simulation *simulation, char **json, sk_error *error)
{
    call self = {simulation};
    return sk_give_text(sk_live_try(simulation, print_config, &self, error), &self.out, json);
}

void sk_text_free(char *text)
{
    free(text);
}
