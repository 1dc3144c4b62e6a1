/* Which rank runs which island. It affects speed and nothing else. */
#ifndef SK_PARALLEL_PLACEMENT_H
#define SK_PARALLEL_PLACEMENT_H

#include "parallel/workload.h"

typedef struct {
    int count;
    int *threads; /* of each */
} sk_ranks;

typedef struct {
    char text[64];
} sk_ranks_text;

/* "1 rank with 8 threads", "3 ranks with 2 to 3 threads each". */
sk_ranks_text sk_ranks_describe(const sk_ranks *ranks);

/* Whether each of these could be a measurement, in seconds a tick. */
bool sk_costs_are_sound(const double *costs, uint32_t island_count);

/* Fills `owners` with a rank for each island, given what each costs. Neighbours in number stay
 * together, and so need fewer messages, unless scattering them balances the ranks clearly better.
 */
void sk_place_islands(const sk_workload *work, const sk_ranks *ranks, int *owners);

/* How long the slowest rank takes for a tick, which sets the pace. A rank's threads share its work,
 * but no island is done sooner than on as many of them as it can keep busy. */
double sk_heaviest_load(const sk_workload *work, const sk_ranks *ranks, const int *owners);

#endif
