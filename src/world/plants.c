#include "world/plants.h"

#include <stdlib.h>

#include "base/maths.h"
#include "world/cues.h"
#include "world/plants_soil.h"
#include "world/terrain_relief.h"

/* Each cell is looked at once in this many ticks, for its plant to grow, seed, wither or return. */
enum { SWEEP_TICKS = 8 };

int32_t sk_plant_energy(const sk_island *island, uint32_t cell)
{
    const sk_plant_type *plant = &island->world.plant_types[sk_cell_plant(&island->grid, cell)];
    if (plant->maturity == 0 || !island->plants.unripe) {
        return plant->energy;
    }
    double energy = plant->energy * (1 - (1 - plant->seedling_size) * island->plants.unripe[cell]);
    return (int32_t)(energy + (energy < 0 ? -0.5 : 0.5));
}

void sk_plant_add(sk_island *island, uint32_t cell, int type)
{
    island->grid.content[cell] |= (uint8_t)(type + 1);
    island->plants.since[cell] = (int32_t)island->tick;
    if (island->plants.unripe) {
        island->plants.unripe[cell] = island->world.plant_types[type].maturity > 0 ? 1 : 0;
    }
    if (island->plants.niches) {
        island->plants.niches[cell] = sk_niche_draw(island, cell, type);
    }
    if (island->plants.cues) {
        island->plants.cues[cell] = sk_cues_draw(island, cell, type);
    }
}

void sk_plant_remove(sk_island *island, uint32_t cell)
{
    island->grid.content[cell] &= (uint8_t)~SK_PLANT;
    island->plants.since[cell] = (int32_t)island->tick;
    if (island->plants.cues) {
        island->plants.cues[cell] = 0;
    }
}

/* The age of the plant here, or for how long there has been none. */
static uint32_t age_at(const sk_island *island, uint32_t cell)
{
    return (uint32_t)(island->tick - island->plants.since[cell]);
}

static double vigour(const sk_island *island, const sk_plant_type *plant)
{
    return 1 + plant->seasonality * island->weather.season;
}

static inline void sow(sk_island *island, uint32_t cell, int type)
{
    if (island->grid.content[cell] == 0 && sk_soil_suits(&island->plants, cell, type)) {
        sk_plant_add(island, cell, type);
    }
}

typedef struct {
    uint32_t cell;
    int type;
} fallen_seed;

void sk_plants_sow(sk_island *island, sk_buffer *seeds)
{
    for (size_t i = 0; i < seeds->size / sizeof(fallen_seed); i++) {
        const fallen_seed *fallen = (const fallen_seed *)seeds->data + i;
        sow(island, fallen->cell, fallen->type);
    }
    seeds->size = 0;
}

/* Some of the land cells. */
typedef struct {
    const uint32_t *land;
    uint32_t count;
} field;

static field whole_field(const sk_grid *grid)
{
    return (field){grid->land, grid->land_count};
}

static field part_of(field whole, uint32_t part, uint32_t parts)
{
    uint32_t first = (uint32_t)((uint64_t)whole.count * part / parts);
    return (field){whole.land + first,
                   (uint32_t)((uint64_t)whole.count * (part + 1) / parts) - first};
}

static void sprout(sk_island *island, field ground, int type, double chance)
{
    sk_random *random = &island->streams[SK_STREAM_PLANTS];
    for (uint32_t n = sk_random_round(random, chance * ground.count); n > 0; n--) {
        sow(island, ground.land[sk_random_below(random, ground.count)], type);
    }
}

void sk_plants_sprout(sk_island *island, uint32_t part, uint32_t parts)
{
    field ground = part_of(whole_field(&island->grid), part, parts);
    int count = (int)island->model->plant_count;
    for (int i = 0; i < count; i++) {
        int type = (int)((island->tick + i) % count); /* each in turn has first pick of the land */
        const sk_plant_type *plant = &island->world.plant_types[type];
        if (plant->growth != SK_RESPAWN) {
            double chance = plant->growth == SK_SPROUT ? plant->rate : plant->seed_rain;
            sprout(island, ground, type, chance * vigour(island, plant));
        }
    }
}

enum { LOT_OF_LIFE, LOT_OF_SEEDING };

/* A plant's own time, drawn about a mean. It follows from where and when the plant came up, so it
 * needs no storage, and follows the mean if an event changes that. */
