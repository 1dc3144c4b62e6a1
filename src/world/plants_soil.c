#include "world/plants_soil.h"

#include <math.h>
#include <stdlib.h>

#include "base/maths.h"
#include "world/terrain_relief.h"

typedef struct {
    uint32_t *cells;
    uint32_t *heights;
    uint32_t count;
} candidates;

/* Keeps the lowest, so that a larger share always contains a smaller one. */
static void keep_share(candidates *left, double share)
{
    uint32_t wanted = (uint32_t)sk_max(share > 0, (int64_t)(share * left->count + 0.5));
    uint8_t *chosen = sk_alloc(left->count, 1);
    sk_relief_choose_lowest(left->heights, left->count, wanted, chosen);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < left->count; i++) {
        left->cells[kept] = left->cells[i];
        kept += chosen[i];
    }
    left->count = kept;
    free(chosen);
}

static void keep_patches(candidates *left, const sk_grid *grid, uint32_t key, sk_plant_plot plot)
{
    sk_relief relief = {key, grid->width, grid->height, plot.patch_size};
    for (uint32_t i = 0; i < left->count; i++) {
        sk_point point = sk_cell_point(grid, left->cells[i]);
        left->heights[i] = sk_relief_height(&relief, point.x, point.y);
    }
    keep_share(left, plot.patch_cover);
}

static void keep_sites(candidates *left, uint32_t key, double share)
{
    for (uint32_t i = 0; i < left->count; i++) {
        left->heights[i] = sk_relief_noise(key, left->cells[i]);
    }
    keep_share(left, share);
}

/* Where the coast can move, plots lie over the sea floor too, so that they stay where they are. */
static candidates possible_land(const sk_grid *grid)
{
    size_t most = grid->elevation ? grid->cell_count : grid->land_count;
    candidates all = {sk_alloc(most, sizeof *all.cells), sk_alloc(most, sizeof *all.heights)};
    for (uint32_t i = 0; i < most; i++) {
        if (!grid->elevation) {
            all.cells[all.count++] = grid->land[i];
        } else if (grid->elevation[i] > SK_NO_ELEVATION && grid->elevation[i] < grid->rock_line) {
            all.cells[all.count++] = i;
        }
    }
    return all;
}

static void lay_out(sk_island *island, uint32_t type, sk_plant_plot plot)
{
    const sk_grid *grid = &island->grid;
    sk_plants *plants = &island->plants;
    candidates left = possible_land(grid);
    if (plot.patch_cover < 1) {
        keep_patches(&left, grid, sk_relief_noise(plants->key, 2 * type), plot);
    }
    if (plot.site_share < 1) {
        keep_sites(&left, sk_relief_noise(plants->key, 2 * type + 1), plot.site_share);
    }
    if (!plants->soil) {
        plants->soil = sk_alloc(grid->cell_count, sizeof *plants->soil);
        plants->plotted = grid->elevation ? sk_alloc(grid->cell_count, sizeof *plants->soil) : NULL;
    }
    uint16_t *bits = plants->plotted ? plants->plotted : plants->soil;
    for (uint32_t cell = 0; cell < grid->cell_count; cell++) {
        bits[cell] &= (uint16_t) ~(1U << type);
    }
    for (uint32_t i = 0; i < left.count; i++) {
        bits[left.cells[i]] |= (uint16_t)(1U << type);
    }
    plants->plots[type] = plot;
    plants->belts[type] = (sk_plant_belt){NAN, NAN}; /* unlike any, so it is cut again */
    free(left.cells);
    free(left.heights);
}

/* A belt keeps its height above the sea, and so moves with it. */
static void cut_belt(sk_island *island, uint32_t type)
{
    const sk_grid *grid = &island->grid;
    sk_plants *plants = &island->plants;
    const sk_plant_type *plant = &island->world.plant_types[type];
    sk_plant_belt belt = {
        plant->lowest > 0 ? (float)(grid->shore + plant->lowest) : -INFINITY,
        plant->highest < SK_GREATEST_HEIGHT ? (float)(grid->shore + plant->highest) : INFINITY};
    if (belt.low == plants->belts[type].low && belt.high == plants->belts[type].high) {
        return;
    }
    plants->belts[type] = belt;
    const float *elevation = grid->elevation;
    const uint16_t *plotted = plants->plotted;
    uint16_t *soil = plants->soil;
    uint16_t bit = (uint16_t)(1U << type);
    for (size_t cell = 0, count = grid->cell_count; cell < count; cell++) {
        int within = (elevation[cell] >= belt.low) & (elevation[cell] <= belt.high);
        soil[cell] = (uint16_t)((soil[cell] & ~bit) | (plotted[cell] & bit & -within));
    }
}

void sk_soil_update(sk_island *island)
{
    sk_plants *plants = &island->plants;
    plants->confined = 0;
    for (uint32_t type = 0; type < island->model->plant_count; type++) {
        const sk_plant_type *plant = &island->world.plant_types[type];
        bool has_sites = plant->growth == SK_RESPAWN;
        bool has_belt = island->grid.elevation && sk_plant_minds_height(plant);
        if (!sk_plant_is_native(plant) || (plant->patch_cover == 1 && !has_sites && !has_belt)) {
            continue;
        }
        plants->confined |= 1U << type;
        sk_plant_plot plot = {plant->patch_cover, has_sites ? plant->density : 1,
                              plant->patch_size};
        const sk_plant_plot *laid = &plants->plots[type];
        if (plot.patch_cover != laid->patch_cover || plot.site_share != laid->site_share ||
            plot.patch_size != laid->patch_size) {
            lay_out(island, type, plot);
        }
        if (island->grid.elevation) {
            cut_belt(island, type);
        }
    }
}
