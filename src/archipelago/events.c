#include "archipelago/events.h"

#include "archipelago/founders.h"
#include "archipelago/roster.h"
#include "world/coast.h"
#include "world/creature.h"
#include "world/energy.h"
#include "world/patch.h"

/* Some of the living of one species. */
typedef struct {
    sk_population *population;
    const sk_ref *refs; /* NULL for all */
    uint32_t count;
} chosen;

static chosen everyone_in(sk_population *population)
{
    return (chosen){population, NULL, population->living.count};
}

static uint32_t slot_of(chosen some, uint32_t i)
{
    return some.refs ? sk_ref_slot(some.refs[i]) : i;
}

/* Calls `touch` on each of them, and on their unborn. */
static void each_creature(chosen some, const sk_event *event,
                          void (*touch)(const sk_population *, sk_creature, const sk_event *))
{
    const sk_population *population = some.population;
    for (uint32_t i = 0; i < some.count; i++) {
        touch(population, sk_creature_at(population, slot_of(some, i)), event);
        uint32_t embryo = population->living.lives[slot_of(some, i)].embryo;
        for (; embryo != SK_NO_SLOT; embryo = population->unborn.lives[embryo].embryo) {
            touch(population, sk_pool_at(&population->unborn, embryo), event);
        }
    }
}

static void settle(const sk_population *population, sk_creature creature, const sk_event *event)
{
    (void)event;
    sk_creature_settle(population->species, creature);
}

static void relabel(const sk_population *population, sk_creature creature, const sk_event *event)
{
    sk_ancestry_restart(population, creature, event->label);
}

static void refresh_species(sk_deme *deme, uint32_t s)
{
    const sk_model *model = &deme->plan->model;
    if (!deme->own_species) {
        deme->own_species = sk_alloc(model->species_count, sizeof(void *));
    }
    if (!deme->own_species[s]) {
        deme->own_species[s] = sk_species_room(&model->species[s]);
    }
    sk_error error;
    if (sk_conditions_species(&deme->conditions, s, deme->own_species[s], &error) != SK_OK) {
        sk_fatal("events: at tick %lld on %s: %s", (long long)deme->island.tick,
                 deme->plan->sites[deme->island.index].name, error.message);
    }
    deme->island.populations[s].species = deme->own_species[s];
    each_creature(everyone_in(&deme->island.populations[s]), NULL, settle);
}

/* Hands the island and its harbour whatever has changed in the conditions. */
static void refresh(sk_deme *deme)
{
    sk_conditions *conditions = &deme->conditions;
    sk_island *island = &deme->island;
    if (conditions->changed.world) {
        island->habitat = conditions->habitat;
        sk_conditions_world(conditions, island->habitat, &island->world);
        island->weather = sk_weather_at(&island->world.climate, island->tick);
    }
    if (conditions->changed.routes) {
        sk_harbour_weigh(&deme->harbour, deme->plan, island->index, conditions->weights);
    }
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        if (conditions->changed.migration) {
            deme->harbour.migration[s] = sk_conditions_migration(conditions, s);
        }
        if (conditions->changed.species >> s & 1) {
            refresh_species(deme, s);
        }
    }
    conditions->changed = (sk_changed){0};
}

void sk_deme_set_habitat(sk_deme *deme, int32_t habitat)
{
    sk_conditions_move(&deme->conditions, habitat);
    refresh(deme);
}

/* Kills that share of them, as nearly as whole creatures allow, with every choice as likely. */
static void cull(chosen some, double share, sk_random *random)
{
    uint32_t doomed = sk_random_round(random, share * some.count);
    for (uint32_t i = 0; i < some.count && doomed > 0; i++) {
        if (sk_random_below(random, some.count - i) < doomed) {
            sk_kill(some.population, slot_of(some, i), SK_EVENT);
            doomed--;
        }
    }
}

/* What one tick's events on an island share. */
typedef struct {
    sk_deme *deme;
    sk_free_land land;
    sk_roster roster;
} scene;

/* Those killed by id keep their slots until this, so that many small events need one roster and
 * one compaction. */
static void close_gaps(scene *now)
{
    sk_island *island = &now->deme->island;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        sk_population_compact(&island->populations[s]);
    }
    sk_roster_reset(&now->roster);
}

