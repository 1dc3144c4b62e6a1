#include "world/terrain.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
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
    free(soft);
    free(heights);
}

sk_map sk_terrain_make(const sk_map *drawn, const sk_world *world, uint64_t seed, uint32_t island)
{
    if (drawn) {
        size_t cells = (size_t)drawn->width * (size_t)drawn->height;
        return (sk_map){drawn->width, drawn->height, sk_copy(drawn->ground, cells)};
    }
    size_t cells = (size_t)world->width * (size_t)world->height;
    sk_map map = {world->width, world->height, sk_alloc(cells, 1)};
    if (world->terrain.water > 0 || world->terrain.rock > 0) {
        sk_random random = sk_random_keyed(seed, island, 0, "terrain");
        generate(&map, world, (uint32_t)sk_random_bits(&random));
    }
    return map;
}

/* Water is the lowest ground and rock the highest, so they overlap only when no land is left. */
uint32_t sk_terrain_land(const sk_map *drawn, const sk_world *world)
{
    uint32_t cells = (uint32_t)(world->width * world->height);
    uint32_t taken =
        (uint32_t)(world->terrain.water * cells) + (uint32_t)(world->terrain.rock * cells);
    return drawn ? drawn->land : (taken < cells ? cells - taken : 0);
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
