#include "kinds/wright_fisher/fitness.h"

#include <stdlib.h>

#include "kinds/wright_fisher/settings.h"

static const double LEAST_FITNESS = 1e-200;

bool sk_fitness_varies(const sk_species *species)
{
    const sk_wright_fisher *settings = sk_settings_of(species);
    return settings->locus_count > 0 || sk_viability_varies(species) || settings->optimum.trait ||
           settings->competition.trait;
}

static double floored(double fitness)
{
    return fitness > LEAST_FITNESS ? fitness : 0;
}

static void weigh_own_loci(const sk_population *population, double *fitness)
{
    const sk_wright_fisher *settings = sk_settings_of(sk_species_of(population));
    const sk_creature_arrays living = sk_arrays_of(population);
    uint32_t count = sk_living_count(population);
    for (uint32_t slot = 0; slot < count; slot++) {
        fitness[slot] = 1;
    }
    for (size_t i = 0; i < settings->locus_count; i++) {
        const double *by_copies = settings->by_name[i].fitness[sk_habitat_of(population)];
        for (uint32_t slot = 0; slot < count; slot++) {
            const uint8_t *alleles = living.minds + slot * living.mind_stride + 2 * i;
            fitness[slot] = floored(fitness[slot] * by_copies[alleles[0] + alleles[1]]);
        }
    }
}

static void weigh_genes(const sk_population *population, double *fitness)
{
    for (uint32_t slot = 0; slot < sk_living_count(population); slot++) {
        sk_creature creature = sk_creature_at(population, slot);
        fitness[slot] = floored(fitness[slot] * sk_viability(population, creature));
    }
}

double sk_fitness_weigh(const sk_population *population, double *fitness)
{
    const sk_wright_fisher *settings = sk_settings_of(sk_species_of(population));
    double scale = 1;
    weigh_own_loci(population, fitness);
    if (sk_viability_varies(sk_species_of(population))) {
        weigh_genes(population, fitness);
    }
    if (settings->optimum.trait) {
        scale = sk_optimum_weigh(&settings->optimum, population, fitness);
        for (uint32_t slot = 0; slot < sk_living_count(population); slot++) {
            fitness[slot] = floored(fitness[slot]);
        }
    }
    if (settings->competition.trait) {
        sk_competition_weigh(&settings->competition, population, fitness);
    }
    return scale;
}

void sk_fitness_report(const sk_population *population, double *values)
{
    uint32_t count = sk_living_count(population);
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