static void act_on(scene *now, chosen some, const sk_event *event)
{
    sk_random *random = &now->deme->island.streams[SK_STREAM_EVENTS];
    if (event->deed == SK_DO_LABEL) {
        each_creature(some, event, relabel);
    } else if (event->deed == SK_DO_KILL) {
        cull(some, event->share, random);
        sk_free_land_reset(&now->land);
    } else if (event->deed == SK_DO_PLUGIN) {
        event->plugin->happen(some.population, event->settings, random);
        sk_free_land_reset(&now->land);
    } else {
        const sk_patch *patch = &event->patches[some.population->species->index];
        for (uint32_t i = 0; i < some.count; i++) {
            sk_patch_alter(patch, some.population, slot_of(some, i), random);
        }
        if (patch->has_place) {
            sk_free_land_reset(&now->land);
        }
    }
}

static void act_on_ids(scene *now, const sk_event *event)
{
    const sk_island *island = &now->deme->island;
    size_t count = sk_roster_find(&now->roster, island, event);
    const sk_ref *refs = now->roster.found;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sk_ref_species(refs[end]) == sk_ref_species(refs[first])) {
            end++;
        }
        sk_population *population = sk_ref_population(island, refs[first]);
        act_on(now, (chosen){population, refs + first, (uint32_t)(end - first)}, event);
    }
}

static void act_on_all(scene *now, const sk_event *event)
{
    sk_island *island = &now->deme->island;
    close_gaps(now);
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        if (event->species >> s & 1) {
            act_on(now, everyone_in(&island->populations[s]), event);
        }
    }
    close_gaps(now);
}

/* A place must be chosen on the land as it is now. At tick 0 the coast is already where all of that
 * tick's events will leave it. */
static void follow_sea(scene *now)
{
    sk_island *island = &now->deme->island;
    if (island->tick > 0 && sk_coast_is_behind(island)) {
        close_gaps(now);
        sk_coast_move(island);
        sk_free_land_reset(&now->land);
    }
}

static void act_on_creatures(scene *now, const sk_event *event)
{
    sk_island *island = &now->deme->island;
    if (sk_event_uses_species(event)) {
        refresh(now->deme);
        follow_sea(now);
    }
    if (event->deed == SK_DO_INTRODUCE) {
        sk_group_reserve(&event->group, island, &now->land);
        sk_group_place(&event->group, island, &now->land, &island->streams[SK_STREAM_EVENTS]);
    } else if (event->ids) {
        act_on_ids(now, event);
    } else {
        act_on_all(now, event);
    }
}

/* Whether an event that falls now is to happen. One with a `when` sees what earlier events of this
 * tick have done to the creatures. */
static bool fires(scene *now, const sk_event *event)
{
    sk_conditions *conditions = &now->deme->conditions;
    if (!event->when) {
        return true;
    }
    if (sk_firings_exhaust(&conditions->firings, event)) {
        return false;
    }
    close_gaps(now);
    sk_free_land_reset(&now->land);
    if (!sk_trigger_holds(event->when, &now->deme->island)) {
        return false;
    }
    sk_firings_add(&conditions->firings, event, conditions->tick, conditions->last_ramp);
    return true;
}

static void finish(sk_deme *deme)
{
    refresh(deme);
    deme->next_event = sk_event_queue_next(&deme->conditions.queue);
}

void sk_events_apply(sk_deme *deme)
{
    sk_conditions *conditions = &deme->conditions;
    int64_t tick = conditions->tick = deme->island.tick;
    scene now = {deme};
    for (const sk_event *event; (event = sk_event_queue_take(&conditions->queue, tick));) {
        if (!fires(&now, event)) {
            continue;
        }
        if (event->deed < SK_DO_LABEL) {
            sk_conditions_apply(conditions, event, tick);
        } else {
            act_on_creatures(&now, event);
        }
    }
    close_gaps(&now);
    sk_free_land_reset(&now.land);
    finish(deme);
}

void sk_events_restore(sk_deme *deme, int64_t tick)
{
    deme->island.tick = tick;
    sk_conditions_skip_to(&deme->conditions, tick);
    finish(deme);
}
