#include "world/tiled_tick.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "world/cues.h"
#include "world/group_draw.h"
#include "world/helpers.h"
#include "world/occupants.h"
#include "world/refill.h"
#include "world/tile_turns.h"
#include "world/turns.h"

/* Each run of thinkers and each band has its own stream, so these are part of every trajectory. */
enum { THINKERS_A_RUN = 128, ROWS_A_BAND = 16, MOST_BANDS = 64 };

enum { AGED_A_RUN = 512 };

/* A share of the land and of the slots, for the tick's first stage. */
typedef struct {
    _Alignas(SK_CACHE_LINE) sk_buffer seeds;
    float speeds[SK_MOST_SPECIES], sights[SK_MOST_SPECIES]; /* the greatest */
} band;

/* Slots cut into runs, and the runs numbered through the species. */
typedef struct {
    uint32_t length;
    uint32_t firsts[SK_MOST_SPECIES + 1];
} runs;

struct sk_tiled_room {
    sk_tile_turns turns;
    band *bands;
    uint32_t band_count;
    sk_chores chores;
    uint32_t acting[SK_MOST_SPECIES];      /* 0 for a species with no place */
    uint32_t offsets[SK_MOST_SPECIES + 1]; /* of each species' part of `list` */
    uint32_t *list;                        /* in the island's scratch */
    runs runs;
    uint64_t key;
    sk_buffer aged; /* of sk_aged, for each run */
    sk_buffer parents, gaps, newborns;
};

void sk_tiled_room_free(sk_tiled_room *room)
{
    if (!room) {
        return;
    }
    sk_tile_turns_free(&room->turns);
    for (uint32_t i = 0; i < room->band_count; i++) {
        sk_buffer_free(&room->bands[i].seeds);
    }
    free(room->bands);
    sk_buffer_free(&room->aged);
    sk_buffer_free(&room->parents);
    sk_buffer_free(&room->gaps);
    sk_buffer_free(&room->newborns);
    free(room);
}

static void open_room(sk_island *island)
{
    sk_tiled_room *room = island->tiled_room = sk_alloc_aligned(1, sizeof *room);
    memset(room, 0, sizeof *room);
    uint32_t bands = (uint32_t)sk_min(MOST_BANDS, island->grid.height / ROWS_A_BAND + 1);
    room->bands = memset(sk_alloc_aligned(bands, sizeof(band)), 0, bands * sizeof(band));
    room->band_count = bands;
}

bool sk_island_is_tiled(const sk_island *island)
{
    if (!sk_tiles_apply(island->grid.width, island->grid.height, island->world.tile)) {
        return false;
    }
    bool any = false;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        any |= sk_species_can(island->populations[s].species, SK_CAN_STAND);
    }
    return any;
}

static void share(sk_island *island, void (*work)(void *, uint32_t, sk_thread *), uint32_t count)
{
    sk_threads_share(island->thread, &(sk_job){work, island->tiled_room, count, 1});
}

static uint32_t fraction(uint32_t whole, uint32_t part, uint32_t parts)
{
    return (uint32_t)((uint64_t)whole * part / parts);
}

/* Traits are never negative here, so their bits order as they do. */
static void find_greatest(const sk_population *population, uint32_t first, uint32_t end, band *own)
{
    int32_t most[2] = {0};
    size_t stride = population->living.trait_count;
    bool matters = sk_species_can(population->species, SK_CAN_RUN | SK_CAN_SEE);
    const float *traits = sk_traits_at(population, first);
    for (uint32_t slot = first; matters && slot < end; slot++, traits += stride) {
        int32_t speed = 0, sight = 0;
        memcpy(&speed, traits + SK_SPEED, sizeof speed);
        memcpy(&sight, traits + SK_SIGHT, sizeof sight);
        most[0] = speed > most[0] ? speed : most[0];
        most[1] = sight > most[1] ? sight : most[1];
    }
    memcpy(&own->speeds[population->species->index], &most[0], sizeof(float));
    memcpy(&own->sights[population->species->index], &most[1], sizeof(float));
}

static void ripen_band(void *context, uint32_t item, sk_thread *thread)
{
    sk_tiled_room *room = context;
    sk_plants_ripen(sk_workers_enter(&room->turns.workers, thread), item, room->band_count);
}

static void sweep_band(void *context, uint32_t item, sk_thread *thread)
{
    sk_tiled_room *room = context;
    sk_island *island = sk_workers_enter(&room->turns.workers, thread);
    island->seeds = &room->bands[item].seeds;
    island->streams[SK_STREAM_PLANTS] = sk_random_part(room->key, item);
    sk_plants_sweep(island, &room->chores, item, room->band_count);
}

