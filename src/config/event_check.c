/* Goes through the events without any creatures, to find before the run what would go wrong in it.
 */
#include <stdlib.h>

#include "archipelago/conditions.h"
#include "base/maths.h"
#include "config/event_ticks.h"
#include "config/reader.h"

static sk_status try_species(sk_conditions *conditions, sk_error *error)
{
    const sk_plan *plan = conditions->plan;
    sk_status status = SK_OK;
    for (uint32_t s = 0; s < plan->model.species_count && status == SK_OK; s++) {
        if (conditions->changed.species >> s & 1) {
            sk_species *room = sk_species_room(&plan->model.species[s]);
            status = sk_conditions_species(conditions, s, room, error);
            free(room);
        }
    }
    conditions->changed.species = 0;
    return status == SK_OK
               ? SK_OK
               : sk_error_prefix(error, "events: at tick %lld on %s: ", (long long)conditions->tick,
                                 plan->sites[conditions->island].name);
}

/* As in a run, species must be sound at the end of a tick's events, and for each that uses them. */
static sk_status check_tick(sk_conditions *conditions, int64_t tick, sk_error *error)
{
    sk_conditions_skip_to(conditions, tick - 1);
    sk_status status = try_species(conditions, error);
    conditions->tick = tick;
    const sk_event *event = NULL;
    while (status == SK_OK && (event = sk_event_queue_take(&conditions->queue, tick))) {
        if (!event->when || conditions->hopeful) {
            sk_conditions_apply(conditions, event, tick);
        }
        status = sk_event_uses_species(event) ? try_species(conditions, error) : SK_OK;
    }
    return status == SK_OK ? try_species(conditions, error) : status;
}

static bool bears_on_species(const sk_timetable *timetable, const sk_event *event)
{
    for (size_t i = 0; event->deed <= SK_DO_RAMP && i < event->count; i++) {
        sk_scope scope = sk_event_parameter(timetable, event, i)->scope;
        if (scope == SK_IN_SPECIES || scope == SK_IN_KIND) {
            return true;
        }
    }
    return sk_event_uses_species(event);
}

/* The steps on either side of each series' least and greatest values between two ticks. */
static size_t list_peaks(const sk_event_queue *queue, int64_t after, int64_t before, int64_t *ticks)
{
    size_t count = 0;
    for (size_t i = 0; i < queue->repeat_count; i++) {
        const sk_event *event = queue->repeats[i].event;
        double times[2];
        if (!event->series || !sk_curve_extremes(event->series, (double)(after - event->at),
                                                 (double)(before - event->at), times)) {
            continue;
        }
        for (int end = 0; end < 2; end++) {
            ticks[count++] = sk_event_last(event, event->at + (int64_t)times[end]);
            ticks[count++] = sk_event_next(event, event->at + (int64_t)times[end]);
        }
    }
    qsort(ticks, count, sizeof *ticks, sk_id_order);
    return count;
}

static sk_status check_peaks(sk_conditions *conditions, int64_t before, sk_error *error)
{
    before = sk_min(before, conditions->plan->ticks);
    if (before <= sk_event_queue_next(&conditions->queue)) {
        return SK_OK;
    }
    int64_t *ticks = sk_alloc(4 * conditions->queue.repeat_count, sizeof *ticks);
    size_t count = list_peaks(&conditions->queue, conditions->tick, before, ticks);
    sk_status status = SK_OK;
    for (size_t i = 0; i < count && status == SK_OK; i++) {
        if (ticks[i] > conditions->tick && ticks[i] < before) {
            status = check_tick(conditions, ticks[i], error);
        }
    }
    free(ticks);
    return status;
}

static sk_status check_island(const sk_plan *plan, uint32_t island, bool hopeful, sk_error *error)
{
    sk_conditions conditions;
    sk_conditions_init(&conditions, plan, island);
    conditions.hopeful = hopeful;
    conditions.queue.wanted = bears_on_species;
    sk_event_ticks ticks;
    sk_event_ticks_init(&ticks, plan, island, bears_on_species);
    sk_status status = SK_OK;
    for (int64_t tick = sk_event_ticks_next(&ticks, -1); tick != SK_NO_MORE && status == SK_OK;
         tick = sk_event_ticks_next(&ticks, tick)) {
        status = check_peaks(&conditions, tick, error);
        status = status == SK_OK ? check_tick(&conditions, tick, error) : status;
    }
    sk_event_ticks_free(&ticks);
    sk_conditions_free(&conditions);
    return status;
}

