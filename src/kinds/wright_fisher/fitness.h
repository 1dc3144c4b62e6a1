/* A parent's fitness: the product of what its genes, the optimum and its competitors leave it. */
#ifndef SK_KINDS_WRIGHT_FISHER_FITNESS_H
#define SK_KINDS_WRIGHT_FISHER_FITNESS_H

#include "skerry/kind.h"

/* The kind's own statistics, after those of its loci. */
enum { SK_MEAN_FITNESS, SK_FITNESS_VARIANCE };

/* Whether any two can differ in fitness. */
bool sk_fitness_varies(const sk_species *species);

/* Writes a number for each of the living, and returns the scale that makes them fitnesses. Each is
 * 0 or far from subnormal, where CPUs differ. */
double sk_fitness_weigh(const sk_population *population, double *fitness);

/* Sets the two statistics. */
void sk_fitness_report(const sk_population *population, double *values);

#endif