static void open_band(void *context, uint32_t item, sk_thread *thread)
{
    sk_tiled_room *room = context;
    sk_island *island = sk_workers_enter(&room->turns.workers, thread);
    band *own = &room->bands[item];
    uint32_t bands = room->band_count;
    island->streams[SK_STREAM_PLANTS] = sk_random_part(room->key, bands + item);
    sk_plants_sprout(island, item, bands);
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        if (room->acting[s] > 0) {
            find_greatest(&island->populations[s], fraction(room->acting[s], item, bands),
                          fraction(room->acting[s], item + 1, bands), own);
        }
    }
}

static void grow_plants(sk_island *island, sk_tiled_room *room)
{
    room->chores = sk_plants_plan(island);
    room->key = sk_random_bits(&island->streams[SK_STREAM_PLANTS]);
    sk_workers_renew(&room->turns.workers, island);
    share(island, ripen_band, island->plants.unripe ? room->band_count : 0);
    share(island, sweep_band, island->model->plant_count > 0 ? room->band_count : 0);
    for (uint32_t i = 0; i < room->band_count; i++) {
        sk_plants_sow(island, &room->bands[i].seeds);
    }
    share(island, open_band, room->band_count);
}

static int32_t reach_of(const sk_tiled_room *room, const sk_species *species)
{
    float speed = 0, sight = 0;
    for (const band *own = room->bands; own < room->bands + room->band_count; own++) {
        speed = own->speeds[species->index] > speed ? own->speeds[species->index] : speed;
        sight = own->sights[species->index] > sight ? own->sights[species->index] : sight;
    }
    int32_t sees = (int32_t)ceilf(sight);
    bool courts = species->breeds_unprompted && species->reproduction == SK_SEXUAL;
    return (int32_t)sk_max(species->kind->reach(species, (int32_t)ceilf(speed), sees),
                           courts ? sees : 1);
}

static void cut(sk_island *island, sk_tiled_room *room)
{
    int64_t reach = 1;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        if (room->acting[s] > 0) {
            reach = sk_max(reach, reach_of(room, island->populations[s].species));
        }
    }
    int32_t helping = sk_helpers_reach(island);
    int32_t side = sk_tile_side(island->world.tile, reach + helping);
    sk_tiling tiling = sk_tiling_draw(&island->grid, side, &island->streams[SK_STREAM_CREATURES]);
    island->reach = sk_tiling_margin(&tiling) - SK_TILE_PUSH - helping;
    sk_tile_turns_begin(&room->turns, tiling);
}

static void survey_tile(void *context, uint32_t item, sk_thread *thread)
{
    sk_tiled_room *room = context;
    sk_island *island = sk_workers_enter(&room->turns.workers, thread);
    sk_tile_turns_scan(&room->turns, item, room->list);
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        sk_population *population = &island->populations[s];
        if (room->acting[s] > 0 && population->species->kind->survey) {
            population->species->kind->survey(population, item, room->turns.tiling.count);
        }
    }
}

static void survey(sk_island *island, sk_tiled_room *room)
{
    uint32_t species_count = island->model->species_count, tiles = room->turns.tiling.count;
    for (uint32_t s = 0; s < species_count; s++) {
        sk_population *population = &island->populations[s];
        if (room->acting[s] > 0 && population->species->kind->prepare) {
            population->species->kind->prepare(population);
        }
    }
    room->list = sk_island_scratch(
        island, room->offsets[species_count] + tiles * SK_OCCUPANTS_SLACK, sizeof(sk_ref));
    sk_workers_renew(&room->turns.workers, island);
    share(island, survey_tile, tiles);
}

/* Returns how many there are. */
static uint32_t cut_into_runs(sk_tiled_room *room, uint32_t length, bool only_thinkers)
{
    const sk_island *island = room->turns.workers.island;
    uint32_t count = 0;
    room->runs.length = length;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        bool counts = !only_thinkers || island->populations[s].species->kind->think;
        count += counts ? (room->acting[s] + length - 1) / length : 0;
        room->runs.firsts[s + 1] = count;
    }
    return count;
}

typedef struct {
    uint32_t species, first, end;
} run;

static run run_of(const sk_tiled_room *room, uint32_t item)
{
    uint32_t s = 0;
    while (item >= room->runs.firsts[s + 1]) {
        s++;
    }
    uint32_t first = (item - room->runs.firsts[s]) * room->runs.length;
    return (run){s, first, (uint32_t)sk_min(first + room->runs.length, room->acting[s])};
}

static void meet_run(void *context, uint32_t item, sk_thread *thread)
{
    sk_tiled_room *room = context;
    sk_island *island = sk_workers_enter(&room->turns.workers, thread);
    run own = run_of(room, item);
    sk_cues_meet(&island->populations[own.species], own.first, own.end);
}

