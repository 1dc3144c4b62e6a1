/* Which rank runs which island. It affects speed and nothing else. */
#ifndef SK_PARALLEL_PLACEMENT_H
#define SK_PARALLEL_PLACEMENT_H

#include <stdbool.h>
#include <stdint.h>

/* Whether each of these could be a measurement, in seconds a tick. */
bool sk_costs_are_sound(const double *costs, uint32_t island_count);

/* Fills `owners` with a rank for each island, given what each costs. Neighbours in number stay
 * together, and so need fewer messages, unless scattering them balances the ranks clearly better.
 */
void sk_place_islands(const double *costs, uint32_t island_count, int rank_count, int *owners);

/* The cost of the busiest rank's islands, which sets the pace. */
double sk_heaviest_load(const double *costs, uint32_t island_count, int rank_count,
                        const int *owners);

#endif