static uint32_t own_time(const sk_island *island, uint32_t cell, uint32_t lot, int32_t mean,
                         double spread)
{
    uint32_t birth = 2 * (uint32_t)island->plants.since[cell] + lot;
    double luck = sk_relief_noise(island->plants.key + birth, cell) * 0x1p-31 - 1;
    return (uint32_t)sk_max(1, (int64_t)(mean * (1 + spread * luck) + 0.5));
}

static void ripen(sk_island *island, uint32_t cell, const sk_plant_type *plant, uint32_t ticks)
{
    float *unripe = &island->plants.unripe[cell];
    if (*unripe == 0) {
        return;
    }
    int neighbours = 0;
    for (unsigned direction = 0; direction < SK_DIRECTIONS; direction++) {
        neighbours +=
            sk_cell_plant(&island->grid, sk_neighbour(&island->grid, cell, direction)) >= 0;
    }
    double time = plant->maturity * (1 + plant->crowding * neighbours);
    double left = *unripe - ticks / time;
    *unripe = left > 1e-6 ? (float)left : 0;
}

static void drop_seed(sk_island *island, uint32_t from, int type, int32_t radius)
{
    sk_random *random = &island->streams[SK_STREAM_PLANTS];
    int32_t x = 0;
    int32_t y = 0;
    while ((x == 0 && y == 0) || x * x + y * y > radius * radius) {
        x = (int32_t)sk_random_below(random, 2 * (uint32_t)radius + 1) - radius;
        y = (int32_t)sk_random_below(random, 2 * (uint32_t)radius + 1) - radius;
    }
    sk_point parent = sk_cell_point(&island->grid, from);
    uint32_t cell = sk_cell_at(&island->grid, parent.x + x, parent.y + y);
    if (cell != SK_NO_CELL && island->seeds) {
        sk_buffer_add(island->seeds, &(fallen_seed){cell, type}, sizeof(fallen_seed));
    } else if (cell != SK_NO_CELL) {
        sow(island, cell, type);
    }
}

/* Drops the seeds that fell due after one age and up to another. */
static void seed(sk_island *island, uint32_t cell, int type, uint32_t after, uint32_t until)
{
    const sk_plant_type *plant = &island->world.plant_types[type];
    uint32_t interval =
        own_time(island, cell, LOT_OF_SEEDING, plant->seed_interval, plant->seed_interval_spread);
    for (uint32_t seeding = after / interval; seeding < until / interval; seeding++) {
        double mean = plant->seeds * vigour(island, plant);
        for (uint32_t n = sk_random_round(&island->streams[SK_STREAM_PLANTS], mean); n > 0; n--) {
            drop_seed(island, cell, type, plant->seed_radius);
        }
    }
}

static void tend(sk_island *island, uint32_t cell, int type)
{
    const sk_plant_type *plant = &island->world.plant_types[type];
    uint32_t age = age_at(island, cell);
    uint32_t ticks = (uint32_t)sk_min(age, SWEEP_TICKS);
    uint32_t life = plant->lifespan > 0 ? own_time(island, cell, LOT_OF_LIFE, plant->lifespan,
                                                   plant->lifespan_spread)
                                        : UINT32_MAX;
    if (plant->maturity > 0 && !island->tiled) {
        ripen(island, cell, plant, ticks);
    }
    if (plant->growth == SK_SPREAD) {
        seed(island, cell, type, age - ticks, (uint32_t)sk_min(age, life));
    }
    if (age >= life || !sk_plant_is_native(plant)) {
        sk_plant_remove(island, cell);
    }
}

/* One of the types, a bit for each, whose site this is. */
static int draw_type(sk_island *island, uint32_t types)
{
    if (types & (types - 1)) {
        uint32_t count = (uint32_t)__builtin_popcount(types);
        for (uint32_t n = sk_random_below(&island->streams[SK_STREAM_PLANTS], count); n > 0; n--) {
            types &= types - 1;
        }
    }
    return __builtin_ctz(types);
}

static void respawn(sk_island *island, uint32_t cell, uint32_t types)
{
    int type = draw_type(island, types);
    const sk_plant_type *plant = &island->world.plant_types[type];
    if (age_at(island, cell) * vigour(island, plant) >= plant->respawn_time) {
        sk_plant_add(island, cell, type);
    }
}

