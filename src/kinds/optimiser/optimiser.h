/* The optimiser kind: a genetic algorithm on the user's own genome and fitness function. */
#ifndef SK_KINDS_OPTIMISER_OPTIMISER_H
#define SK_KINDS_OPTIMISER_OPTIMISER_H

#include "skerry/plugin.h"

enum { SK_MAXIMISE, SK_MINIMISE };
enum { SK_BY_TOURNAMENT, SK_IN_PROPORTION };
enum { SK_BLEND_CROSSOVER, SK_UNIFORM_CROSSOVER, SK_ONE_POINT_CROSSOVER };

enum { SK_OPTIMISER_BEST, SK_OPTIMISER_MEAN, SK_OPTIMISER_EVALUATIONS }; /* its statistics */

typedef struct {
    double low, high;
} sk_bounds;

typedef struct {
    const char *fitness;
    int32_t goal, genes, length;
    sk_json *low, *high;
    int32_t size, selection, tournament, crossover, elites;
    double crossover_rate, mutations, step;
    bool reevaluate;

    /* Set by config/fitness.c, which also adds the function's keys to the kind's. */
    const sk_fitness *function;
    const sk_bounds *bounds; /* for each gene */
    uint64_t origin;         /* a hash of the function's name, version and first settings */

    uint64_t landscape; /* of that, and of its settings as they are now */
    _Alignas(16) unsigned char function_settings[];
} sk_optimiser;

/* A creature's mind. */
typedef struct {
    double fitness;
    /* Of the genes and landscape that the fitness is for, so that it is found again if an edit, an
     * event or a voyage changes either. It is 0 until there is one. */
    uint32_t stamp;
    bool is_elite; /* only while its generation breeds: its next child is its exact copy */
    double genes[];
} sk_candidate;

extern const sk_kind sk_kind_optimiser;

static inline const sk_optimiser *sk_optimiser_of(const sk_population *population)
{
    return sk_settings_of(sk_species_of(population));
}

static inline size_t sk_candidate_size(const sk_optimiser *settings)
{
    return sizeof(sk_candidate) + (size_t)settings->length * sizeof(double);
}

/* More is better, whatever the goal. */
static inline double sk_merit(const sk_optimiser *settings, double fitness)
{
    return settings->goal == SK_MINIMISE ? -fitness : fitness;
}

/* evaluation.c */

extern const sk_fitness sk_fitness_sum;

uint64_t sk_landscape_of(const sk_optimiser *settings);
bool sk_is_evaluated(const sk_optimiser *settings, const sk_candidate *candidate);

/* Gives a fitness to each of the living that lacks one, in one call of the function. */
void sk_evaluate(sk_population *population);

/* selection.c: replaces the living, who must all have a fitness, by the next generation. */
void sk_select_and_breed(sk_population *population);

/* variation.c */
void sk_candidate_found(const sk_species *species, sk_creature child, sk_random *random);
void sk_candidate_inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                          const sk_creature *father, sk_random *random);

#endif
