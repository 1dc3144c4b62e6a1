#include "world/turns.h"

#include "world/birth.h"
#include "world/coast.h"
#include "world/energy.h"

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

SK_ALWAYS_INLINE sk_aged age(sk_population *population, uint32_t first, uint32_t end,
                             uint32_t *list, bool tiled)
{
    const sk_species *species = population->species;
    uint32_t exposure = expose(population, first, end);
    bool starves = sk_species_can(species, SK_CAN_STARVE);
    int32_t enough = species->breeds_unprompted ? species->breeding.energy : INT32_MAX;
    sk_aged aged = {0};
    sk_body *body = population->living.bodies + first;
    for (uint32_t slot = first; slot < end; slot++, body++) {
        if (!sk_is_gone(body)) {
            body->age++;
            if (tiled) {
                body->flags &= (uint8_t)~SK_PUSHED;
            }
            sk_spend(body, body->upkeep + exposure);
            if (starves && body->energy <= 0) {
                sk_kill(population, slot, SK_STARVATION);
            } else if (body->age >= body->lifespan) {
                sk_kill(population, slot, SK_OLD_AGE);
            } else {
                if (body->flags & SK_PREGNANT ? body->age >= population->living.lives[slot].due
                                              : body->energy >= enough) {
                    list[aged.parents++] = sk_ref_of(species->index, slot);
                }
                continue;
            }
        }
        if (tiled) {
            list[end - first - ++aged.gone] = slot;
        }
    }
    return aged;
}

sk_aged sk_turns_age(sk_population *population, uint32_t first, uint32_t end, uint32_t *list)
{
    return population->island->tiled ? age(population, first, end, list, true)
                                     : age(population, first, end, list, false);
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
