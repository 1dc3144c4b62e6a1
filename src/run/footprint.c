#include "run/footprint.h"

#include <math.h>

#include "archipelago/founders.h"
#include "base/maths.h"
#include "sim/snapshot.h"
#include "store/lineage.h"
#include "store/stats.h"
#include "world/birth.h"
#include "world/terrain.h"
#include "world/visit.h"

/* A pool is asked for twice its founders, and gives half as much again. Beside the grid, a cell has
 * its plant's age and a place in the list of free cells. */
static const double POOL_ROOM = 3;
static const double CELL_EXTRAS = 2 * sizeof(uint32_t);

typedef struct {
    double creatures[SK_MOST_SPECIES];
} head_count;

/* Those that do not stand are replaced whole, by a generation of a set size. */
static head_count count_founders(const sk_plan *plan, uint32_t island)
{
    head_count count = {{0}};
    sk_founders founders = sk_founders_of(plan, island);
    for (const sk_group *group; (group = sk_founders_next(&founders));) {
        uint32_t land = plan->sites[island].land;
        bool needs_room =
            land == 0 || sk_species_can(&plan->model.species[group->species], SK_CAN_STAND);
        count.creatures[group->species] +=
            fmin(sk_group_size(group, island, land), needs_room ? (double)land : INFINITY);
    }
    for (uint32_t s = 0; plan->ticks > 0 && s < plan->model.species_count; s++) {
        const sk_species *species = &plan->model.species[s];
        if (!sk_species_can(species, SK_CAN_STAND) &&
            (count.creatures[s] > 0 || species->mainland.immigrants > 0)) {
            count.creatures[s] = species->unplaced_count;
        }
    }
    return count;
}

static void add_island(sk_spread *spread, double bytes)
{
    spread->smallest = spread->total > 0 ? fmin(spread->smallest, bytes) : bytes;
    spread->largest = fmax(spread->largest, bytes);
    spread->total += bytes;
}

/* What an island takes with nothing on it, and with one row of statistics in hand. */
static double bare_island(const sk_plan *plan, uint32_t island)
{
    size_t row = plan->sample_every > 0 ? sk_plan_row_width(plan, island) : 0;
    return (double)(sizeof(sk_deme) + plan->model.species_count * sizeof(sk_population) +
                    row * sizeof(double));
}

/* A log is cut between ticks, so it holds at least a whole generation of an unplaced kind. */
static double logged_generation(const sk_plan *plan, const head_count *count)
{
    double bytes = 0;
    for (uint32_t s = 0; plan->logs_breakpoints && s < plan->model.species_count; s++) {
        const sk_species *species = &plan->model.species[s];
        if (!sk_species_can(species, SK_CAN_STAND)) {
            bytes += count->creatures[s] * (sizeof(sk_descent) + sk_breakpoint_bytes(species));
        }
    }
    return bytes;
}

/* A checkpoint's index does not tell species apart, so each creature is taken for the smallest. */
static void weigh_island(sk_footprint *sum, const sk_plan *plan, uint32_t island,
                         const double *sizes, const uint64_t *stored)
{
    const sk_site *site = &plan->sites[island];
    head_count count = count_founders(plan, island);
    double placed = 0, unplaced = 0, largest = 0, smallest = INFINITY;
    for (uint32_t s = 0; s < plan->model.species_count; s++) {
        bool stands = sk_species_can(&plan->model.species[s], SK_CAN_STAND);
        *(stands ? &placed : &unplaced) += count.creatures[s] * sizes[s];
        largest = fmax(largest, stands ? sizes[s] : 0);
        smallest = fmin(smallest, sizes[s]);
    }
    double ground = bare_island(plan, island) + sk_grid_memory(site->cells, site->has_elevation) +
                    ((double)sizeof(float) * plan->model.has_niches + (plan->model.cue_count > 0)) *
                        site->cells;
    double generations = (plan->ticks > 0 ? 2 : 1) * unplaced;
    double living = placed + generations;
    double reserved = POOL_ROOM * placed + POOL_ROOM / 2 * (unplaced + generations);
    if (stored) {
        living = fmax((double)stored[SK_INDEX_POPULATION] * smallest,
                      (double)stored[SK_INDEX_SIZE] - ground);
        reserved = fmin(1 + 2 * site->land * smallest / fmax(1, living), POOL_ROOM) * living;
    }
    ground += logged_generation(plan, &count);
    add_island(&sum->memory, ground + living);
    add_island(&sum->address_space, ground + CELL_EXTRAS * site->cells + reserved);
    add_island(&sum->full, ground + fmax(living, generations + largest * site->most_land));
}