/* It tries the two ends of what `when` may do: that it always holds, and that it never does. */
static sk_status check_species(const sk_plan *plan, sk_error *error)
{
    sk_sparse seen = {0};
    sk_status status = SK_OK;
    for (uint32_t island = 0; island < plan->model.island_count && status == SK_OK; island++) {
        if (sk_event_history_is_new(&seen, plan, island, bears_on_species, 0)) {
            status = check_island(plan, island, true, error);
            if (status == SK_OK && plan->timetable.has_uncertain_conditions) {
                status = check_island(plan, island, false, error);
            }
        }
    }
    sk_sparse_free(&seen);
    return status;
}

/* Two habitats differ in terrain if their hashes do, or their maps on an island without its own. */
typedef struct {
    uint64_t hash;
    const sk_map *map;
} terrain;

static bool same_terrain(terrain a, terrain b, bool maps_count)
{
    return a.hash == b.hash && (a.map == b.map || !maps_count);
}

static sk_status refuse_move(const sk_plan *plan, uint32_t island, int32_t habitat, sk_error *error)
{
    sk_world before = sk_first_world(&plan->model, plan->sites[island].habitat);
    sk_world after = sk_first_world(&plan->model, habitat);
    const sk_field *field = sk_terrain_difference(&before, &after);
    return sk_fail(error, SK_BAD_INPUT,
                   "the habitat %s would give %s another \"%s\", which cannot change during a run",
                   plan->model.habitats[habitat].name, plan->sites[island].name,
                   field ? field->name
                         : (after.drawn && after.drawn->elevation ? "elevation" : "map"));
}

/* An island keeps its terrain, so a habitat with other terrain would not be what it says. It is
 * enough to compare each island with the cycle's first habitat, and the first that is unlike it. */
static sk_status check_cycle(const sk_plan *plan, const sk_event *event, const terrain *terrains,
                             sk_error *error)
{
    int32_t first = event->habitats[0];
    int32_t unlike[2] = {first, first}; /* without and with regard to maps */
    for (size_t i = event->count; i-- > 0;) {
        for (int maps = 0; maps < 2; maps++) {
            int32_t other = event->habitats[i];
            unlike[maps] =
                same_terrain(terrains[first], terrains[other], maps) ? unlike[maps] : other;
        }
    }
    for (uint32_t i = 0; i < sk_island_set_size(event->islands, plan->model.island_count); i++) {
        uint32_t island = sk_island_set_at(event->islands, i);
        terrain own = terrains[plan->sites[island].habitat];
        bool maps = !plan->sites[island].map;
        int32_t suspect = same_terrain(own, terrains[first], maps) ? unlike[maps] : first;
        if (!same_terrain(own, terrains[suspect], maps)) {
            return refuse_move(plan, island, suspect, error);
        }
    }
    return SK_OK;
}

static sk_status check_cycles(sk_reader *reader)
{
    _Static_assert(SK_NO_HABITAT == -1, "it has the place before the first habitat");
    const sk_plan *plan = &reader->config->plan;
    terrain *room = sk_alloc(plan->model.habitat_count + 1, sizeof *room);
    terrain *terrains = room + 1;
    for (int32_t h = SK_NO_HABITAT; h < (int32_t)plan->model.habitat_count; h++) {
        sk_world world = sk_first_world(&plan->model, h);
        terrains[h] = (terrain){sk_terrain_hash(&world), world.drawn};
    }
    sk_status status = SK_OK;
    const cJSON *node = reader->config->events->child;
    for (size_t e = 0; node && status == SK_OK; node = node->next, e++) {
        const sk_event *event = &plan->timetable.events[e];
        if (event->deed == SK_DO_CYCLE &&
            check_cycle(plan, event, terrains, reader->error) != SK_OK) {
            status = sk_read_blame(reader, node, sk_event_path(node, e).text);
        }
    }
    free(room);
    return status;
}

sk_status sk_check_events(sk_reader *reader)
{
    const sk_config *config = reader->config;
    if (config->plan.timetable.event_count == 0) {
        return SK_OK;
    }
    if (check_cycles(reader) != SK_OK || check_species(&config->plan, reader->error) != SK_OK) {
        return reader->error->status;
    }
    sk_warn_of_idle_events(reader);
    return SK_OK;
}
