/* The square of cells around one, searched a whole row at a time. Finding the nearest thing in it
 * takes no branch on where that lies. */
#ifndef SK_WORLD_WINDOW_H
#define SK_WORLD_WINDOW_H

#include "world/grid.h"

/* A row is one vector. The usual radius has code of its own, with no loop. */
enum { SK_WINDOW_ROW = 16, SK_WIDEST_WINDOW = 7, SK_USUAL_WINDOW = 4 };

/* It lasts until the grid changes, and must not move. */
typedef struct {
    const sk_grid *grid;
    sk_point centre;
    int32_t radius;
    bool copied;
    const uint8_t *west; /* where the middle row starts */
    ptrdiff_t stride;
    uint8_t copy[2 * SK_WIDEST_WINDOW + 1][2 * SK_WINDOW_ROW]; /* of one that crosses an edge */
} sk_window;

static inline bool sk_window_fits(const sk_grid *grid, int32_t radius)
{
    return radius <= SK_WIDEST_WINDOW && grid->width > 2 * radius && grid->height > 2 * radius;
}

void sk_window_copy(sk_window *window);

/* It must fit. */
static inline void sk_window_open(sk_window *window, const sk_grid *grid, sk_point centre,
                                  int32_t radius)
{
    window->grid = grid;
    window->centre = centre;
    window->radius = radius;
    window->copied = ((uint32_t)(centre.x - radius) >= (uint32_t)(grid->width - 2 * radius)) |
                     ((uint32_t)(centre.y - radius) >= (uint32_t)(grid->height - 2 * radius));
    if (!window->copied) {
        window->stride = grid->stride;
        window->west = grid->content + centre.y * window->stride + centre.x - radius;
    } else {
        sk_window_copy(window);
    }
}

/* Cells that are equally near the centre. */
typedef struct {
    uint32_t square; /* of their distance; SK_NO_RING if there are none */
    uint32_t cells;  /* a bit for each column to the south or level, then for each to the north */
} sk_ring;

enum { SK_NO_RING = 255 };

/* The nearest that hold a plant of these types: a bit for each, and at least one. */
sk_ring sk_window_plants(const sk_window *window, uint32_t types);

/* The nearest that hold a creature, of those whose squared distance is above `beyond`. */
sk_ring sk_window_creatures(const sk_window *window, uint32_t beyond);

/* Where the lowest bit of a ring's cells is on the island. */
static inline sk_point sk_ring_first(const sk_window *window, sk_ring ring)
{
    static const int8_t roots[] = {0, 1, [4] = 2, [9] = 3, [16] = 4, [25] = 5, [36] = 6, [49] = 7};
    int32_t bit = __builtin_ctz(ring.cells), north = -(bit / SK_WINDOW_ROW);
    int32_t dx = bit % SK_WINDOW_ROW - window->radius;
    int32_t dy = (roots[ring.square - (uint32_t)(dx * dx)] ^ north) - north;
    int32_t x = window->centre.x + dx, y = window->centre.y + dy;
    if (!window->copied) {
        return (sk_point){x, y};
    }
    int32_t width = window->grid->width, height = window->grid->height;
    return (sk_point){x + (width & x >> 31) - (width & (width - 1 - x) >> 31),
                      y + (height & y >> 31) - (height & (height - 1 - y) >> 31)};
}

/* As sk_nearest_plant and sk_nearest_creature, for a radius up to the window's and at least one
 * type. Where they find nothing, x is -1. */
sk_point sk_window_nearest_plant(const sk_window *window, int32_t radius, uint32_t types,
                                 uint32_t spin);
sk_point sk_window_nearest_creature(const sk_window *window, int32_t radius, uint32_t species,
                                    uint32_t spin);

#endif
