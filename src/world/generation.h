/* Replacing a whole unplaced population at once. It does what sk_bear for each child and sk_kill
 * for each parent would, but a column at a time, which is several times faster. */
#ifndef SK_WORLD_GENERATION_H
#define SK_WORLD_GENERATION_H

#include "world/inheritance.h"
#include "world/island.h"

/* Room for `count` couples, for the kind to fill in `think`. */
sk_couple *sk_generation_couples(sk_population *population, uint32_t count);

/* Each couple has one child, and then all who were here die of old age. */
void sk_generation_replace(sk_population *population, const sk_couple *couples, uint32_t count);

#endif
