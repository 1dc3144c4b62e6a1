/* Where an island's land, water and rock come from. */
#ifndef SK_WORLD_TERRAIN_H
#define SK_WORLD_TERRAIN_H

#include "base/memory.h"
#include "formats/map.h"
#include "world/grid.h"
#include "world/habitat.h"

/* The terrain of one island: a copy of `drawn` if there is one, or else what `world` asks for. */
sk_map sk_terrain_make(const sk_map *drawn, const sk_world *world, uint64_t seed, uint32_t island);

bool sk_terrain_has_elevation(const sk_map *drawn, const sk_world *world);

/* How many land cells that terrain has, without making it. For generated elevations it is only an
 * estimate, unless the sea is at 0. */
uint32_t sk_terrain_land(const sk_map *drawn, const sk_world *world);

/* Whether any cell is water. The sea past the edges does not count. */
bool sk_terrain_has_water(const sk_grid *grid);

#endif
