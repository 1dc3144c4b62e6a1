/* How well its genes let a creature live. A placed creature dies at birth with the chance that is
 * left over; an unplaced kind weighs its parents by it. */
#ifndef SK_WORLD_VIABILITY_H
#define SK_WORLD_VIABILITY_H

#include "world/island.h"

/* From 0 to 1, in the island's habitat. It is 1 unless species->selects. */
double sk_viability(const sk_population *population, sk_creature creature);

#endif
