#include "archipelago/events.h"

#include "archipelago/founders.h"
#include "world/creature.h"
#include "world/energy.h"

/* Calls `touch` on everyone, born or not. */
static void each_creature(sk_population *population, const sk_event *event,
                          void (*touch)(const sk_population *, sk_creature, const sk_event *))
{
    for (uint32_t slot = 0; slot < population->living.count; slot++) {
        touch(population, sk_creature_at(population, slot), event);
        uint32_t embryo = population->living.lives[slot].embryo;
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
    each_creature(&deme->island.populations[s], NULL, settle);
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
static void cull(sk_population *population, double share, sk_random *random)
{
    uint32_t count = population->living.count;
    uint32_t doomed = sk_random_round(random, share * count);
    for (uint32_t slot = 0; slot < count && doomed > 0; slot++) {
        if (sk_random_below(random, count - slot) < doomed) {
            sk_kill(population, slot, SK_EVENT);
            doomed--;
        }
    }
    sk_population_compact(population);
}

static void act_on_creatures(sk_deme *deme, const sk_event *event, sk_free_land *land)
{
    sk_island *island = &deme->island;
    sk_random *random = &island->streams[SK_STREAM_EVENTS];
    if (event->deed == SK_DO_INTRODUCE) {
        refresh(deme);
        sk_group_place(&event->group, island, land, random);
        return;
    }
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        if (!(event->species >> s & 1)) {
            continue;
        }
        if (event->deed == SK_DO_KILL) {
            cull(&island->populations[s], event->share, random);
            sk_free_land_reset(land);
        } else {
            each_creature(&island->populations[s], event, relabel);
        }
    }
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
    sk_free_land land = {0};
    for (const sk_event *event; (event = sk_event_queue_take(&conditions->queue, tick));) {
        if (event->deed < SK_DO_LABEL) {
            sk_conditions_apply(conditions, event, tick);
        } else {
            act_on_creatures(deme, event, &land);
        }
    }
    sk_free_land_reset(&land);
    finish(deme);
}

void sk_events_restore(sk_deme *deme, int64_t tick)
{
    deme->island.tick = tick;
    sk_conditions_skip_to(&deme->conditions, tick);
    finish(deme);
}
