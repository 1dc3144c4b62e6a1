#include "sim/live.h"

#include <stdlib.h>

#include "base/maths.h"
#include "sim/snapshot.h"

sk_status sk_live_configure(sk_simulation *live, const sk_buffer *packed, int32_t ticks,
                            sk_error *error)
{
    live->config = sk_alloc(1, sizeof *live->config);
    live->stretch = 1;
    if (sk_config_unpack(live->config, packed, ticks, error) != SK_OK) {
        return error->status;
    }
    const sk_plan *plan = &live->config->plan;
    live->checked_until = plan->timetable.event_count > 0 ? plan->ticks : SK_MOST_TICKS;
    live->missing_rows = sk_alloc(plan->census.count + 1, sizeof *live->missing_rows);
    return SK_OK;
}

void sk_live_add_islands(sk_simulation *live)
{
    sk_sim_init_whole(&live->sim, &live->config->plan);
    if (live->config->output.lineage) {
        sk_sim_log_descent(&live->sim);
    }
}

void sk_live_free(sk_simulation *live)
{
    sk_sim_free(&live->sim);
    for (size_t i = 0; i < live->snapshot_count; i++) {
        sk_table_free(live->snapshots[i].table);
    }
    if (live->config) {
        sk_config_free(live->config);
    }
    free(live->config);
    free(live->snapshots);
    free(live->missing_rows);
    *live = (sk_simulation){0};
}

void sk_live_keep_snapshot(sk_simulation *live, int64_t tick, sk_table *table)
{
    live->snapshots = sk_reserve(live->snapshots, &live->snapshot_capacity,
                                 live->snapshot_count + 1, sizeof *live->snapshots);
    live->snapshots[live->snapshot_count++] = (sk_kept_snapshot){tick, table};
}

void sk_live_snapshot(sk_simulation *live)
{
    const sk_sim *sim = &live->sim;
    int32_t period = live->config->output.snapshots;
    size_t count = live->snapshot_count;
    if (period == 0 || sim->tick % period != 0 ||
        (count > 0 && live->snapshots[count - 1].tick == sim->tick)) {
        return;
    }
    sk_arena arena = {0};
    sk_table *table = sk_table_new(NULL);
    sk_table_add_columns(table, sk_snapshot_columns(&sim->plan->model, SK_OF_BOTH, &arena),
                         sim->demes, sim->count);
    sk_live_keep_snapshot(live, sim->tick, table);
    sk_arena_free(&arena);
}

/* It looks twice as far as is asked if it can, so that a step of one tick seldom has to. */
sk_status sk_live_check_until(sk_simulation *live, int64_t tick, sk_error *error)
{
    if (tick <= live->checked_until) {
        return SK_OK;
    }
    const int64_t ends[] = {sk_min(2 * tick, SK_MOST_TICKS), tick};
    sk_status status = SK_BAD_INPUT;
    for (size_t i = 0; i < SK_COUNT(ends) && status != SK_OK; i++) {
        sk_config longer;
        status = sk_config_revise(&longer, live->config, NULL, (int32_t)ends[i], error);
        live->checked_until = status == SK_OK ? ends[i] : live->checked_until;
        sk_config_free(&longer);
    }
    return status;
}

void sk_live_step(sk_simulation *live, int64_t until)
{
    sk_sim *sim = &live->sim;
    int32_t period = live->config->output.snapshots;
    sk_sim_step(sim, period > 0 ? sk_min(until, sk_next_multiple(sim->tick, period)) : until, NULL);
    if (sim->tick > live->config->plan.ticks) {
        sk_config_set_ticks(live->config, (int32_t)sim->tick);
    }
    sk_live_snapshot(live);
}

double sk_live_bytes(const sk_simulation *live)
{
    double bytes = 0;
    for (uint32_t u = 0; u < live->sim.count; u++) {
        const sk_deme *deme = &live->sim.demes[u];
        bytes += sk_deme_bytes(deme) + (double)(deme->rows.size + deme->island.descents.size);
    }
    for (size_t i = 0; i < live->snapshot_count; i++) {
        const sk_table *table = live->snapshots[i].table;
        for (size_t a = 0; a < table->count; a++) {
            bytes += (double)sk_array_bytes(&table->arrays[a]);
        }
    }
    return bytes;
}