sk_chores sk_plants_plan(sk_island *island)
{
    sk_chores due = {.quiet_until = {INT64_MAX}};
    for (uint32_t type = 0; type < island->model->plant_count; type++) {
        const sk_plant_type *plant = &island->world.plant_types[type];
        bool busy = plant->maturity > 0 || plant->growth == SK_SPREAD || !sk_plant_is_native(plant);
        int64_t shortest = (int64_t)(plant->lifespan * (1 - plant->lifespan_spread));
        int64_t quiet = plant->lifespan > 0 ? shortest - 1 : INT64_MAX;
        due.quiet_until[type + 1] = busy ? 0 : quiet;
        due.respawning |= (uint32_t)(plant->growth == SK_RESPAWN) << type;
        if (plant->maturity > 0 && !island->plants.unripe) {
            island->plants.unripe = sk_alloc(island->grid.cell_count, sizeof(float));
        }
    }
    sk_soil_update(island);
    if (island->model->cue_count > 0) {
        sk_cues_update_rules(island);
    }
    return due;
}

static field due_for_sweep(const sk_island *island)
{
    uint64_t turn = (uint64_t)island->tick % SWEEP_TICKS;
    uint32_t first = sk_land_slice(&island->grid, turn, SWEEP_TICKS);
    return (field){island->grid.land + first,
                   sk_land_slice(&island->grid, turn + 1, SWEEP_TICKS) - first};
}

void sk_plants_ripen(sk_island *island, uint32_t part, uint32_t parts)
{
    field ground = part_of(due_for_sweep(island), part, parts);
    for (uint32_t i = 0; i < ground.count; i++) {
        uint32_t cell = ground.land[i];
        int type = sk_cell_plant(&island->grid, cell);
        if (type >= 0 && island->world.plant_types[type].maturity > 0) {
            ripen(island, cell, &island->world.plant_types[type],
                  (uint32_t)sk_min(age_at(island, cell), SWEEP_TICKS));
        }
    }
}

void sk_plants_sweep(sk_island *island, const sk_chores *due, uint32_t part, uint32_t parts)
{
    const sk_grid *grid = &island->grid;
    field ground = part_of(due_for_sweep(island), part, parts);
    for (uint32_t i = 0; i < ground.count; i++) {
        uint32_t cell = ground.land[i];
        if (age_at(island, cell) > due->quiet_until[grid->content[cell] & SK_PLANT]) {
            tend(island, cell, sk_cell_plant(grid, cell));
        }
    }
    for (uint32_t i = 0; due->respawning && i < ground.count; i++) {
        uint32_t cell = ground.land[i];
        uint32_t types = island->plants.soil[cell] & due->respawning;
        if (types && sk_cell_plant(grid, cell) < 0) {
            respawn(island, cell, types);
        }
    }
}

void sk_plants_grow(sk_island *island)
{
    if (island->model->plant_count > 0) {
        sk_chores due = sk_plants_plan(island);
        sk_plants_sweep(island, &due, 0, 1);
        sk_plants_sprout(island, 0, 1);
    }
}

/* The types, a bit for each, that would start on this cell by respawning or spreading. */
static uint32_t claimants(sk_island *island, uint32_t cell)
{
    uint32_t types = 0;
    for (int type = 0; type < (int)island->model->plant_count; type++) {
        const sk_plant_type *plant = &island->world.plant_types[type];
        if (plant->growth != SK_SPROUT && sk_soil_suits(&island->plants, cell, type) &&
            (plant->growth == SK_RESPAWN ||
             sk_random_chance(&island->streams[SK_STREAM_PLANTS], plant->density))) {
            types |= 1U << type;
        }
    }
    return types;
}

/* Founders have mixed ages, or they would all seed and wither together. */
static void backdate(sk_island *island, uint32_t cell, const sk_plant_type *plant)
{
    uint32_t age = (uint32_t)plant->maturity;
    if (plant->lifespan > 0) {
        age = sk_random_below(&island->streams[SK_STREAM_PLANTS], (uint32_t)plant->lifespan);
    }
    island->plants.since[cell] = (int32_t)(island->tick - age);
    if (plant->maturity > 0) {
        island->plants.unripe[cell] = (float)sk_clamp(1 - (double)age / plant->maturity, 0, 1);
    }
}