static sk_footprint weigh_islands(const sk_plan *plan, const sk_checkpoint *from, uint32_t first,
                                  uint32_t end)
{
    const sk_model *model = &plan->model;
    double sizes[SK_MOST_SPECIES] = {0};
    for (uint32_t s = 0; s < model->species_count; s++) {
        sk_pool pool = sk_species_pool(&model->species[s], model);
        sizes[s] = (double)sk_pool_creature_size(&pool);
    }
    sk_footprint sum = {end - first};
    for (uint32_t i = first; i < end; i++) {
        bool stored = from && i < from->island_count;
        weigh_island(&sum, plan, i, sizes,
                     stored ? from->index + (size_t)i * SK_INDEX_WORDS : NULL);
    }
    return sum;
}

sk_footprint sk_footprint_of(const sk_plan *plan, const sk_checkpoint *from)
{
    return weigh_islands(plan, from, 0, plan->model.island_count);
}

sk_footprint sk_footprint_of_island(const sk_plan *plan, const sk_checkpoint *from, uint32_t island)
{
    return weigh_islands(plan, from, island, island + 1);
}

typedef struct {
    double island, cell, creature[SK_MOST_SPECIES];
} packed_sizes;

static double packed_size(sk_deme *deme)
{
    sk_codec codec;
    sk_codec_measure(&codec);
    sk_deme_visit(deme, &codec);
    sk_deme_visit_tallies(deme, &codec);
    return (double)codec.size;
}

static const void *first_genome(const sk_species *species)
{
    const sk_group *group = species->group_count > 0 ? species->groups : &(sk_group){0};
    return group->specimen_count > 0 ? group->specimens[0].genome : group->genome;
}

/* A packed mind can be far smaller than its room in a pool, so an islet is founded and weighed. */
static packed_sizes weigh_islet(const sk_plan *plan)
{
    enum { SIDE = 8 };
    _Static_assert(SIDE * SIDE >= SK_MOST_SPECIES, "one of each species must fit");
    uint8_t ground[SIDE * SIDE] = {0};
    sk_deme deme;
    sk_deme_init(&deme, plan, 0);
    sk_island *island = &deme.island;
    sk_island_found(island, &(sk_map){SIDE, SIDE, ground});
    sk_codec codec;
    sk_codec_measure(&codec);
    sk_grid_visit(&island->grid, &codec, plan->model.plant_count, plan->model.species_count);
    sk_plants_visit(island, &codec);
    double size = packed_size(&deme);
    packed_sizes sizes = {size - (double)codec.size,
                          floor((double)codec.size / island->grid.cell_count)};
    for (uint32_t s = 0; s < plan->model.species_count; s++) {
        sk_found(&island->populations[s], island->grid.land[s],
                 first_genome(&plan->model.species[s]), &island->streams[SK_STREAM_FOUNDING]);
        sk_population_restart_counts(&island->populations[s]);
        sizes.creature[s] = packed_size(&deme) - size;
        size += sizes.creature[s];
    }
    sk_deme_free(&deme);
    return sizes;
}

static sk_checkpoint_summary foresee_checkpoint(const sk_plan *plan)
{
    packed_sizes sizes = weigh_islet(plan);
    sk_checkpoint_summary summary = {0};
    for (uint32_t i = 0; i < plan->model.island_count; i++) {
        head_count count = count_founders(plan, i);
        double cell = sizes.cell + (double)(plan->sites[i].has_elevation * sizeof(float));
        summary.bytes += sizes.island + cell * plan->sites[i].cells;
        for (uint32_t s = 0; s < plan->model.species_count; s++) {
            summary.bytes += count.creatures[s] * sizes.creature[s];
            summary.population += (int64_t)count.creatures[s];
        }
    }
    return summary;
}

/* How many multiples of `period` come after `tick`, up to `end`. */
static int64_t count_multiples(int64_t tick, int64_t end, int64_t period)
{
    return period > 0 ? end / period - tick / period : 0;
}

sk_disk_need sk_disk_need_of(const sk_config *config, const sk_checkpoint_summary *from)
{
    const sk_plan *plan = &config->plan;
    const sk_checkpointing *checkpoint = &config->checkpoint;
    sk_checkpoint_summary start = from ? *from : foresee_checkpoint(plan);
    int64_t tick = from ? start.tick : config->parent.tick;
    int64_t rotating =
        sk_min(checkpoint->keep + 1, count_multiples(tick, plan->ticks, checkpoint->every_ticks));
    int64_t archived = count_multiples(tick, plan->ticks, checkpoint->archive) +
                       (!from && checkpoint->archive > 0);
    int64_t snapshots = count_multiples(tick, plan->ticks, config->output.snapshots) +
                        (!from && config->output.snapshots > 0);
    return (sk_disk_need){.statistics = sk_stats_size(config),
                          .snapshots = snapshots > 0
                                           ? (double)snapshots *
                                                 sk_snapshot_size(plan, (double)start.population)
                                           : 0,
                          .checkpoint = start.bytes,
                          .snapshot_count = snapshots,
                          .checkpoints = sk_max(1, sk_max(rotating, archived))};
}
