/* The table of weights: how it varies among founders, passes to children, and starts a life. */
#include <string.h>

#include "kinds/planner/planner.h"

/* Changes are in proportion, so that they suit large weights and small, and 0 stays 0. */
static void scale_weights(float *weights, unsigned count, double deviation, sk_random *random)
{
    double factor = 1 + deviation * sk_random_normal(random);
    for (unsigned i = 0; i < count; i++) {
        weights[i] = sk_need_weight(weights[i] * (factor > 0.1 ? factor : 0.1));
    }
}

void sk_planner_found(const sk_species *species, sk_creature child, sk_random *random)
{
    const sk_planner *planner = species->settings;
    sk_planner_mind *mind = child.mind;
    memcpy(mind->innate, planner->weights, sizeof mind->innate);
    for (unsigned bit = 0; bit < SK_NEED_BITS; bit++) {
        scale_weights(&mind->innate[bit], 1, planner->variation, random);
    }
}

/* Each run of `width` weights mutates as one, with this chance. */
static void mutate(const sk_species *species, float *weights, unsigned width, double chance,
                   sk_random *random)
{
    const sk_planner *planner = species->settings;
    chance *= species->mutation;
    for (uint64_t run = sk_random_gap(random, chance); run < SK_NEED_BITS / width;
         run += 1 + (uint64_t)sk_random_gap(random, chance)) {
        scale_weights(weights + run * width, width, planner->weight_step, random);
    }
}

static double acquired(const sk_planner_mind *mind, unsigned bit)
{
    return (double)mind->weights[bit] - mind->innate[bit];
}

/* Each need's row comes whole from one parent. */
void sk_planner_inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                        const sk_creature *father, sk_random *random)
{
    const sk_planner *planner = species->settings;
    const sk_planner_mind *parents[2] = {mother->mind, (father ? father : mother)->mind};
    sk_planner_mind *mind = child.mind;
    uint64_t sides = father ? sk_random_bits(random) : 0;
    for (unsigned bit = 0; bit < SK_NEED_BITS; bit++) {
        double learned = (acquired(parents[0], bit) + acquired(parents[1], bit)) / 2;
        mind->innate[bit] = sk_need_weight(parents[sides >> bit / SK_SEVERITIES & 1]->innate[bit] +
                                           species->learning.inherit_acquired * learned);
    }
    mutate(species, mind->innate, SK_SEVERITIES, planner->need_mutation, random);
    mutate(species, mind->innate, 1, planner->weight_mutation, random);
}

void sk_planner_forget(const sk_species *species, sk_creature creature, sk_random *random)
{
    (void)random;
    sk_planner_mind *mind = creature.mind;
    memcpy(mind->weights, mind->innate, sizeof mind->weights);
    memset(mind->tastes, 0, sizeof mind->tastes);
    memset(mind->cued_tastes, 0, sk_planner_cued_count(species->settings) * sizeof(int16_t));
}

void sk_planner_develop(const sk_species *species, sk_creature creature, sk_random *random)
{
    sk_planner_forget(species, creature, random);
    sk_planner_drop_plan(creature.mind);
}
