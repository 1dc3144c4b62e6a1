#include "world/tile_turns.h"

#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "world/occupants.h"

static void free_tiles(sk_tile_turns *turns)
{
    for (uint32_t t = 0; t < turns->capacity; t++) {
        sk_buffer_free(&turns->tiles[t].born);
        sk_birth_log_free(&turns->tiles[t].log);
    }
    free(turns->tiles);
    turns->tiles = NULL;
    turns->capacity = 0;
}

void sk_tile_turns_free(sk_tile_turns *turns)
{
    free_tiles(turns);
    sk_workers_free(&turns->workers);
    sk_buffer_free(&turns->born);
    sk_buffer_free(&turns->sorted);
}

void sk_tile_turns_begin(sk_tile_turns *turns, sk_tiling tiling)
{
    if (tiling.count > turns->capacity) {
        free_tiles(turns);
        turns->tiles = sk_alloc_aligned(tiling.count, sizeof(sk_tile));
        memset(turns->tiles, 0, tiling.count * sizeof(sk_tile));
        turns->capacity = tiling.count;
    }
    turns->tiling = tiling;
    turns->born.size = 0;
    atomic_store_explicit(&turns->listed, 0, memory_order_relaxed);
}

void sk_tile_turns_scan(sk_tile_turns *turns, uint32_t tile, sk_ref *room)
{
    const sk_tiling *tiling = &turns->tiling;
    const sk_grid *grid = &turns->workers.island->grid;
    sk_span across = sk_cuts_span(&tiling->across, tile % tiling->across.count);
    sk_span down = sk_cuts_span(&tiling->down, tile / tiling->across.count);
    sk_simd simd = turns->workers.island->model->simd;
    sk_tile *own = &turns->tiles[tile];
    own->count = sk_occupants(grid, across, down, NULL, simd);
    if (own->count > 0) {
        own->order =
            room + atomic_fetch_add_explicit(&turns->listed, own->count + SK_OCCUPANTS_SLACK,
                                             memory_order_relaxed);
        sk_occupants(grid, across, down, own->order, simd);
    }
}

void sk_tile_turns_deal(sk_tile_turns *turns, const sk_ref *refs, uint32_t count)
{
    turns->sorted.size = 0;
    sk_ref *sorted = (sk_ref *)sk_buffer_extend(&turns->sorted, sizeof(sk_ref) * 2 * count);
    uint32_t *homes = sorted + count;
    for (uint32_t t = 0; t < turns->tiling.count; t++) {
        turns->tiles[t].count = 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        homes[i] = sk_tile_of(&turns->tiling, sk_ref_body(turns->workers.island, refs[i])->cell);
        turns->tiles[homes[i]].count++;
    }
    for (uint32_t t = 0; t < turns->tiling.count; t++) {
        turns->tiles[t].order = sorted += turns->tiles[t].count;
    }
    for (uint32_t i = 0; i < count; i++) {
        *--turns->tiles[homes[i]].order = refs[i];
    }
}

typedef struct {
    sk_tile_turns *turns;
    void (*take)(sk_island *island, sk_ref *order, uint32_t count);
    uint64_t key;
} stage;

/* No tile may wait on the others to learn whether there is room, so each has its own allowance. */
static void allow_births(sk_island *island, const sk_tiling *tiling, uint32_t index,
                         const sk_tile *tile)
{
    uint32_t species_count = island->model->species_count;
    uint32_t counts[SK_MOST_SPECIES] = {species_count == 1 ? tile->count : 0};
    for (uint32_t i = 0; species_count > 1 && i < tile->count; i++) {
        counts[sk_ref_species(tile->order[i])]++;
    }
    int64_t area = (int64_t)sk_cuts_span(&tiling->across, index % tiling->across.count).count *
                   sk_cuts_span(&tiling->down, index / tiling->across.count).count;
    for (uint32_t s = 0; s < species_count; s++) {
        sk_population *population = &island->populations[s];
        int64_t most = sk_min((int64_t)counts[s] * population->species->most_young, area);
        population->births_left = island->barren ? 0 : (uint32_t)most;
    }
}

