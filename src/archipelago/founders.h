/* Putting a group of new creatures on an island. */
#ifndef SK_ARCHIPELAGO_FOUNDERS_H
#define SK_ARCHIPELAGO_FOUNDERS_H

#include "archipelago/free_land.h"
#include "archipelago/plan.h"

/* Puts them on random free land, as far as there is room. */
void sk_group_introduce(const sk_group *group, sk_island *island, sk_random *random);

/* Makes a creature descend from one label alone. */
void sk_ancestry_restart(const sk_population *population, sk_creature creature, uint32_t label);

/* The same, for groups that follow each other, and so can share one list of the free land. */
void sk_group_place(const sk_group *group, sk_island *island, sk_free_land *land,
                    sk_random *random);

#endif
