/* A stage in which creatures change the island, a tile at a time: acting, or breeding. */
#ifndef SK_WORLD_TILE_TURNS_H
#define SK_WORLD_TILE_TURNS_H

#include "world/tiles.h"
#include "world/worker.h"

typedef struct {
    _Alignas(SK_CACHE_LINE) sk_ref *order; /* those whose turn is here */
    uint32_t count;
    atomic_uint done; /* the number of the last stage that it finished */
    sk_buffer born;   /* of sk_ref */
    sk_birth_log log;
} sk_tile;

typedef struct {
    sk_workers workers;
    sk_tiling tiling;
    sk_tile *tiles;
    uint32_t capacity;
    unsigned stage;
    sk_buffer born; /* of sk_ref: this tick's newborns, tile by tile */
    sk_buffer sorted;
    _Alignas(SK_CACHE_LINE) atomic_uint listed;
} sk_tile_turns;

void sk_tile_turns_free(sk_tile_turns *turns);

/* Starts a tick with these tiles. */
void sk_tile_turns_begin(sk_tile_turns *turns, sk_tiling tiling);

/* Gives a tile those who stand on it. All tiles may do so at once, into the same `room`, which has
 * an entry for each creature and SK_OCCUPANTS_SLACK for each tile. */
void sk_tile_turns_scan(sk_tile_turns *turns, uint32_t tile, sk_ref *room);

/* Gives each of these to the tile on which it stands, in place of those it had. */
void sk_tile_turns_deal(sk_tile_turns *turns, const sk_ref *refs, uint32_t count);

/* Has each tile take its turns, as soon as its neighbours of earlier colours have. `counts` says
 * how many of each species there are in all. */
void sk_tile_turns_take(sk_tile_turns *turns, const uint32_t *counts,
                        void (*take)(sk_island *island, sk_ref *order, uint32_t count));

#endif
