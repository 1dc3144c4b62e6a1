/* Draws free cells for one group of creatures after another. Each group gets the very cells that
 * sk_island_draw_cell would draw from a fresh list, but the land is gone through only once. */
#ifndef SK_ARCHIPELAGO_FREE_LAND_H
#define SK_ARCHIPELAGO_FREE_LAND_H

#include "world/island.h"

/* Starts as {0}. A cell's index is its place in `cells`; its position is its place in the fresh
 * list of the present group. */
typedef struct {
    const uint32_t *cells; /* those that were free at first, in the island's spare room */
    uint32_t count, left;
    uint32_t *taken; /* a Fenwick tree of the indices that earlier groups took; NULL if none */
    uint32_t *moved; /* for each position, 1 + the position whose cell a draw has moved there */
    sk_buffer draws; /* the present group's */
} sk_free_land;

/* Starts a group, and returns how many cells are free. Each cell that was drawn must have been
 * filled, and nothing else may have changed since the last reset. */
uint32_t sk_free_land_begin(sk_free_land *land, sk_island *island);

/* There must be one left. */
uint32_t sk_free_land_draw(sk_free_land *land, sk_random *random);

/* Frees it, and leaves it as it started. */
void sk_free_land_reset(sk_free_land *land);

#endif
