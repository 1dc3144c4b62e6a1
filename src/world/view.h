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
    ptrdiff_t
        steps[2 * SK_DIRECTIONS]; /* twice round, so that a heading plus a turn needs no care */
} sk_view;

/* A view is opened in a kind's `prepare` and taken in its `survey`, and holds until anyone acts. */
void sk_island_open_view(sk_island *island);
void sk_island_take_view(const sk_island *island, uint32_t part, uint32_t parts);
sk_view sk_island_view(const sk_island *island);

static inline uint32_t sk_view_row(const sk_view *view, uint32_t cell)
{
    return (uint32_t)(cell * view->per_stride >> 48);
}

static inline const uint8_t *sk_view_at(const sk_view *view, uint32_t cell)
{
    return view->origin + cell + (size_t)sk_view_row(view, cell) * 2 * SK_VIEW_BORDER;
}

enum { SK_VIEW_LANES = 16 };

/* A loop over `i` that the compiler can turn into vectors. Unrolled, it would not become them. Nor
 * would a body with a choice between floats, and one that has bytes would get narrow ones. */
#define SK_EACH_LANE _Pragma("GCC unroll 4") for (size_t i = 0; i < SK_VIEW_LANES; i++)

/* Lane i's bit, if the condition holds. Not every CPU can shift each lane by its own count. */
SK_ALWAYS_INLINE uint32_t sk_lane_bit(size_t i, bool condition)
{
    static const uint32_t bits[SK_VIEW_LANES] = {1,   2,   4,    8,    16,   32,   64,    128,
                                                 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    return bits[i] & -(uint32_t)condition;
}

/* Many looks along a line, one in each lane. Aim each lane, then take them all at once. */
typedef struct {
    uint32_t passed[2][SK_VIEW_LANES]; /* a byte for each cell: four, and then the rest */
    int32_t content[SK_VIEW_LANES], distance[SK_VIEW_LANES]; /* both 0 if nothing was seen */
} sk_glimpses;

/* `here` is from sk_view_at. */
SK_ALWAYS_INLINE void sk_view_aim(sk_glimpses *glimpses, size_t lane, const uint8_t *here,
                                  ptrdiff_t step)
{
    const uint8_t *first = here + step, *second = first + step;
    SK_OPAQUE(first);
    SK_OPAQUE(second);
    uint32_t *near = &glimpses->passed[0][lane], *far = &glimpses->passed[1][lane];
    *near = *first;
    ((uint8_t *)near)[1] = *second;
    ((uint8_t *)near)[2] = second[step];
    ((uint8_t *)near)[3] = second[2 * step];
    *far = first[4 * step];
    ((uint8_t *)far)[1] = second[4 * step];
}

/* As sk_look, as far as the border. */
SK_ALWAYS_INLINE void sk_view_glimpse(sk_glimpses *restrict glimpses,
                                      const int32_t *restrict ranges)
{
    SK_EACH_LANE
    {
        uint32_t passed = glimpses->passed[0][i];
        uint32_t past_four = -(uint32_t)(passed == 0);
        passed |= glimpses->passed[1][i] & past_four;
        uint32_t past_two = -(uint32_t)((passed & UINT16_MAX) == 0);
        passed |= passed >> 16 & past_two;
        uint32_t past_one = -(uint32_t)((passed & UINT8_MAX) == 0);
        int32_t content = (int32_t)((passed | (passed >> 8 & past_one)) & UINT8_MAX);
        int32_t distance = (int32_t)((past_four & 4) + (past_two & 2) - past_one + 1);
        int32_t seen = -((content != 0) & (distance <= ranges[i]));
        glimpses->content[i] = content & seen;
        glimpses->distance[i] = distance & seen;
    }
}

/* Completes the looks whose ranges pass the border: from each lane's cell toward its heading plus
 * `turn`. */
void sk_view_look_further(const sk_view *view, sk_glimpses *glimpses, const uint32_t *cells,
                          const uint32_t *headings, unsigned turn, const int32_t *ranges);

/* The cell of the thing that was glimpsed. */
SK_ALWAYS_INLINE uint32_t sk_view_glimpsed(const sk_view *view, uint32_t cell, unsigned direction,
                                           uint32_t distance)
{
    static const int8_t east[SK_DIRECTIONS] = {0, 1, 1, 1, 0, -1, -1, -1};
    static const int8_t south[SK_DIRECTIONS] = {-1, -1, 0, 1, 1, 1, 0, -1};
    const sk_grid *grid = view->grid;
    uint32_t stride = (uint32_t)grid->stride;
    uint32_t y = sk_view_row(view, cell);
    uint32_t x = cell - y * stride + distance * (uint32_t)east[direction % SK_DIRECTIONS];
    y += distance * (uint32_t)south[direction % SK_DIRECTIONS];
    bool crosses_seam = (x >= stride) | (y >= (uint32_t)grid->rows);
    return __builtin_expect(crosses_seam, 0) ? sk_look(grid, cell, direction, distance).cell
                                             : y * stride + x;
}

/* For each lane, the three rows around a cell, from its west on. */
typedef struct {
    uint32_t rows[3][SK_VIEW_LANES];
} sk_surrounds;

SK_ALWAYS_INLINE void sk_view_surround(const sk_view *view, sk_surrounds *around, size_t lane,
                                       const uint8_t *here)
{
#pragma GCC unroll 3
    for (ptrdiff_t y = -1; y <= 1; y++) {
        memcpy(&around->rows[y + 1][lane], here + y * view->steps[SK_SOUTH] - 1, sizeof(uint32_t));
    }
}

SK_ALWAYS_INLINE uint32_t sk_view_underfoot(const sk_surrounds *around, size_t lane)
{
    return around->rows[1][lane] >> 8 & UINT8_MAX;
}

/* How many of the eight cells around a creature hold another. */
SK_ALWAYS_INLINE int32_t sk_view_crowd(const sk_surrounds *around, size_t lane)
{
    uint32_t columns = (around->rows[0][lane] / SK_CREATURE & 0x010101) +
                       (around->rows[1][lane] / SK_CREATURE & 0x010101) +
                       (around->rows[2][lane] / SK_CREATURE & 0x010101);
    return (int32_t)((columns + (columns >> 8) + (columns >> 16)) & UINT8_MAX) - 1;
}

#endif
