/* An island's cells, and how to get from one to the next.
 *
 * The grid is always a torus, so a step needs no bounds check. Where edges end in sea, one more
 * row and column, of water, lie across the seam. */
#ifndef SK_WORLD_GRID_H
#define SK_WORLD_GRID_H

#include "formats/codec.h"
#include "formats/map.h"

_Static_assert(SK_WATER == (int)SK_MAP_WATER && SK_ROCK == (int)SK_MAP_ROCK, "ground is content");

enum { SK_ELEVATION_BLOCK = 32 };

typedef enum {
    SK_STIMULUS_NONE,
    SK_STIMULUS_SPOOR,
    SK_STIMULUS_MEAL,
    SK_STIMULUS_WOUND,
    SK_STIMULUS_DEATH,
    SK_STIMULUS_ALARM,
    SK_STIMULUS_COUNT
} sk_stimulus;

struct sk_grid {
    int32_t width, height; /* as users see it */
    int32_t stride, rows;  /* with the seam */
    bool wraps;
    uint32_t cell_count;
    uint8_t *content;   /* readable for 16 bytes past the last cell */
    uint8_t *edge;      /* the cell's row of `steps` */
    uint32_t *occupant; /* an sk_ref, where content has SK_CREATURE */
    uint8_t *mark;
    uint8_t *stimulus; /* the latest thing that happened here, the species behind it, and when */
    uint8_t *stimulus_species;
    uint32_t *stimulus_tick;
    uint32_t *land; /* the land cells, in order */
    uint32_t land_count;
    float *elevation;                  /* NULL if the coast cannot move; padded to whole blocks */
    float shore;                       /* cells at this elevation or below are water */
    float rock_line;                   /* the others are rock from this one up */
    uint32_t steps[16][SK_DIRECTIONS]; /* what to add to a cell, modulo 2^32 */
};

/* `ground` holds width x height bytes, row by row, each 0, SK_WATER or SK_ROCK. */
void sk_grid_init(sk_grid *grid, int32_t width, int32_t height, bool wraps, const uint8_t *ground);
void sk_grid_free(sk_grid *grid);

/* Gives a bare grid the elevations of a map of its size, and the coast that they have at `shore`.
 */
void sk_grid_elevate(sk_grid *grid, const sk_map *map, float shore);

/* The map of a grid as it is now, without its plants. Release it with sk_map_free. */
sk_map sk_grid_map(const sk_grid *grid);

/* What its elevation makes of a cell: 0, SK_WATER or SK_ROCK. */
static inline uint8_t sk_grid_ground(const sk_grid *grid, uint32_t cell)
{
    float elevation = grid->elevation[cell];
    return elevation <= grid->shore ? SK_WATER : (elevation >= grid->rock_line ? SK_ROCK : 0);
}

/* Where one of `parts` slices of `land` starts, or for `parts`, where the last ends. A cell keeps
 * to its slice however the coast moves. */
uint32_t sk_land_slice(const sk_grid *grid, uint64_t part, uint64_t parts);

/* Everything but the creatures. Reading replaces the grid, which may be {0}. */
void sk_grid_visit(sk_grid *grid, sk_codec *codec, uint32_t plant_count, uint32_t species_count);

/* The bytes that a grid of this many cells takes. */
double sk_grid_memory(double cells, bool has_elevation);

static inline uint32_t sk_neighbour(const sk_grid *grid, uint32_t cell, unsigned direction)
{
    return cell + grid->steps[grid->edge[cell]][direction % SK_DIRECTIONS];
}

/* Land with no creature on it. Plants are not in the way. */
static inline bool sk_cell_is_free(const sk_grid *grid, uint32_t cell)
{
    return !(grid->content[cell] & SK_BLOCKED);
}

/* The type of the plant here, or -1. */
static inline int sk_cell_plant(const sk_grid *grid, uint32_t cell)
{
    return (grid->content[cell] & SK_PLANT) - 1;
}

static inline sk_point sk_cell_point(const sk_grid *grid, uint32_t cell)
{
    uint32_t stride = (uint32_t)grid->stride;
    return (sk_point){(int32_t)(cell % stride), (int32_t)(cell / stride)};
}

/* The cell at any (x, y): wrapped, or SK_NO_CELL past an edge that ends in sea. */
uint32_t sk_cell_at(const sk_grid *grid, int32_t x, int32_t y);

/* The shortest way from one cell to another. */
sk_point sk_cell_offset(const sk_grid *grid, uint32_t from, uint32_t to);

/* In steps, ignoring what is in the way. */
int32_t sk_cell_distance(const sk_grid *grid, uint32_t from, uint32_t to);

/* The direction nearest to an offset; north for none. */
unsigned sk_direction_of(sk_point offset);

#endif
