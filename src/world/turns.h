/* The stages of a tick in which creatures act, age and breed, for some of an island's creatures.
 * tick.c gives them all at once, and tiled_tick.c a tile or a run of slots at a time. */
#ifndef SK_WORLD_TURNS_H
#define SK_WORLD_TURNS_H

#include "world/island.h"

/* Shuffles them, and hands each run of one species to its kind. The list is used up. */
void sk_turns_act(sk_island *island, sk_ref *order, uint32_t count);

typedef struct {
    uint32_t parents, gone;
} sk_aged;

/* Ages a run of slots and charges their upkeep. Lists those who may now have young from `parents`
 * on, and the slots of those who are gone backward from `gone`. Nobody is in both lists. */
sk_aged sk_turns_age(sk_population *population, uint32_t first, uint32_t end, sk_ref *parents,
                     uint32_t *gone);

/* Young compete for free cells, so their parents too go in a drawn order. */
void sk_turns_breed(sk_island *island, sk_ref *parents, uint32_t count);

#endif
