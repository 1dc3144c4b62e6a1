/* One tick of an island that is cut into tiles, on as many threads as are free. The result depends
 * on `world.tile`, and never on the threads. */
#ifndef SK_WORLD_TILED_TICK_H
#define SK_WORLD_TILED_TICK_H

#include "world/island.h"

bool sk_island_is_tiled(const sk_island *island);

/* Its plants, and the creatures that stand on it. */
void sk_tiled_tick(sk_island *island);

/* Safe on NULL. */
void sk_tiled_room_free(sk_tiled_room *room);

#endif
