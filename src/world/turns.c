#include "world/turns.h"

#include "world/birth.h"
#include "world/coast.h"
#include "world/energy.h"
#include "world/mating.h"

void sk_turns_act(sk_island *island, sk_ref *order, uint32_t count)
{
    sk_random_shuffle(&island->streams[SK_STREAM_CREATURES], order, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t s = sk_ref_species(order[first]);
        end = island->model->species_count == 1 ? count : end; /* then each ref is its slot */
        for (; end < count && sk_ref_species(order[end]) == s; end++) {
            order[end] = sk_ref_slot(order[end]);
        }
        sk_population *population = &island->populations[s];
        population->species->kind->act(population, order + first, end - first);
    }
}

/* Returns what the temperature costs each creature; or, where that differs with height, charges it
 * to each and returns 0. */
static uint32_t expose(sk_population *population, uint32_t first, uint32_t end)
{
    const sk_island *island = population->island;
    const sk_species *species = population->species;
    if (!sk_has_lapse(island) || species->energy.temperature_cost == 0) {
        return sk_exposure(species, island->weather.temperature);
    }
    for (uint32_t slot = first; slot < end; slot++) {
        sk_body *body = sk_body_at(population, slot);
        sk_spend(body, sk_exposure(species, sk_temperature_at(island, body->cell)));
    }
    return 0;
}

/* For one that is flagged, spent, old or rich. Returns whether it may now have young. */
static inline bool attend(sk_population *population, uint32_t slot, int32_t least, int32_t enough)
{
    sk_body *body = sk_body_at(population, slot);
    body->flags &= (uint8_t)~SK_PUSHED;
    if (body->energy < least || body->age >= body->lifespan) {
        sk_kill(population, slot, body->energy < least ? SK_STARVATION : SK_OLD_AGE);
    }
    return !sk_is_gone(body) &&
           (body->flags & SK_PREGNANT ? body->age >= population->living.lives[slot].due
                                      : body->energy >= enough);
}

/* Those who are already gone age too, which nobody sees, so that most take no branch. */
sk_aged sk_turns_age(sk_population *population, uint32_t first, uint32_t end, sk_ref *parents,
                     uint32_t *gone)
{
    if (first == end) {
        return (sk_aged){0}; /* where nobody has ever lived, there are no bodies to point into */
    }
    const sk_species *species = population->species;
    uint32_t exposure = expose(population, first, end);
    int32_t least = sk_species_can(species, SK_CAN_STARVE);
    int32_t enough = species->breeds_unprompted ? species->breeding.energy : INT32_MAX;
    uint32_t ordinary = (uint32_t)sk_max(0, enough - least); /* energies, from `least` */
    sk_aged aged = {0};
    sk_body *bodies = population->living.bodies;
    for (sk_body *body = bodies + first; body < bodies + end; body++) {
        uint32_t owed = body->debt + body->upkeep + exposure, age = ++body->age;
        int32_t energy = body->energy - (int32_t)(owed / SK_COST_UNIT);
        body->debt = (uint16_t)owed;
        body->energy = energy;
        if (__builtin_expect((uint32_t)(energy - least) < ordinary && age < body->lifespan &&
                                 !(body->flags & (SK_GONE | SK_PREGNANT | SK_PUSHED)),
                             1)) {
            continue;
        }
        uint32_t slot = (uint32_t)(body - bodies);
        body->energy = (int32_t)sk_max(0, energy);
        if (attend(population, slot, least, enough)) {
            parents[aged.parents++] = sk_ref_of(species->index, slot);
        } else if (sk_is_gone(body)) {
            *--gone = slot;
            aged.gone++;
        }
    }
    return aged;
}

void sk_turns_breed(sk_island *island, sk_ref *parents, uint32_t count)
{
    sk_random_shuffle(&island->streams[SK_STREAM_CREATURES], parents, count);
    for (uint32_t i = 0; i < count; i++) {
        sk_population *population = sk_ref_population(island, parents[i]);
        uint32_t slot = sk_ref_slot(parents[i]);
        if (sk_body_at(population, slot)->flags & SK_PREGNANT) {
            sk_deliver_litter(population, slot, population->species->breeding.share);
        } else {
            sk_breed_nearby(population, slot);
        }
    }
}
