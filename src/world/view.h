/* A snapshot of an island's content with a border around it, for many looks in one tick. A short
 * look in it needs no bounds check, and no branch on where the first thing lies. */
#ifndef SK_WORLD_VIEW_H
#define SK_WORLD_VIEW_H

#include "world/senses.h"

enum { SK_VIEW_BORDER = 6 };

typedef struct {
    const sk_grid *grid;
    const uint8_t *origin; /* cell 0 */
    uint64_t per_stride;   /* 2^48 / stride, rounded up: divides by multiplying */
    ptrdiff_t steps[SK_DIRECTIONS];
} sk_view;

/* A view is taken in a kind's `prepare`, and holds until anyone acts. */
void sk_island_take_view(sk_island *island);
sk_view sk_island_view(const sk_island *island);

static inline uint32_t sk_view_row(const sk_view *view, uint32_t cell)
{
    return (uint32_t)((__uint128_t)cell * view->per_stride >> 48);
}

static inline const uint8_t *sk_view_at(const sk_view *view, uint32_t cell)
{
    return view->origin + cell + (size_t)sk_view_row(view, cell) * 2 * SK_VIEW_BORDER;
}

enum { SK_VIEW_LANES = 16 };

/* Many looks along a line, one in each lane. Aim each lane, then take them all at once. */
typedef struct {
    uint8_t passed[SK_VIEW_BORDER][SK_VIEW_LANES];
    uint8_t content[SK_VIEW_LANES], distance[SK_VIEW_LANES]; /* both 0 if nothing was seen */
} sk_glimpses;

/* `here` is from sk_view_at. */
SK_ALWAYS_INLINE void sk_view_aim(sk_glimpses *glimpses, size_t lane, const uint8_t *here,
                                  ptrdiff_t step)
{
#pragma GCC unroll 8
    for (ptrdiff_t i = 0; i < SK_VIEW_BORDER; i++) {
        glimpses->passed[i][lane] = here[(i + 1) * step];
    }
}

/* As sk_look, from each lane's cell toward its heading plus `turn`. A lane that is not in use has
 * a range of 0. */
void sk_view_glimpse(const sk_view *view, sk_glimpses *glimpses, const uint32_t *cells,
                     const uint8_t *headings, unsigned turn, const uint8_t *ranges);

/* The cell of the thing that was glimpsed. */
uint32_t sk_view_glimpsed(const sk_view *view, uint32_t cell, unsigned direction,
                          uint32_t distance);

/* How many of the eight cells around a creature hold another. */
SK_ALWAYS_INLINE uint32_t sk_view_crowd(const sk_view *view, const uint8_t *here)
{
    uint32_t columns = 0;
#pragma GCC unroll 3
    for (ptrdiff_t y = -1; y <= 1; y++) {
        uint32_t row;
        memcpy(&row, here + y * view->steps[SK_SOUTH] - 1, sizeof row);
        columns += row / SK_CREATURE & 0x010101;
    }
    return (columns * 0x01010100 >> 24) - 1;
}

#endif
