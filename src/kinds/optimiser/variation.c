/* Making genomes: founders, crossover and mutation. */
#include <math.h>
#include <string.h>

#include "kinds/optimiser/optimiser.h"

/* The nearest value that a gene can have. It is never -0. */
static double fit(const sk_optimiser *settings, size_t gene, double value)
{
    value = settings->genes == SK_REAL_GENES ? value : floor(value + 0.5);
    return sk_clamp(value, settings->bounds[gene].low, settings->bounds[gene].high) + 0.0;
}

void sk_candidate_found(const sk_species *species, sk_creature child, sk_random *random)
{
    const sk_optimiser *settings = sk_settings_of(species);
    sk_candidate *candidate = child.mind;
    for (size_t i = 0; i < (size_t)settings->length; i++) {
        double range = settings->bounds[i].high - settings->bounds[i].low;
        double offset = settings->genes == SK_REAL_GENES
                            ? range * sk_random_unit(random)
                            : sk_random_below(random, (uint32_t)range + 1);
        candidate->genes[i] = fit(settings, i, settings->bounds[i].low + offset);
    }
}

/* Deb and Agrawal's simulated binary crossover, with a distribution index of 15, whose root needs
 * only sqrt. The child lies near one parent, as often beyond it as between the two. */
static double blend(double near, double far, sk_random *random)
{
    double drawn = 2 * sk_random_unit(random);
    double spread = sqrt(sqrt(sqrt(sqrt(drawn <= 1 ? drawn : 1 / (2 - drawn)))));
    return near + (spread - 1) * (near - far) / 2;
}

/* `genes` start as the mother's. Half of a blend's genes are taken as they are. */
static void cross(const sk_optimiser *settings, double *genes, const double *father,
                  sk_random *random)
{
    size_t length = (size_t)settings->length;
    if (settings->crossover == SK_ONE_POINT_CROSSOVER) {
        size_t cut = 1 + sk_random_below(random, (uint32_t)length - 1);
        memcpy(genes + cut, father + cut, (length - cut) * sizeof *genes);
        return;
    }
    bool blends = settings->crossover == SK_BLEND_CROSSOVER && settings->genes != SK_BIT_GENES;
    uint64_t coins = 0;
    for (size_t i = 0; i < length; i++, coins >>= 2) {
        coins = i % 32 == 0 ? sk_random_bits(random) : coins;
        const double parents[] = {genes[i], father[i]};
        genes[i] = parents[coins & 1];
        if (blends && (coins & 2) && parents[0] != parents[1]) {
            genes[i] = fit(settings, i, blend(genes[i], parents[~coins & 1], random));
        }
    }
}

/* Half of all steps are full. The rest are up to 2^20 times shorter, evenly on a log scale, so that
 * one setting both leaves a local optimum and finds its last digits. */
static double mutated(const sk_optimiser *settings, size_t gene, double value, sk_random *random)
{
    if (settings->genes == SK_BIT_GENES) {
        return 1 - value;
    }
    sk_bounds bounds = settings->bounds[gene];
    double step = sk_random_normal(random) * settings->step * (bounds.high - bounds.low);
    uint32_t halvings = sk_random_below(random, 40);
    step /= halvings < 20 ? 2 << halvings : 1;
    if (settings->genes == SK_INTEGER_GENES) {
        bool rises = value == bounds.low || (step > 0 && value < bounds.high);
        step = (rises ? 1 : -1) * fmax(1, fabs(step));
    }
    return fit(settings, gene, value + step);
}

void sk_candidate_inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                          const sk_creature *father, sk_random *random)
{
    const sk_optimiser *settings = sk_settings_of(species);
    size_t length = (size_t)settings->length;
    sk_candidate *young = child.mind, *parent = mother->mind;
    double *genes = memcpy(young->genes, parent->genes, length * sizeof *genes);
    if (parent->is_elite) {
        parent->is_elite = false;
        young->fitness = parent->fitness;
        young->stamp = settings->reevaluate ? 0 : parent->stamp;
        return;
    }
    if (father && sk_random_chance(random, settings->crossover_rate)) {
        cross(settings, genes, ((const sk_candidate *)father->mind)->genes, random);
    }
    double chance = fmin(1, settings->mutations * sk_mutation_of(species) / settings->length);
    for (size_t i = sk_random_gap(random, chance); i < length;
         i += 1 + (size_t)sk_random_gap(random, chance)) {
        genes[i] = mutated(settings, i, genes[i], random);
    }
}
