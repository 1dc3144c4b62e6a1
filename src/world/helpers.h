/* Plants that take several `eaters`: who helps with one, and their shares. */
#ifndef SK_WORLD_HELPERS_H
#define SK_WORLD_HELPERS_H

#include "world/island.h"

typedef struct {
    sk_ref refs[SK_DIRECTIONS];
    int32_t count;
} sk_helpers;

/* Those beside the plant on this cell who face it and could eat it, but for the eater itself. */
sk_helpers sk_helpers_find(const sk_population *population, uint32_t slot, uint32_t cell);

/* Gives each of them an equal share of what the plant gives, and returns the eater's. */
int32_t sk_helpers_share(sk_island *island, const sk_helpers *helpers, int32_t energy);

/* How many cells they add to the reach of a turn. */
int32_t sk_helpers_reach(const sk_island *island);

#endif
