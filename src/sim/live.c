#include "sim/live.h"

#include <stdlib.h>

#include "base/maths.h"
#include "sim/observers.h"
#include "sim/snapshot.h"

sk_status sk_live_configure(sk_simulation *live, const sk_buffer *packed, int32_t ticks,
                            sk_error *error)
{
    live->config = sk_alloc(1, sizeof *live->config);
    live->stretch = 1;
    if (sk_config_unpack_with(live->config, packed, ticks, live->registry, error) != SK_OK) {
        return error->status;
    }
    const sk_plan *plan = &live->config->plan;
    live->checked_until = plan->timetable.event_count > 0 ? plan->ticks : SK_MOST_TICKS;
    live->missing_rows = sk_alloc(plan->census.count + 1, sizeof *live->missing_rows);
    return SK_OK;
}

/* All who have set out for an island are in its harbour, so it first misses those of the next
 * departure. They land as a tick ends. */
static int64_t last_tick_alone(const sk_plan *plan, uint32_t island, int64_t tick)
{
    const sk_routes *routes = &plan->routes;
    if (sk_routes_first_in(routes, island) == sk_routes_first_in(routes, island + 1)) {
        return -1;
    }
    return sk_next_multiple(tick, plan->migration.interval) + plan->migration.travel_time - 1;
}

sk_status sk_live_add_islands(sk_simulation *live, sk_extent extent, int64_t tick, sk_error *error)
{
    const sk_plan *plan = &live->config->plan;
    uint32_t island = 0;
    if (extent.empty) {
        sk_sim_init(&live->sim, plan, 0);
    } else if (!extent.island) {
        sk_sim_init_whole(&live->sim, plan);
    } else if (sk_config_find_island(plan, extent.island, &island, error) == SK_OK) {
        sk_sim_init(&live->sim, plan, 1);
        sk_sim_add(&live->sim, island);
    } else {
        return error->status;
    }
    live->sim.tick = tick;
    live->sim.unsampled = live->is_replay = extent.is_replay;
    live->exact_until = extent.island ? last_tick_alone(plan, island, tick) : -1;
    if (live->config->output.lineage && !live->is_replay) {
        sk_sim_log_descent(&live->sim);
    }
    return SK_OK;
}

sk_extent sk_live_extent(const sk_simulation *live)
{
    const sk_sim *sim = &live->sim;
    bool alone = sim->count == 1 && sim->plan->model.island_count > 1;
    return (sk_extent){live->is_replay,
                       alone ? sim->plan->sites[sim->demes->island.index].name : NULL,
                       sim->count == 0};
}

sk_status sk_live_check_sound(const sk_simulation *live, sk_error *error)
{
    if (!live) {
        return sk_fail(error, SK_BAD_INPUT, "there is no simulation");
    }
    if (live->broken) {
        return sk_fail(error, SK_FAILED,
                       "the simulation failed in the middle of a tick, and cannot be used");
    }
    return SK_OK;
}

sk_deme *sk_live_island(const sk_sim *sim, int64_t island, sk_error *error)
{
    const sk_plan *plan = sim->plan;
    if (island < 0 || island >= plan->model.island_count) {
        sk_error_set(error, SK_BAD_INPUT, "there is no island %lld; they are 0 to %u",
                     (long long)island, plan->model.island_count - 1);
        return NULL;
    }
    sk_deme *deme = sk_sim_deme(sim, (uint32_t)island);
    if (!deme) {
        sk_error_set(error, SK_BAD_INPUT, "%s is not loaded", plan->sites[island].name);
    }
    return deme;
}

void sk_live_free(sk_simulation *live)
{
    sk_observers_free(live);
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

static int32_t snapshot_period(const sk_simulation *live)
{
    return live->is_replay ? 0 : live->config->output.snapshots;
}

void sk_live_snapshot(sk_simulation *live)
{
    const sk_sim *sim = &live->sim;
    int32_t period = snapshot_period(live);
    size_t count = live->snapshot_count;
    if (period == 0 || sim->tick % period != 0 ||
        (count > 0 && live->snapshots[count - 1].tick == sim->tick)) {
        return;
    }
    sk_arena arena = {0};
    sk_table *table = sk_table_new(NULL);
    sk_table_add_columns(table, sk_snapshot_columns(&sim->plan->model, SK_OF_SNAPSHOT, &arena),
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

/* One who sails from an island that is alone. */
static void let_go(void *context, const sk_ticket *ticket, const char *parcel, size_t size)
{
    (void)context, (void)ticket, (void)parcel, (void)size;
}

void sk_live_step(sk_simulation *live, int64_t until)
{
    sk_sim *sim = &live->sim;
    int32_t period = snapshot_period(live);
    sk_sim_step(sim, period > 0 ? sk_min(until, sk_next_multiple(sim->tick, period)) : until,
                &(sk_driver){.forward = let_go});
    sk_observers_feed(live);
    if (sim->tick > live->config->plan.ticks) {
        sk_config_set_ticks(live->config, (int32_t)sim->tick);
    }
    sk_live_snapshot(live);
}

double sk_live_bytes(const sk_simulation *live)
{
    double bytes = live->pedigree ? (double)(live->pedigree->count * sizeof(sk_pedigree_entry)) : 0;
    for (uint32_t d = 0; d < live->sim.count; d++) {
        const sk_deme *deme = &live->sim.demes[d];
        bytes +=
            sk_deme_bytes(deme) + (double)(deme->rows.size + sk_birth_log_bytes(&deme->island.log));
    }
    for (size_t i = 0; i < live->snapshot_count; i++) {
        const sk_table *table = live->snapshots[i].table;
        for (size_t a = 0; a < table->count; a++) {
            bytes += (double)sk_array_bytes(&table->arrays[a]);
        }
    }
    return bytes;
}
