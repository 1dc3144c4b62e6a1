#include "world/traits.h"

#include "base/maths.h"
#include "world/kind.h"

const sk_trait_type sk_body_traits[] = {
    {"speed", "Steps that it can take in a tick.", "cells per tick", 0, 16, 1, 0, 0, SK_CAN_RUN},
    {"sight", "How far it sees.", "cells", 0, SK_FARTHEST_SIGHT, 4, 0, 0, SK_CAN_SEE},
    {"lifespan", "Age at which it dies.", "ticks", 1, 1e9, 600, 0, 0, SK_CAN_AGE},
    {"dispersal", "Its own chance of leaving at a departure, where migrants are chosen so.", "1", 0,
     1, 0.05, 0.02, 0.01, 0},
    {0}};

static const char *const RULES[] = {"either", "average", "five_way", NULL};

const sk_field sk_trait_fields[] = {
    {SK_FIELD(sk_trait, initial, SK_REAL), NULL, "The founders' mean.", -1e9, 1e9, NULL,
     SK_FOUNDING},
    {SK_FIELD(sk_trait, variation, SK_REAL), NULL,
     "The founders' standard deviation, before any `noise`.", 0, 1e9, NULL, SK_FOUNDING},
    {SK_FIELD(sk_trait, mutation, SK_REAL), NULL,
     "Standard deviation of the change at each birth; or, with `loci`, in an allele that changes.",
     0, 1e9, NULL, SK_LIVE},
    {SK_FIELD(sk_trait, cost, SK_REAL), "0", "Upkeep for each unit of the trait, above or below 0.",
     0, 1000, "energy per tick", SK_LIVE, SK_CAN_STARVE},
    {SK_FIELD(sk_trait, min, SK_REAL), NULL,
     "The least value, and the low end of the histogram. By default the trait's own limit.", -1e9,
     1e9},
    {SK_FIELD(sk_trait, max, SK_REAL), NULL,
     "The greatest value, and the high end of the histogram. By default the trait's own limit, "
     "or four times `initial` where that is less and the limit is above 1.",
     -1e9, 1e9},
    {SK_FIELD(sk_trait, inheritance, SK_CHOICE), "\"either\"",
     "How two parents' values combine: one of them; their mean; or, with equal chances, the "
     "mother's, the father's, a value between, or anything from 0 to twice either's. Unused with "
     "`loci`.",
     .choices = RULES},
    {SK_FIELD(sk_trait, loci, SK_INT), "0",
     "How many diploid loci add up to it. They lie evenly along the chromosomes, or else are "
     "unlinked. With 0, a child inherits its parents' values themselves.",
     0, 10000},
    {SK_FIELD(sk_trait, locus_mutation, SK_REAL), "0.002",
     "With `loci`: the chance that one allele changes.", 0, 1, "per birth", SK_LIVE},
    {SK_FIELD(sk_trait, noise, SK_REAL), "0",
     "With `loci`: standard deviation of what the environment adds at birth, which is not "
     "inherited.",
     0, 1e9, NULL, SK_LIVE},
    {0}};

float sk_trait_varied(const sk_trait *trait, double value, double deviation, sk_random *random)
{
    if (deviation > 0) {
        value += deviation * sk_random_normal(random);
    }
    return (float)sk_clamp(value, trait->min, trait->max);
}

float sk_trait_found(const sk_trait *trait, sk_random *random)
{
    return sk_trait_varied(trait, trait->initial, trait->variation, random);
}

/* The last two ways are this rule's mutation, so they shrink with `scale`. */
static double five_way(double mother, double father, double scale, sk_random *random)
{
    uint32_t way = sk_random_below(random, 5);
    if (way == 2) {
        return sk_random_between(random, mother, father);
    }
    double gene = way == 0 || way == 3 ? mother : father;
    return way < 2 ? gene : gene + scale * sk_random_between(random, -gene, gene);
}

float sk_trait_inherit(const sk_trait *trait, float mother, const float *father, double scale,
                       sk_random *random)
{
    double value = mother;
    if (trait->inheritance == SK_INHERIT_FIVE_WAY) {
        value = five_way(mother, father ? *father : mother, scale, random);
    } else if (father && *father != mother) {
        if (trait->inheritance == SK_INHERIT_AVERAGE) {
            value = (value + *father) / 2;
        } else if (sk_random_bits(random) & 1) {
            value = *father;
        }
    }
    return sk_trait_varied(trait, value, trait->mutation * scale, random);
}
