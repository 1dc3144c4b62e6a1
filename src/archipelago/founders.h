/* Putting a group of new creatures on an island. */
#ifndef SK_ARCHIPELAGO_FOUNDERS_H
#define SK_ARCHIPELAGO_FOUNDERS_H

#include "archipelago/free_land.h"
#include "archipelago/plan.h"

/* Walks through the groups of founders that are for one island, in their order. */
typedef struct {
    const sk_group *groups;
    sk_placed_list lists[2];
} sk_founders;

sk_founders sk_founders_of(const sk_plan *plan, uint32_t island);

/* NULL after the last. */
const sk_group *sk_founders_next(sk_founders *founders);

/* Puts an island's founders on it. */
void sk_founders_place(const sk_plan *plan, sk_island *island);

/* Holds those of a group's own places that are free. It must then be placed. */
void sk_group_reserve(const sk_group *group, sk_island *island, sk_free_land *land);

/* Puts a group on the places held for it, or else on random free land, as far as there is room.
 * Groups that follow each other share `land`. */
void sk_group_place(const sk_group *group, sk_island *island, sk_free_land *land,
                    sk_random *random);

/* Makes a creature descend from one label alone. */
void sk_ancestry_restart(const sk_population *population, sk_creature creature, uint32_t label);

#endif
