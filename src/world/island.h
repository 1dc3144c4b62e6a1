/* One island, and its share of a tick. Its future depends on nothing outside it but who lands. */
#ifndef SK_WORLD_ISLAND_H
#define SK_WORLD_ISLAND_H

#include "world/birth_log.h"
#include "world/grid.h"
#include "world/model.h"
#include "world/population.h"
#include "world/terrain.h"

typedef enum {
    SK_STREAM_FOUNDING,
    SK_STREAM_PLANTS,
    SK_STREAM_CREATURES,
    SK_STREAM_MIGRATION,
    SK_STREAM_EVENTS,
    SK_STREAMS
} sk_stream;

enum { SK_NO_HABITAT = -1 };

typedef struct sk_tiled_room sk_tiled_room;
typedef struct sk_diary sk_diary;
typedef struct sk_genome_log sk_genome_log;

struct sk_island {
    const sk_model *model;
    uint32_t index;
    int64_t tick;
    int32_t habitat;
    sk_world world; /* as it is here and now, with the habitat and events applied */
    sk_weather weather;
    sk_grid grid;
    sk_plants plants;
    sk_population *populations; /* for each species */
    sk_random streams[SK_STREAMS];
    int64_t serial; /* all ids that it has given out came from lower ones */
    void *scratch;  /* reached only through sk_island_scratch */
    size_t scratch_size;
    sk_buffer view; /* room for sk_island_view */
    bool barren;    /* nobody is fertile, conceives or is born here, as in an assay */
    bool logs_descent, logs_breakpoints;
    sk_birth_log log;          /* for whoever set logs_descent to empty */
    sk_diary *diary;           /* NULL unless a creature is followed; not its own */
    sk_genome_log *genome_log; /* likewise, unless genomes are being recovered */

    /* None of the rest outlasts a tick. */
    struct sk_thread *thread; /* that steps it, if others may help; set by its driver */
    bool tiled;
    int32_t reach; /* how far a turn may reach; INT32_MAX unless it is tiled */
    sk_tiled_room *tiled_room;

    /* In a thread's copy (see world/worker.h). */
    struct sk_workers *workers;
    int64_t serial_step;
    sk_buffer *born;  /* of sk_ref: the newborns of the tile in hand */
    sk_buffer *seeds; /* that have fallen, for sk_plants_sow */
};

/* Makes an island with no grid, ready for sk_island_found or for reading. It must not move. */
void sk_island_init(sk_island *island, const sk_model *model, uint32_t index, int32_t habitat);
void sk_island_free(sk_island *island);

/* Gives it terrain (from `drawn`, if not NULL) and plants, as at tick 0. */
void sk_island_found(sk_island *island, const sk_map *drawn);

/* Restarts the random streams from a seed and the island's tick. */
void sk_island_key_streams(sk_island *island, uint64_t seed);

/* Runs climate, plants and creatures for island->tick, which the caller has just advanced. */
void sk_island_live(sk_island *island);

/* Scratch memory for `count` items of `size` bytes, valid until the next call. The stages of a tick
 * take turns with one block, so that a creature costs only what the largest of them needs. Of the
 * kinds, only one with no place may take it, in `think`. */
void *sk_island_scratch(sk_island *island, size_t count, size_t size);

/* Returns the free land cells, in order, for sk_island_draw_cell. They are in the island's
 * scratch memory. */
uint32_t *sk_island_free_cells(sk_island *island, uint32_t *count);

/* Takes one at random from such a list; SK_NO_CELL when none is left. */
uint32_t sk_island_draw_cell(uint32_t *cells, uint32_t *count, sk_random *random);

int64_t sk_island_population(const sk_island *island);

/* Checks every invariant that holds between ticks. */
sk_status sk_island_verify(const sk_island *island, sk_error *error);

static inline sk_random *sk_creature_stream(const sk_population *population)
{
    return &population->island->streams[SK_STREAM_CREATURES];
}

static inline sk_population *sk_ref_population(const sk_island *island, sk_ref ref)
{
    return &island->populations[sk_ref_species(ref)];
}

static inline sk_body *sk_ref_body(const sk_island *island, sk_ref ref)
{
    return sk_body_at(sk_ref_population(island, ref), sk_ref_slot(ref));
}

/* Records what has just happened on a cell, and the species behind it. */
static inline void sk_stimulate(sk_island *island, uint32_t cell, sk_stimulus what,
                                uint32_t species)
{
    island->grid.stimulus[cell] = (uint8_t)what;
    island->grid.stimulus_species[cell] = (uint8_t)species;
    island->grid.stimulus_tick[cell] = (uint32_t)island->tick;
}

#endif