static void think_run(void *context, uint32_t item, sk_thread *thread)
{
    sk_tiled_room *room = context;
    sk_island *island = sk_workers_enter(&room->turns.workers, thread);
    run own = run_of(room, item);
    sk_population *population = &island->populations[own.species];
    island->streams[SK_STREAM_CREATURES] = sk_random_part(room->key, item);
    population->species->kind->think(population, own.first, own.end);
}

static void age_run(void *context, uint32_t item, sk_thread *thread)
{
    sk_tiled_room *room = context;
    sk_island *island = sk_workers_enter(&room->turns.workers, thread);
    run own = run_of(room, item);
    uint32_t *list = room->list + room->offsets[own.species];
    ((sk_aged *)room->aged.data)[item] = sk_turns_age(&island->populations[own.species], own.first,
                                                      own.end, list + own.first, list + own.end);
}

static void age_and_breed(sk_island *island, sk_tiled_room *room)
{
    uint32_t count = cut_into_runs(room, AGED_A_RUN, false);
    room->aged.size = room->parents.size = room->gaps.size = 0;
    const sk_aged *aged = (sk_aged *)sk_buffer_extend(&room->aged, count * sizeof *aged);
    share(island, age_run, count);
    uint32_t parents[SK_MOST_SPECIES] = {0};
    for (uint32_t item = 0; item < count; item++) {
        run own = run_of(room, item);
        const uint32_t *list = room->list + room->offsets[own.species];
        sk_buffer_add(&room->parents, list + own.first, aged[item].parents * sizeof(sk_ref));
        parents[own.species] += aged[item].parents;
        uint32_t *gaps = (uint32_t *)sk_buffer_extend(&room->gaps, aged[item].gone * sizeof *gaps);
        for (uint32_t i = 0; i < aged[item].gone; i++) {
            gaps[i] = list[own.end - 1 - i];
        }
    }
    if (room->parents.size > 0) {
        sk_tile_turns_deal(&room->turns, (sk_ref *)room->parents.data,
                           (uint32_t)(room->parents.size / sizeof(sk_ref)));
        sk_tile_turns_take(&room->turns, parents, sk_turns_breed);
    }
}

/* Returns how many of the gaps were its own. */
static uint32_t refill(sk_tiled_room *room, sk_population *population, const uint32_t *gaps)
{
    uint32_t s = population->species->index, gap_count = 0, count = 0;
    for (uint32_t item = room->runs.firsts[s]; item < room->runs.firsts[s + 1]; item++) {
        gap_count += ((const sk_aged *)room->aged.data)[item].gone;
    }
    const sk_buffer *born = &room->turns.born;
    room->newborns.size = 0;
    uint32_t *newborns =
        (uint32_t *)sk_buffer_extend(&room->newborns, born->size + gap_count * sizeof *gaps);
    bool all_live = population->gone == gap_count;
    for (size_t i = 0; i < born->size / sizeof(sk_ref); i++) {
        sk_ref ref = ((const sk_ref *)born->data)[i];
        newborns[count] = sk_ref_slot(ref);
        count += sk_ref_species(ref) == s &&
                 (all_live || !sk_is_gone(sk_body_at(population, sk_ref_slot(ref))));
    }
    sk_population_refill(population, gaps, gap_count, newborns, count);
    return gap_count;
}

static void call_roll(sk_island *island, sk_tiled_room *room)
{
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        sk_population *population = &island->populations[s];
        bool placed = sk_species_can(population->species, SK_CAN_STAND);
        room->acting[s] = placed ? population->living.count : 0;
        room->offsets[s + 1] = room->offsets[s] + room->acting[s];
        if (placed) {
            sk_population_prepare(population);
            population->tallies.creature_steps += population->acting;
        }
        if (placed && !population->species->heredity) {
            sk_groups_weigh(population);
        }
    }
}

static void live(sk_island *island, sk_tiled_room *room)
{
    cut(island, room);
    survey(island, room);
    room->key = sk_random_bits(&island->streams[SK_STREAM_CREATURES]);
    if (island->plants.cues) {
        share(island, meet_run, cut_into_runs(room, AGED_A_RUN, false));
    }
    share(island, think_run, cut_into_runs(room, THINKERS_A_RUN, true));
    sk_tile_turns_take(&room->turns, room->acting, sk_turns_act);
    age_and_breed(island, room);
    sk_workers_gather(&room->turns.workers);
    const uint32_t *gaps = (const uint32_t *)room->gaps.data;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        if (room->acting[s] > 0) {
            gaps += refill(room, &island->populations[s], gaps);
        }
    }
}

void sk_tiled_tick(sk_island *island)
{
    if (!island->tiled_room) {
        open_room(island);
    }
    sk_tiled_room *room = island->tiled_room;
    island->tiled = true;
    call_roll(island, room);
    grow_plants(island, room);
    if (room->offsets[island->model->species_count] > 0) {
        live(island, room);
    }
    island->tiled = false;
    island->reach = INT32_MAX;
}
