/* Ending a tiled tick: newborns, whose slots depend on the threads, move to slots that do not. */
#ifndef SK_WORLD_REFILL_H
#define SK_WORLD_REFILL_H

#include "world/island.h"

/* Fills the gaps among those who acted, which are in order, with the living newborns in theirs, and
 * then from the end. Newborns who are left over go at the end. Since they come tile by tile, slots
 * drift into the order of the cells. `newborns` is used up, and must have room for all the gaps. */
void sk_population_refill(sk_population *population, const uint32_t *gaps, uint32_t gap_count,
                          uint32_t *newborns, uint32_t newborn_count);

#endif
