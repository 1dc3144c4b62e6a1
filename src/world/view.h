/* A still copy of an island's content with a border around it, for many looks in one tick. A short
 * look in it needs no thought for edges, and no branch on where the first thing lies. */
#ifndef SK_WORLD_VIEW_H
#define SK_WORLD_VIEW_H

#include "world/senses.h"

enum { SK_VIEW_BORDER = 4 };

typedef struct {
    const sk_grid *grid;
    const uint8_t *origin; /* cell 0 */
    uint64_t per_stride;   /* 2^48 / stride, rounded up: divides by multiplying */
    ptrdiff_t steps[SK_DIRECTIONS];
} sk_view;

/* It lasts until the island changes or is viewed again, so it is for `think`. */
sk_view sk_island_view(sk_island *island);

static inline const uint8_t *sk_view_at(const sk_view *view, uint32_t cell)
{
    size_t row = (size_t)((__uint128_t)cell * view->per_stride >> 48);
    return view->origin + cell + row * 2 * SK_VIEW_BORDER;
}

typedef struct {
    uint32_t distance; /* 0 if nothing was seen */
    uint32_t content;
} sk_glimpse;

/* As sk_look. `here` is sk_view_at(view, cell). */
SK_ALWAYS_INLINE sk_glimpse sk_view_look(const sk_view *view, const uint8_t *here, uint32_t cell,
                                         unsigned direction, uint32_t range)
{
    ptrdiff_t step = view->steps[direction % SK_DIRECTIONS];
    uint64_t line = here[step] | (uint64_t)here[2 * step] << 8 | (uint64_t)here[3 * step] << 16 |
                    (uint64_t)here[4 * step] << 24;
    if (range > SK_VIEW_BORDER && line == 0) {
        sk_sighting far = sk_look(view->grid, cell, direction, range);
        return (sk_glimpse){far.content ? far.distance : 0, far.content};
    }
    uint32_t first = (uint32_t)__builtin_ctzll(line | UINT64_C(1) << 8 * SK_VIEW_BORDER) / 8;
    uint32_t seen = -(uint32_t)(first < (range < SK_VIEW_BORDER ? range : SK_VIEW_BORDER));
    return (sk_glimpse){(first + 1) & seen, (uint8_t)(line >> 8 * first) & seen};
}

#endif
