/* Fetching memory ahead on large islands, where slots are in no order in space and the cells that a
 * creature needs are seldom in cache. A function that only prefetches must be SK_ALWAYS_INLINE, or
 * gcc drops the call. */
#ifndef SK_KINDS_PROCESS_PREFETCH_H
#define SK_KINDS_PROCESS_PREFETCH_H

#include "base/cpu.h"
#include "base/maths.h"
#include "world/grid.h"

static inline bool sk_process_is_large(const sk_grid *grid)
{
    return grid->cell_count > 1 << 15;
}

/* The cell's own row, and `reach` rows on either side. */
SK_ALWAYS_INLINE void sk_process_prefetch_rows(const sk_grid *grid, uint32_t cell, int64_t reach)
{
    for (int64_t row = -reach; row <= reach; row++) {
        int64_t near = sk_max(0, sk_min(cell + row * grid->stride, grid->cell_count - 1));
        __builtin_prefetch(grid->content + near);
        __builtin_prefetch(grid->occupant + near);
    }
}

#endif
