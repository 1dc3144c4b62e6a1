#include "world/mating.h"

#include <math.h>

#include "world/birth.h"
#include "world/senses.h"

enum { MOST_IN_SIGHT = (2 * SK_FARTHEST_SIGHT + 1) * (2 * SK_FARTHEST_SIGHT + 1) };

/* The mates in a mother's sight. */
typedef struct {
    uint32_t count;
    double least_aversion;
    bool sees_twice; /* her sight meets itself around an island that wraps */
    uint32_t slots[MOST_IN_SIGHT];
} suitors;

typedef struct {
    sk_population *population;
    uint32_t mother;
    sk_sire_test *is_able;
    suitors *seen;
} courtship;

bool sk_is_fertile(const sk_population *population, uint32_t slot)
{
    return sk_is_ready_to_breed(&population->species->breeding, sk_body_at(population, slot)) &&
           !population->island->barren;
}

static bool can_sire(const sk_population *population, uint32_t mother, uint32_t father)
{
    const sk_body *body = sk_body_at(population, father);
    return father != mother && father < population->acting && body->sex != SK_FEMALE &&
           body->age >= (uint32_t)population->species->breeding.maturity && !sk_is_gone(body) &&
           sk_same_taxon(population, mother, father);
}

static bool is_mate(const void *context, uint32_t cell)
{
    const courtship *court = context;
    sk_ref other = court->population->island->grid.occupant[cell];
    return sk_ref_species(other) == court->population->species->index &&
           can_sire(court->population, court->mother, sk_ref_slot(other));
}

static sk_search search_around(const courtship *court)
{
    const sk_population *population = court->population;
    return (sk_search){
        .cell = sk_body_at(population, court->mother)->cell,
        .radius = (int32_t)sk_max(1, (int64_t)sk_traits_at(population, court->mother)[SK_SIGHT]),
        .content = SK_CREATURE,
        .accept = is_mate,
        .context = court,
    };
}

static uint32_t nearest_mate(const courtship *court)
{
    const sk_grid *grid = &court->population->island->grid;
    sk_search search = search_around(court);
    search.spin = (uint32_t)sk_random_bits(sk_creature_stream(court->population));
    uint32_t cell = sk_nearest(grid, &search);
    return cell == SK_NO_CELL ? SK_NO_SLOT : sk_ref_slot(grid->occupant[cell]);
}

static double aversion_to(const courtship *court, uint32_t suitor)
{
    const sk_population *population = court->population;
    return sk_mate_aversion(population->species, sk_traits_at(population, court->mother),
                            sk_traits_at(population, suitor));
}

static bool is_listed(const suitors *seen, uint32_t slot)
{
    for (uint32_t i = 0; seen->sees_twice && i < seen->count; i++) {
        if (seen->slots[i] == slot) {
            return true;
        }
    }
    return false;
}

/* It passes no cell, so that the search covers all that she sees. */
static bool note_suitor(const void *context, uint32_t cell)
{
    const courtship *court = context;
    suitors *seen = court->seen;
    uint32_t slot = sk_ref_slot(court->population->island->grid.occupant[cell]);
    if (is_mate(court, cell) && (!court->is_able || court->is_able(court->population, slot)) &&
        !is_listed(seen, slot)) {
        double aversion = aversion_to(court, slot);
        seen->least_aversion = aversion < seen->least_aversion ? aversion : seen->least_aversion;
        seen->slots[seen->count++] = slot;
    }
    return false;
}

static void look_around(courtship court, suitors *seen)
{
    const sk_grid *grid = &court.population->island->grid;
    court.seen = seen;
    sk_search search = search_around(&court);
    search.accept = note_suitor;
    seen->count = 0;
    seen->least_aversion = INFINITY;
    seen->sees_twice = grid->wraps && 2 * search.radius >= sk_min(grid->width, grid->height);
    sk_nearest(grid, &search);
}

/* `standard` is the aversion up to which she is sure to accept. */
static bool hears_suit(const courtship *court, uint32_t suitor, double standard)
{
    double excess = aversion_to(court, suitor) - standard;
    bool accepts =
        excess <= 0 || sk_random_chance(sk_creature_stream(court->population), sk_exp(-excess));
    court->population->tallies.refusals += !accepts;
    return accepts;
}

/* Suitors are drawn until she takes one; or, if she may refuse all, once for each that she sees. */
static __attribute__((noinline)) uint32_t chosen_mate(const courtship *court)
{
    bool may_refuse_all = court->population->species->mating.may_refuse_all;
    suitors seen;
    look_around(*court, &seen);
    for (uint32_t left = seen.count; left > 0; left -= may_refuse_all) {
        uint32_t drawn = sk_random_below(sk_creature_stream(court->population), seen.count);
        if (hears_suit(court, seen.slots[drawn], may_refuse_all ? 0 : seen.least_aversion)) {
            return seen.slots[drawn];
        }
    }
    return SK_NO_SLOT;
}

bool sk_accepts(sk_population *population, uint32_t mother, uint32_t suitor, sk_sire_test *is_able)
{
    if (!sk_chooses_mates(population->species)) {
        return true;
    }
    courtship court = {population, mother, is_able};
    if (population->species->mating.may_refuse_all) {
        return hears_suit(&court, suitor, 0);
    }
    suitors seen;
    look_around(court, &seen);
    return hears_suit(&court, suitor, seen.least_aversion);
}

static uint32_t litter_size(const sk_population *population)
{
    const sk_breeding *breeding = &population->species->breeding;
    uint32_t choices = (uint32_t)(breeding->litter_max - breeding->litter_min + 1);
    return (uint32_t)breeding->litter_min +
           sk_random_below(sk_creature_stream(population), choices);
}

void sk_conceive_litter(sk_population *population, uint32_t mother, uint32_t father,
                        uint32_t gestation)
{
    for (uint32_t litter = litter_size(population); litter > 0; litter--) {
        sk_conceive(population, mother, father, gestation);
    }
}

static bool breed(sk_population *population, uint32_t mother, uint32_t father)
{
    const sk_breeding *breeding = &population->species->breeding;
    if (breeding->gestation == 0) {
        return sk_bear_litter(population, mother, father, litter_size(population), breeding->share);
    }
    sk_conceive_litter(population, mother, father, (uint32_t)breeding->gestation);
    return true;
}

bool sk_breed_nearby(sk_population *population, uint32_t mother)
{
    if (!sk_is_fertile(population, mother)) {
        return false;
    }
    if (population->species->reproduction == SK_CLONAL) {
        return breed(population, mother, SK_NO_SLOT);
    }
    courtship court = {population, mother};
    uint32_t father =
        sk_chooses_mates(population->species) ? chosen_mate(&court) : nearest_mate(&court);
    return father != SK_NO_SLOT && breed(population, mother, father);
}
