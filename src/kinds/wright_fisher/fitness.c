#include "kinds/wright_fisher/fitness.h"

#include <stdlib.h>

#include "kinds/wright_fisher/settings.h"
#include "world/viability.h"

static const double LEAST_FITNESS = 1e-200;

bool sk_fitness_varies(const sk_species *species)
{
    const sk_wright_fisher *settings = species->settings;
    return settings->locus_count > 0 || species->selects || settings->optimum.trait ||
           settings->competition.trait;
}

static double floored(double fitness)
{
    return fitness > LEAST_FITNESS ? fitness : 0;
}

static void weigh_own_loci(const sk_population *population, double *fitness)
{
    const sk_wright_fisher *settings = population->species->settings;
    double table[SK_MOST_LOCI][3];
    for (uint32_t i = 0; i < settings->locus_count; i++) {
        sk_locus_fitness(&settings->by_name[i], population->island->habitat, table[i]);
    }
    for (uint32_t slot = 0; slot < population->living.count; slot++) {
        const uint8_t *alleles = sk_mind_at(population, slot);
        double product = 1;
        for (size_t i = 0; i < settings->locus_count; i++) {
            product = floored(product * table[i][alleles[2 * i] + alleles[2 * i + 1]]);
        }
        fitness[slot] = product;
    }
}

static void weigh_genes(const sk_population *population, double *fitness)
{
    for (uint32_t slot = 0; slot < population->living.count; slot++) {
        sk_creature creature = sk_creature_at(population, slot);
        fitness[slot] = floored(fitness[slot] * sk_viability(population, creature));
    }
}

double sk_fitness_weigh(const sk_population *population, double *fitness)
{
    const sk_wright_fisher *settings = population->species->settings;
    double scale = 1;
    weigh_own_loci(population, fitness);
    if (population->species->selects) {
        weigh_genes(population, fitness);
    }
    if (settings->optimum.trait) {
        scale = sk_optimum_weigh(&settings->optimum, population, fitness);
        for (uint32_t slot = 0; slot < population->living.count; slot++) {
            fitness[slot] = floored(fitness[slot]);
        }
    }
    if (settings->competition.trait) {
        sk_competition_weigh(&settings->competition, &population->living, fitness);
    }
    return scale;
}

void sk_fitness_report(const sk_population *population, double *values)
{
    uint32_t count = population->living.count;
    double *fitness = sk_alloc(count, sizeof *fitness);
    double scale = sk_fitness_weigh(population, fitness), total = 0, squares = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        total += fitness[slot];
    }
    double per_mean = count / total;
    for (uint32_t slot = 0; slot < count; slot++) {
        squares += (fitness[slot] * per_mean - 1) * (fitness[slot] * per_mean - 1);
    }
    values[SK_MEAN_FITNESS] = floored(scale * total / count);
    values[SK_FITNESS_VARIANCE] = squares / count;
    free(fitness);
}
