/* Where each type of plant may grow: its patches or, if it respawns, its sites, within its belt of
 * heights. For plants.c. */
#ifndef SK_WORLD_PLANTS_SOIL_H
#define SK_WORLD_PLANTS_SOIL_H

#include "world/island.h"

/* Brings island->plants.soil up to date with the island's settings. The result depends on those
 * and on the island's key and ground alone, so it is never stored. */
void sk_soil_update(sk_island *island);

static inline bool sk_soil_suits(const sk_plants *plants, uint32_t cell, int type)
{
    return !(plants->confined >> type & 1) || (plants->soil[cell] >> type & 1);
}

#endif
