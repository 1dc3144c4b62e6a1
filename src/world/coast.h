/* The coast of an island that has elevations, and what height does to it. */
#ifndef SK_WORLD_COAST_H
#define SK_WORLD_COAST_H

#include "world/island.h"

/* The elevation on the island's own grid at which the sea stands. Elevations are floats, so this is
 * one too, and a cell that a file gives as 0.1 is no higher than a sea at 0.1. */
static inline float sk_shore_of(const sk_world *world)
{
    return (float)(world->sea_level - world->uplift);
}

/* Gives a new grid the map's elevations, if it has any, and the coast of the island's world. */
void sk_coast_found(sk_island *island, const sk_map *map);

static inline bool sk_coast_is_behind(const sk_island *island)
{
    return island->grid.elevation && island->grid.shore != sk_shore_of(&island->world);
}

/* Between ticks, moves the coast to where the sea now is. Plants that it floods are lost, and
 * creatures escape or drown. */
void sk_coast_move(sk_island *island);

static inline void sk_coast_follow(sk_island *island)
{
    if (sk_coast_is_behind(island)) {
        sk_coast_move(island);
    }
}

/* Whether the temperature differs from cell to cell. */
static inline bool sk_has_lapse(const sk_island *island)
{
    return island->grid.elevation && island->world.climate.lapse_rate != 0;
}

static inline double sk_temperature_at(const sk_island *island, uint32_t cell)
{
    if (!sk_has_lapse(island) || cell == SK_NO_CELL) {
        return island->weather.temperature;
    }
    double height = (double)island->grid.elevation[cell] - island->grid.shore;
    return island->weather.temperature - island->world.climate.lapse_rate * height / 1000;
}

#endif
