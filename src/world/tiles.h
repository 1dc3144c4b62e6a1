/* Cutting a large island into tiles, so that creatures far apart can act at once.
 *
 * Tiles have four colours, like a chequerboard in each direction. Each is at least twice as wide
 * as a turn can reach, so only neighbours can affect each other, and no two neighbours share a
 * colour. The cuts and the order of the colours are drawn afresh each tick. */
#ifndef SK_WORLD_TILES_H
#define SK_WORLD_TILES_H

#include "base/random.h"
#include "world/grid.h"

/* The cuts along one side of the torus. */
typedef struct {
    uint32_t size;   /* cells */
    uint32_t count;  /* tiles: 1, or even */
    uint32_t offset; /* the cell of one cut */
    uint32_t turn;   /* the number of the tile that starts there; tile 0 starts nearest to cell 0 */
} sk_cuts;

/* Tiles are numbered row by row. */
typedef struct {
    sk_cuts across, down;
    uint32_t count;
    uint32_t colour_count;
    uint32_t
        colours[4]; /* in the order in which they act: 1 for odd columns, plus 2 for odd rows */
} sk_tiling;

/* Whether an island of this size is cut at all, under `world.tile`. */
static inline bool sk_tiles_apply(int32_t width, int32_t height, int32_t tile)
{
    return tile > 0 && (width > 2 * tile || height > 2 * tile);
}

/* A creature may have been pushed this far out of its tile before its turn. */
enum { SK_TILE_PUSH = 1 };

/* The least side of a tile, where a turn can reach so far. */
int32_t sk_tile_side(int32_t tile, int64_t reach);

/* About how many threads tiles of this side can keep busy on an island with so many land cells.
 * `thinks` is whether its creatures think in a stage of their own. */
uint32_t sk_tiles_breadth(int32_t width, int32_t height, int32_t side, double land, bool thinks);

/* Draws tiles that are at least `side` cells each way, or else as large as the island. */
sk_tiling sk_tiling_draw(const sk_grid *grid, int32_t side, sk_random *random);

/* How far past its tile a turn may reach; INT32_MAX if there is only one. */
int32_t sk_tiling_margin(const sk_tiling *tiling);

/* `count` cells from `first`, which may run over the seam. */
typedef struct {
    uint32_t first, count;
} sk_span;

sk_span sk_cuts_span(const sk_cuts *cuts, uint32_t index);

uint32_t sk_tile_of(const sk_tiling *tiling, uint32_t cell);

/* The tile whose turn this is, counting through the colours in their order. */
uint32_t sk_tile_in_turn(const sk_tiling *tiling, uint32_t turn);

/* Lists the neighbours whose colour acts before its own, and returns how many. Some may repeat. */
uint32_t sk_tile_forerunners(const sk_tiling *tiling, uint32_t tile, uint32_t forerunners[8]);

#endif
