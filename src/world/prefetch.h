/* Prefetching cells on large islands, where slots are in no order in space and the cells that a
 * creature needs are seldom in cache. */
#ifndef SK_WORLD_PREFETCH_H
#define SK_WORLD_PREFETCH_H

#include "base/prefetch.h"
#include "world/grid.h"

/* Whether its cells outgrow the inner caches, so that prefetching pays. */
static inline bool sk_grid_is_large(const sk_grid *grid)
{
    return grid->cell_count > 1 << 15;
}

/* The contents and occupants of the cell's own row, and of `reach` rows on either side; nothing
 * if those would wrap, or for SK_NO_CELL. */
SK_ALWAYS_INLINE void sk_prefetch_rows(const sk_grid *grid, uint32_t cell, size_t reach)
{
    size_t stride = (size_t)grid->stride, span = reach * stride;
    if (cell < span || cell + span >= grid->cell_count) {
        return;
    }
    for (size_t row = 0, near = cell - span; row <= 2 * reach; row++, near += stride) {
        __builtin_prefetch(grid->content + near);
        __builtin_prefetch(grid->occupant + near);
    }
}

#endif
