/* Where an island's land, water and rock come from. */
#ifndef SK_WORLD_TERRAIN_H
#define SK_WORLD_TERRAIN_H

#include "base/memory.h"
#include "world/grid.h"
#include "world/habitat.h"

typedef struct sk_map {
    int32_t width, height;
    uint8_t *ground; /* row by row, each 0, SK_WATER or SK_ROCK; release with free() */
    uint32_t land;   /* cells of it; only sk_map_parse counts them */
} sk_map;

/* Reads decoded text of . land, ~ water and # rock. Errors carry their line. */
sk_status sk_map_parse(sk_map *map, const char *text, sk_error *error);

uint32_t sk_map_land(const sk_map *map);

/* The terrain of one island: a copy of `drawn` if there is one, or else what `world` asks for. */
sk_map sk_terrain_make(const sk_map *drawn, const sk_world *world, uint64_t seed, uint32_t island);

/* How many land cells that terrain has, without making it. */
uint32_t sk_terrain_land(const sk_map *drawn, const sk_world *world);

/* Whether any cell is water. The sea past the edges does not count. */
bool sk_terrain_has_water(const sk_grid *grid);

#endif