static void found_sprouts(sk_island *island)
{
    enum { ROUNDS = 10, LONGEST_HEAD_START = 100 };
    /* In rounds, so that the first type does not take the land before the others. */
    for (int round = 0; round < ROUNDS; round++) {
        for (int type = 0; type < (int)island->model->plant_count; type++) {
            const sk_plant_type *plant = &island->world.plant_types[type];
            int64_t ticks = plant->lifespan > 0 ? plant->lifespan : LONGEST_HEAD_START;
            if (plant->growth == SK_SPROUT) {
                sprout(island, whole_field(&island->grid), type,
                       plant->rate * (double)sk_min(ticks, LONGEST_HEAD_START) / ROUNDS);
            }
        }
    }
}

static float *blank_niches(uint32_t cells)
{
    float *niches = sk_alloc(cells, sizeof *niches);
    for (uint32_t cell = 0; cell < cells; cell++) {
        niches[cell] = SK_NO_NICHE;
    }
    return niches;
}

void sk_plants_found(sk_island *island)
{
    const sk_grid *grid = &island->grid;
    sk_random random = sk_random_keyed(island->model->seed, island->index, 0, "soil");
    island->plants.key = (uint32_t)sk_random_bits(&random);
    island->plants.since = sk_alloc(grid->cell_count, sizeof *island->plants.since);
    island->plants.niches = island->model->has_niches ? blank_niches(grid->cell_count) : NULL;
    sk_plants_plan(island);
    for (uint32_t i = 0; i < grid->land_count; i++) {
        uint32_t types = claimants(island, grid->land[i]);
        if (types) {
            sk_plant_add(island, grid->land[i], draw_type(island, types));
        }
    }
    found_sprouts(island);
    for (uint32_t i = 0; i < grid->land_count; i++) {
        int type = sk_cell_plant(grid, grid->land[i]);
        const sk_plant_type *plant = type < 0 ? NULL : &island->world.plant_types[type];
        if (plant && (plant->growth != SK_SPROUT || plant->maturity > 0)) {
            backdate(island, grid->land[i], plant);
        }
    }
    sk_cues_lay_out(island);
}

/* A branch may have niches where its parent had none, or the reverse. */
static void visit_niches(sk_island *island, bool are_stored, sk_codec *codec)
{
    sk_plants *plants = &island->plants;
    uint32_t cells = island->grid.cell_count;
    if (sk_codec_reads(codec) && (are_stored || island->model->has_niches)) {
        plants->niches = blank_niches(cells);
    }
    if (are_stored) {
        SK_VISIT_ARRAY(codec, "plants_niches", plants->niches, cells, -SK_NO_NICHE, SK_NO_NICHE);
    }
    if (!island->model->has_niches) {
        free(plants->niches);
        plants->niches = NULL;
    }
}

void sk_plants_visit(sk_island *island, sk_codec *codec)
{
    sk_plants *plants = &island->plants;
    uint32_t cells = island->grid.cell_count;
    enum { SIZES = 1, NICHES = 2 };
    uint8_t parts = (plants->unripe ? SIZES : 0) | (plants->niches ? NICHES : 0);
    SK_VISIT(codec, "plants_parts", &parts, 0, SIZES | NICHES);
    bool has_sizes = parts & SIZES;
    if (sk_codec_reads(codec)) {
        sk_plants_free(plants);
        plants->since = sk_alloc(cells, sizeof *plants->since);
        plants->unripe = has_sizes ? sk_alloc(cells, sizeof *plants->unripe) : NULL;
    }
    SK_VISIT(codec, "plants_key", &plants->key, 0, UINT32_MAX);
    SK_VISIT_ARRAY(codec, "plants_since", plants->since, cells, -SK_MOST_TICKS,
                   (double)island->tick);
    if (has_sizes) {
        SK_VISIT_ARRAY(codec, "plants_unripe", plants->unripe, cells, 0, 1);
    }
    visit_niches(island, parts & NICHES, codec);
    if (sk_codec_reads(codec) && !codec->failed) {
        sk_cues_lay_out(island);
    }
}

void sk_plants_free(sk_plants *plants)
{
    free(plants->since);
    free(plants->unripe);
    free(plants->niches);
    free(plants->cues);
    free(plants->soil);
    free(plants->plotted);
    *plants = (sk_plants){0};
}
