#include "world/tiles.h"

#include <math.h>

#include "base/maths.h"

int32_t sk_tile_side(int32_t tile, int64_t reach)
{
    return (int32_t)sk_max(tile, 2 * (reach + SK_TILE_PUSH));
}

static uint32_t tiles_along(int32_t size, int32_t side)
{
    return (uint32_t)sk_max(1, size / side / 2 * 2);
}

/* Only the tiles of one colour act at once, but thinking has no such limit. */
uint32_t sk_tiles_breadth(int32_t width, int32_t height, int32_t side, double land, bool thinks)
{
    enum { FEWEST_CELLS_A_THREAD = 1024 };
    uint32_t alike = (tiles_along(width, side) + 1) / 2 * ((tiles_along(height, side) + 1) / 2);
    double threads = fmax(1, alike * land / ((double)width * height)) * (thinks ? 2 : 1);
    return (uint32_t)fmax(1, fmin(threads, land / FEWEST_CELLS_A_THREAD) + 0.5);
}

/* From the cut at `offset`. */
static uint32_t cut_at(const sk_cuts *cuts, uint32_t index)
{
    return index * cuts->size / cuts->count;
}

/* The tile of the cell that is so far from the cut at `offset`, counting from that cut. */
static uint32_t tile_past(const sk_cuts *cuts, uint32_t distance)
{
    return ((distance + 1) * cuts->count - 1) / cuts->size;
}

static sk_cuts draw_cuts(int32_t size, int32_t side, sk_random *random)
{
    sk_cuts cuts = {(uint32_t)size, tiles_along(size, side)};
    cuts.offset = sk_random_below(random, cuts.size);
    cuts.turn = cuts.count - 1 - tile_past(&cuts, cuts.size - 1 - cuts.offset);
    return cuts;
}

sk_tiling sk_tiling_draw(const sk_grid *grid, int32_t side, sk_random *random)
{
    sk_tiling tiling = {0};
    tiling.across = draw_cuts(grid->stride, side, random);
    tiling.down = draw_cuts(grid->rows, side, random);
    tiling.count = tiling.across.count * tiling.down.count;
    for (uint32_t colour = 0; colour < 4; colour++) {
        if (colour % 2 < tiling.across.count && colour / 2 < tiling.down.count) {
            tiling.colours[tiling.colour_count++] = colour;
        }
    }
    sk_random_shuffle(random, tiling.colours, tiling.colour_count);
    return tiling;
}

static int32_t margin_of(const sk_cuts *cuts)
{
    return cuts->count > 1 ? (int32_t)(cuts->size / cuts->count / 2) : INT32_MAX;
}

int32_t sk_tiling_margin(const sk_tiling *tiling)
{
    return (int32_t)sk_min(margin_of(&tiling->across), margin_of(&tiling->down));
}

static uint32_t wrapped(uint32_t value, uint32_t size)
{
    return value < size ? value : value - size;
}

sk_span sk_cuts_span(const sk_cuts *cuts, uint32_t index)
{
    uint32_t drawn = wrapped(index + cuts->count - cuts->turn, cuts->count);
    uint32_t first = cut_at(cuts, drawn);
    return (sk_span){wrapped(cuts->offset + first, cuts->size), cut_at(cuts, drawn + 1) - first};
}

static uint32_t tile_along(const sk_cuts *cuts, uint32_t place)
{
    uint32_t distance = wrapped(place + cuts->size - cuts->offset, cuts->size);
    return wrapped(tile_past(cuts, distance) + cuts->turn, cuts->count);
}

uint32_t sk_tile_of(const sk_tiling *tiling, uint32_t cell)
{
    uint32_t stride = tiling->across.size;
    return tile_along(&tiling->down, cell / stride) * tiling->across.count +
           tile_along(&tiling->across, cell % stride);
}

uint32_t sk_tile_in_turn(const sk_tiling *tiling, uint32_t turn)
{
    uint32_t alike = tiling->count / tiling->colour_count, columns = (tiling->across.count + 1) / 2;
    uint32_t colour = tiling->colours[turn / alike], place = turn % alike;
    return (place / columns * 2 + colour / 2) * tiling->across.count + place % columns * 2 +
           colour % 2;
}

uint32_t sk_tile_forerunners(const sk_tiling *tiling, uint32_t tile, uint32_t forerunners[8])
{
    uint32_t columns = tiling->across.count, rows = tiling->down.count;
    uint32_t x = tile % columns, y = tile / columns, own = x % 2 + y % 2 * 2;
    const uint32_t xs[] = {x, wrapped(x + 1, columns), wrapped(x + columns - 1, columns)};
    const uint32_t ys[] = {y, wrapped(y + 1, rows), wrapped(y + rows - 1, rows)};
    uint32_t count = 0;
    for (const uint32_t *colour = tiling->colours; *colour != own; colour++) {
        uint32_t beside = (*colour ^ own) % 2, above = (*colour ^ own) / 2;
        for (uint32_t j = above; j <= 2 * above; j++) {
            for (uint32_t i = beside; i <= 2 * beside; i++) {
                forerunners[count++] = ys[j] * columns + xs[i];
            }
        }
    }
    return count;
}
