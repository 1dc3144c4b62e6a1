/* The young are made in the pool of the unborn, which an unplaced species has no other use for, and
 * the two pools then change places. */
#include "world/generation.h"

#include <string.h>

#include "base/maths.h"
#include "base/prefetch.h"
#include "world/birth.h"
#include "world/creature.h"
#include "world/taxa.h"

sk_couple *sk_generation_couples(sk_population *population, uint32_t count)
{
    return sk_island_scratch(population->island, count, sizeof(sk_couple));
}

/* Whether a child is no more than its parents' markers, traits and ancestry. */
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

static bool is_uniform(const float *values, size_t stride, uint32_t count)
{
    bool same = true;
    for (size_t i = 1; i < count; i++) {
        same &= values[i * stride] == values[0];
    }
    return same;
}

/* Gives all the young the first parent's traits, by doubling. */
static void copy_traits(sk_population *population, uint32_t count)
{
    size_t row = population->living.trait_count, all = row * count;
    float *young = population->unborn.traits;
    if (count > 0) {
        memcpy(young, population->living.traits, row * sizeof *young);
    }
    for (size_t done = row; done < all; done *= 2) {
        memcpy(young + done, young,
               (size_t)sk_min((int64_t)done, (int64_t)(all - done)) * sizeof *young);
    }
}

/* Leaves the copy alone where no child could differ from it. */
static void make_trait(sk_population *population, uint32_t t, const sk_couple *couples,
                       uint32_t count)
{
    const sk_species *species = population->species;
    const sk_trait *trait = &species->traits[t];
    size_t stride = population->living.trait_count;
    const float *old = population->living.traits + t;
    float *young = population->unborn.traits + t;
    bool steady =
        trait->mutation * species->mutation == 0 && trait->inheritance != SK_INHERIT_FIVE_WAY;
    if (!trait->type || (steady && is_uniform(old, stride, population->acting))) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const float *father =
            species->reproduction == SK_SEXUAL ? &old[couples[i].father * stride] : NULL;
        young[i * stride] = sk_trait_inherit(trait, old[couples[i].mother * stride], father,
                                             species->mutation, sk_creature_stream(population));
    }
}

static void make_taxa(sk_population *population, const sk_couple *couples, uint32_t count)
{
    size_t stride = population->living.trait_count;
    for (size_t i = 0; i < count; i++) {
        population->unborn.traits[(i + 1) * stride - 1] =
            (float)sk_taxon_at(population, couples[i].mother);
    }
}

static void make_ancestry(sk_population *population, const sk_couple *couples, uint32_t count)
{
    size_t labels = population->living.label_count;
    for (size_t label = 0; label < labels; label++) {
        const float *old = population->living.ancestry + label;
        float *young = population->unborn.ancestry + label;
        for (size_t i = 0; i < count; i++) {
            young[i * labels] =
                sk_ancestry_blend(old[couples[i].mother * labels], old[couples[i].father * labels]);
        }
    }
}

/* Parents are read in a drawn order, and other islands have had the cache since these were made.
 * So this loop, which is busy with its draws, fetches what the later ones will read of them. */
SK_ALWAYS_INLINE void combine_markers(sk_population *population, const sk_couple *couples,
                                      uint32_t count, size_t words)
{
    bool sexual = population->species->reproduction == SK_SEXUAL;
    const sk_pool old = population->living;
    uint64_t *young = population->unborn.markers;
    sk_random random = *sk_creature_stream(population);
    for (size_t i = 0; i < count; i++) {
        if (i < old.count) {
            __builtin_prefetch(old.lives + i);
            __builtin_prefetch(old.bodies + i);
        }
        sk_markers_combine(words, young + 2 * words * i,
                           old.markers + 2 * words * couples[i].mother,
                           sexual ? old.markers + 2 * words * couples[i].father : NULL, &random);
    }
    *sk_creature_stream(population) = random;
}

static void make_markers(sk_population *population, const sk_couple *couples, uint32_t count)
{
    const sk_markers *markers = &population->species->markers;
    if (sk_marker_words(markers) == 1) { /* the default, which then needs no inner loop */
        combine_markers(population, couples, count, 1);
    } else {
        combine_markers(population, couples, count, sk_marker_words(markers));
    }
    sk_markers_mutate(markers, population->unborn.markers, count, sk_creature_stream(population));
}

static void record_births(sk_population *population, const sk_couple *couples, uint32_t count)
{
    sk_island *island = population->island;
    const sk_pool *old = &population->living;
    sk_body *bodies = population->unborn.bodies;
    sk_life *lives = population->unborn.lives;
    bool sexual = population->species->reproduction == SK_SEXUAL;
    bool plain = is_plain(population->species);
    uint32_t here = island->index;
    int64_t islands = island->model->island_count;
    int64_t first_id = island->serial * islands + here;
    int64_t to_immigrants = 0;
    for (uint32_t i = 0; i < count; i++) {
        const sk_life *mother = &old->lives[couples[i].mother];
        if (plain) {
            bodies[i] = (sk_body){.cell = SK_NO_CELL, .lifespan = SK_NEVER};
        }
        lives[i] = (sk_life){.id = first_id + i * islands,
                             .mother = mother->id,
                             .father = sexual ? old->lives[couples[i].father].id : SK_NOBODY,
                             .birth_island = here,
                             .generation = mother->generation + 1,
                             .parent_age = old->bodies[couples[i].mother].age + 1,
                             .signature = plain ? 0 : lives[i].signature,
                             .embryo = SK_NO_SLOT,
                             .due = SK_NEVER};
        to_immigrants += mother->birth_island != here;
    }
    island->serial += count;
    population->tallies.births += count;
    population->tallies.births_to_immigrants += to_immigrants;
    for (uint32_t i = 0; island->logs_descent && i < count; i++) {
        sk_log_descent(population, &lives[i], SK_BORN);
    }
}

void sk_generation_replace(sk_population *population, const sk_couple *couples, uint32_t count)
{
    count = population->island->barren ? 0 : count;
    sk_pool_reserve(&population->unborn, count);
    if (is_plain(population->species)) {
        make_markers(population, couples, count);
        make_ancestry(population, couples, count);
        copy_traits(population, count);
        make_taxa(population, couples, sk_has_taxa(population->species) ? count : 0);
        for (uint32_t t = 0; t < population->species->trait_count; t++) {
            make_trait(population, t, couples, count);
        }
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
