/* The young are made in the pool of the unborn, which an unplaced species has no other use for, and
 * the two pools then change places. */
#include "world/generation.h"

#include <string.h>

#include "world/birth.h"
#include "world/creature.h"

sk_couple *sk_generation_couples(sk_population *population, uint32_t count)
{
    return sk_island_scratch(population->island, count, sizeof(sk_couple));
}

/* Whether a child is no more than its parents' genes, traits and ancestry. */
static bool is_plain(const sk_species *species)
{
    return species->mind_size == 0 && species->heredity &&
           !sk_species_can(species, SK_CAN_AGE | SK_CAN_STARVE);
}

static void make_each(sk_population *population, const sk_couple *couples, uint32_t count)
{
    bool sexual = population->species->reproduction == SK_SEXUAL;
    for (uint32_t i = 0; i < count; i++) {
        sk_creature mother = sk_creature_at(population, couples[i].mother);
        sk_creature father = sk_creature_at(population, couples[i].father);
        sk_creature_inherit(population, sk_pool_at(&population->unborn, i), &mother,
                            sexual ? &father : NULL, sk_creature_stream(population));
    }
}

static void record_births(sk_population *population, const sk_couple *couples, uint32_t count)
{
    sk_island *island = population->island;
    const sk_pool old = population->living;
    sk_body *bodies = population->unborn.bodies;
    sk_life *lives = population->unborn.lives;
    bool sexual = population->species->reproduction == SK_SEXUAL;
    bool plain = is_plain(population->species);
    uint32_t here = island->index;
    int64_t islands = island->model->island_count;
    int64_t first_id = island->serial * islands + here;
    int64_t to_immigrants = 0;
    for (uint32_t i = 0; i < count; i++) {
        sk_couple couple = couples[i];
        const sk_life *mother = &old.lives[couple.mother];
        if (plain) {
            memcpy(&bodies[i], &SK_NEW_BODY, sizeof(sk_body));
        }
        uint32_t signature = plain ? 0 : lives[i].signature;
        sk_life life = sk_new_life(mother->id, sexual ? old.lives[couple.father].id : SK_NOBODY,
                                   mother->generation + 1);
        life.id = first_id + i * islands;
        life.birth_island = here;
        life.parent_age = old.bodies[couple.mother].age + 1;
        life.signature = signature;
        lives[i] = life;
        to_immigrants += mother->birth_island != here;
    }
    island->serial += count;
    population->tallies.births += count;
    population->tallies.births_to_immigrants += to_immigrants;
    for (uint32_t i = 0; island->logs_descent && i < count; i++) {
        sk_log_descent(population, &lives[i], sk_pool_at(&population->unborn, i).genes, SK_BORN);
    }
}

void sk_generation_replace(sk_population *population, const sk_couple *couples, uint32_t count)
{
    count = population->island->barren ? 0 : count;
    sk_pool_reserve(&population->unborn, count);
    if (is_plain(population->species)) {
        sk_inherit_all(population, couples, count, sk_creature_stream(population));
    } else {
        make_each(population, couples, count);
    }
    record_births(population, couples, count);
    population->tallies.deaths[SK_OLD_AGE] += population->living.count;
    sk_pool parents = population->living;
    population->living = population->unborn;
    population->unborn = parents;
    population->living.count = count;
    population->unborn.count = population->acting = 0;
}