static void await_forerunners(const sk_tile_turns *turns, uint32_t index, const sk_thread *thread)
{
    uint32_t forerunners[8];
    uint32_t count = thread ? sk_tile_forerunners(&turns->tiling, index, forerunners) : 0;
    for (uint32_t i = 0; i < count; i++) {
        const sk_tile *other = &turns->tiles[forerunners[i]];
        if (other->count > 0) {
            sk_thread_await(thread, &other->done, turns->stage);
        }
    }
}

/* Each tile gives out every so many ids, starting from its own number. */
static void take_tile(void *context, uint32_t turn, sk_thread *thread)
{
    const stage *now = context;
    sk_tile_turns *turns = now->turns;
    uint32_t index = sk_tile_in_turn(&turns->tiling, turn);
    sk_tile *tile = &turns->tiles[index];
    if (tile->count == 0) {
        return;
    }
    sk_island *island = sk_workers_enter(&turns->workers, thread);
    island->streams[SK_STREAM_CREATURES] = sk_random_part(now->key, index);
    island->serial = turns->workers.island->serial + index;
    island->serial_step = turns->tiling.count;
    island->born = &tile->born;
    island->log = tile->log;
    tile->log = (sk_birth_log){0}; /* it may move, and a fault would not hand it back */
    allow_births(island, &turns->tiling, index, tile);
    await_forerunners(turns, index, thread);
    now->take(island, tile->order, tile->count);
    tile->log = island->log;
    sk_thread_signal(&tile->done, turns->stage);
}

static void make_room(sk_tile_turns *turns, const uint32_t *counts)
{
    const sk_island *island = turns->workers.island;
    uint32_t births[SK_MOST_SPECIES], conceptions[SK_MOST_SPECIES];
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        const sk_species *species = island->populations[s].species;
        int64_t most = island->barren ? 0 : (int64_t)counts[s] * species->most_young;
        births[s] = (uint32_t)sk_min(most, island->grid.cell_count);
        conceptions[s] = species->conceives ? (uint32_t)most : 0;
    }
    sk_workers_expect(&turns->workers, births, conceptions);
}

static void empty_into(sk_buffer *whole, sk_buffer *part)
{
    if (part->size > 0) {
        sk_buffer_add(whole, part->data, part->size);
        part->size = 0;
    }
}

static void collect(sk_tile_turns *turns)
{
    sk_island *island = turns->workers.island;
    size_t most = 0;
    for (uint32_t t = 0; t < turns->tiling.count; t++) {
        sk_buffer *born = &turns->tiles[t].born;
        most = born->size > most ? born->size : most;
        empty_into(&turns->born, born);
    }
    island->serial += (int64_t)(most / sizeof(sk_ref)) * turns->tiling.count;
    for (uint32_t turn = 0; island->logs_descent && turn < turns->tiling.count; turn++) {
        sk_birth_log *log = &turns->tiles[sk_tile_in_turn(&turns->tiling, turn)].log;
        sk_birth_log_append(&island->log, log);
        sk_birth_log_clear(log);
    }
    sk_workers_count_slots(&turns->workers);
}

void sk_tile_turns_take(sk_tile_turns *turns, const uint32_t *counts,
                        void (*take)(sk_island *island, sk_ref *order, uint32_t count))
{
    sk_island *island = turns->workers.island;
    stage now = {turns, take, sk_random_bits(&island->streams[SK_STREAM_CREATURES])};
    uint32_t colours = turns->tiling.colour_count;
    make_room(turns, counts);
    turns->stage++;
    sk_threads_share(island->thread,
                     &(sk_job){take_tile, &now, turns->tiling.count / colours, colours});
    collect(turns);
}
