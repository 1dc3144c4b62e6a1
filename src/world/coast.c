#include "world/coast.h"

#include <math.h>
#include <stdlib.h>

#include "world/energy.h"

void sk_coast_found(sk_island *island, const sk_map *map)
{
    if (map->elevation) {
        sk_grid_elevate(&island->grid, map, sk_shore_of(&island->world));
    }
}

/* What one move of the sea has done. Both hold uint32_t, in the order of the cells. */
typedef struct {
    sk_buffer emerged; /* new land */
    sk_buffer flooded; /* the refs of those whose cells are now water */
} tide;

/* Either way the cell is left bare, and a site that respawns starts its wait. */
static void turn_cell(sk_island *island, uint32_t cell, tide *turned)
{
    sk_grid *grid = &island->grid;
    if (grid->content[cell] & SK_CREATURE) {
        sk_buffer_add(&turned->flooded, &grid->occupant[cell], sizeof(sk_ref));
    }
    grid->content[cell] = sk_grid_ground(grid, cell);
    grid->mark[cell] = 0;
    sk_plant_remove(island, cell);
    if (grid->content[cell] == 0) {
        sk_buffer_add(&turned->emerged, &cell, sizeof cell);
    }
}

/* Few cells lie between two levels of the sea, so blocks are first tested by a loop that compilers
 * can vectorise. */
static void turn_cells_between(sk_island *island, float low, float high, tide *turned)
{
    const sk_grid *grid = &island->grid;
    for (uint32_t first = 0; first < grid->cell_count; first += SK_ELEVATION_BLOCK) {
        const float *block = grid->elevation + first;
        int between = 0;
        for (int i = 0; i < SK_ELEVATION_BLOCK; i++) {
            between += (block[i] > low) & (block[i] <= high);
        }
        for (uint32_t i = 0; between > 0; i++) {
            if (block[i] > low && block[i] <= high) {
                turn_cell(island, first + i, turned);
                between--;
            }
        }
    }
}

static void drop_flooded_land(sk_grid *grid)
{
    uint32_t *land = grid->land;
    uint32_t kept = 0;
    for (uint32_t i = 0, count = grid->land_count; i < count; i++) {
        uint32_t cell = land[kept] = land[i];
        kept += !(grid->content[cell] & SK_WATER);
    }
    grid->land_count = kept;
}

/* Merges from the end, since the list has room for every cell. */
static void add_land(sk_grid *grid, const uint32_t *cells, uint32_t count)
{
    uint32_t *land = grid->land;
    uint32_t old = grid->land_count;
    grid->land_count += count;
    for (; count > 0; count--) {
        for (; old > 0 && land[old - 1] > cells[count - 1]; old--) {
            land[old + count - 1] = land[old - 1];
        }
        land[old + count - 1] = cells[count - 1];
    }
}

/* The highest free land at exactly this many steps, or SK_NO_CELL. Ties are drawn. */
static uint32_t highest_at(const sk_grid *grid, sk_point from, int32_t steps, sk_random *random)
{
    uint32_t best = SK_NO_CELL;
    uint32_t ties = 0;
    for (int32_t y = -steps; y <= steps; y++) {
        for (int32_t x = -steps; x <= steps; x += abs(y) == steps ? 1 : 2 * steps) {
            uint32_t cell = sk_cell_at(grid, from.x + x, from.y + y);
            if (cell == SK_NO_CELL || !sk_cell_is_free(grid, cell)) {
                continue;
            }
            if (best == SK_NO_CELL || grid->elevation[cell] > grid->elevation[best]) {
                best = cell;
                ties = 1;
            } else if (grid->elevation[cell] == grid->elevation[best] &&
                       sk_random_below(random, ++ties) == 0) {
                best = cell;
            }
        }
    }
    return best;
}

static void escape_or_drown(sk_island *island, sk_ref ref, sk_random *random)
{
    const sk_grid *grid = &island->grid;
    sk_point from = sk_cell_point(grid, sk_ref_body(island, ref)->cell);
    int32_t reach = grid->land_count > 0 ? island->world.escape : 0;
    for (int32_t steps = 1; steps <= reach; steps++) {
        uint32_t refuge = highest_at(grid, from, steps, random);
        if (refuge != SK_NO_CELL) {
            sk_population_place(sk_ref_population(island, ref), sk_ref_slot(ref), refuge);
            return;
        }
    }
    sk_kill(sk_ref_population(island, ref), sk_ref_slot(ref), SK_DROWNING);
}

/* They compete for room, so they go in a drawn order. Those that have no cell drown only with the
 * last of the land. */
static void flee(sk_island *island, sk_ref *flooded, uint32_t count)
{
    sk_random *random = &island->streams[SK_STREAM_EVENTS];
    sk_random_shuffle(random, flooded, count);
    for (uint32_t i = 0; i < count; i++) {
        escape_or_drown(island, flooded[i], random);
    }
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        sk_population *population = &island->populations[s];
        uint32_t doomed = island->grid.land_count == 0 ? population->living.count : 0;
        for (uint32_t slot = 0; slot < doomed; slot++) {
            sk_kill(population, slot, SK_DROWNING);
        }
        sk_population_compact(population);
    }
}

void sk_coast_move(sk_island *island)
{
    sk_grid *grid = &island->grid;
    float before = grid->shore;
    grid->shore = sk_shore_of(&island->world);
    tide turned = {{0}};
    turn_cells_between(island, fminf(before, grid->shore), fmaxf(before, grid->shore), &turned);
    if (grid->shore > before) {
        drop_flooded_land(grid);
        flee(island, (sk_ref *)turned.flooded.data,
             (uint32_t)(turned.flooded.size / sizeof(sk_ref)));
    } else {
        add_land(grid, (const uint32_t *)turned.emerged.data,
                 (uint32_t)(turned.emerged.size / sizeof(uint32_t)));
    }
    sk_buffer_free(&turned.emerged);
    sk_buffer_free(&turned.flooded);
}
