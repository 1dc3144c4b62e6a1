#include "world/terrain.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "base/random.h"
#include "world/coast.h"
#include "world/terrain_relief.h"

/* Where edges end in sea, the ground sinks toward them, so that water makes a coast first. */
static uint32_t elevation(const sk_relief *relief, bool wraps, int32_t x, int32_t y)
{
    uint32_t height = sk_relief_height(relief, x, y);
    if (wraps) {
        return height;
    }
    double across = (2.0 * x + 1) / relief->width - 1;
    double down = (2.0 * y + 1) / relief->height - 1;
    double inland = 1 - (across * across + down * down) / 2;
    return (uint32_t)(0.5 * height + 0.5 * inland * UINT32_MAX);
}

/* Scales the relief so that the highest water is at 0 and the highest cell at the peak. The sea
 * then decides the ground. */
static void elevate(sk_map *map, const uint32_t *heights, double peak)
{
    uint32_t cells = (uint32_t)(map->width * map->height);
    double lowest = INFINITY, shore = -INFINITY, top = 0;
    for (uint32_t cell = 0; cell < cells; cell++) {
        lowest = fmin(lowest, heights[cell]);
        top = fmax(top, heights[cell]);
        shore = map->ground[cell] == SK_WATER ? fmax(shore, heights[cell]) : shore;
    }
    shore = fmax(shore, lowest - 1);
    map->elevation = sk_alloc(cells, sizeof *map->elevation);
    map->rock_line = SK_NO_ROCK_LINE;
    for (uint32_t cell = 0; cell < cells; cell++) {
        double share = (heights[cell] - shore) / fmax(1, top - shore);
        float height = map->elevation[cell] = (float)fmax(peak * share, -SK_GREATEST_HEIGHT);
        map->rock_line =
            map->ground[cell] == SK_ROCK ? fminf(map->rock_line, height) : map->rock_line;
        map->ground[cell] = 0;
    }
}

static void generate(sk_map *map, const sk_world *world, uint32_t key)
{
    sk_relief relief = {key, map->width, map->height, world->terrain.feature_size};
    uint32_t cells = (uint32_t)(map->width * map->height);
    uint32_t *heights = sk_alloc(cells, sizeof *heights);
    for (int32_t y = 0; y < map->height; y++) {
        for (int32_t x = 0; x < map->width; x++) {
            heights[y * map->width + x] = elevation(&relief, world->edges == SK_EDGES_WRAP, x, y);
        }
    }
    uint8_t *soft = sk_alloc(cells, 1);
    sk_relief_choose_lowest(heights, cells, (uint32_t)(world->terrain.water * cells), map->ground);
    sk_relief_choose_lowest(heights, cells, cells - (uint32_t)(world->terrain.rock * cells), soft);
    for (uint32_t cell = 0; cell < cells; cell++) {
        map->ground[cell] = (map->ground[cell] ? SK_WATER : 0) | (soft[cell] ? 0 : SK_ROCK);
    }
    if (world->terrain.peak > 0) {
        elevate(map, heights, world->terrain.peak);
    }
    free(soft);
    free(heights);
}

sk_map sk_terrain_make(const sk_map *drawn, const sk_world *world, uint64_t seed, uint32_t island)
{
    if (drawn) {
        size_t cells = (size_t)drawn->width * (size_t)drawn->height;
        sk_map map = *drawn;
        map.ground = sk_copy(drawn->ground, cells);
        map.elevation = map.elevation ? sk_copy(map.elevation, cells * sizeof(float)) : NULL;
        return map;
    }
    size_t cells = (size_t)world->width * (size_t)world->height;
    sk_map map = {world->width, world->height, sk_alloc(cells, 1)};
    if (world->terrain.water > 0 || world->terrain.rock > 0 || world->terrain.peak > 0) {
        sk_random random = sk_random_keyed(seed, island, 0, "terrain");
        generate(&map, world, (uint32_t)sk_random_bits(&random));
    }
    return map;
}

bool sk_terrain_has_elevation(const sk_map *drawn, const sk_world *world)
{
    return drawn ? drawn->elevation != NULL : world->terrain.peak > 0;
}

static uint32_t count_above(const sk_map *map, float shore)
{
    uint32_t land = 0;
    for (int32_t cell = 0; cell < map->width * map->height; cell++) {
        land += map->elevation[cell] > shore;
    }
    return land;
}

/* Water is the lowest ground and rock the highest, so they overlap only when no land is left.
 * Generated relief under a higher sea is taken for a cone. */
uint32_t sk_terrain_land(const sk_map *drawn, const sk_world *world)
{
    if (drawn) {
        return drawn->elevation ? count_above(drawn, sk_shore_of(world)) : drawn->land;
    }
    uint32_t cells = (uint32_t)(world->width * world->height);
    uint32_t taken =
        (uint32_t)(world->terrain.water * cells) + (uint32_t)(world->terrain.rock * cells);
    double peak = world->terrain.peak;
    double dry = peak > 0 ? sk_clamp(1 - sk_shore_of(world) / peak, 0, 1) : 1;
    return taken < cells ? (uint32_t)ceil((cells - taken) * dry * dry) : 0;
}

bool sk_terrain_has_water(const sk_grid *grid)
{
    if (grid->land_count == (uint32_t)(grid->width * grid->height)) {
        return false;
    }
    for (size_t y = 0; y < (size_t)grid->height; y++) {
        if (memchr(grid->content + y * (size_t)grid->stride, SK_WATER, (size_t)grid->width)) {
            return true;
        }
    }
    return false;
}
