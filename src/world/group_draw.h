/* Drawing the founder group that a child without heredity takes its genes from. */
#ifndef SK_WORLD_GROUP_DRAW_H
#define SK_WORLD_GROUP_DRAW_H

#include "world/island.h"

/* Sets species->groups_by_place, once its groups are read. */
void sk_groups_index(sk_species *species, sk_arena *arena);

/* Draws one of the species' groups, by their sizes on this island. Where none has any, it draws
 * evenly among those that have some elsewhere. NULL if none has. */
const sk_group *sk_group_draw(sk_population *population, sk_random *random);

/* Brings the odds of that draw up to date, after which threads can share them. */
void sk_groups_weigh(sk_population *population);

#endif
