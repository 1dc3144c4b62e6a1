#include "parallel/workload.h"

#include <math.h>
#include <stdlib.h>

#include "archipelago/founders.h"
#include "base/maths.h"
#include "config/reader.h"
#include "world/tiles.h"

/* Tending this many land cells costs about as much as one creature does. */
enum { CELLS_A_CREATURE = 100 };

/* Most clusters have nodes this large. */
enum { CORES_A_NODE = 32 };

enum { USUAL_TILE = 32 };

static double count_founders(const sk_plan *plan, uint32_t island)
{
    double count = 0;
    sk_founders founders = sk_founders_of(plan, island);
    for (const sk_group *group; (group = sk_founders_next(&founders));) {
        count += sk_group_size(group, island, plan->sites[island].land);
    }
    return count;
}

static double guess_cost(const sk_plan *plan, uint32_t island, const uint64_t *populations)
{
    return (populations ? (double)populations[island] : count_founders(plan, island)) +
           (double)plan->sites[island].land / CELLS_A_CREATURE;
}

/* What a habitat makes of an island that has no map of its own. */
typedef struct {
    int32_t width, height, tile;
} shape;

/* The first is for no habitat. */
static shape *shapes_of(const sk_model *model)
{
    shape *shapes = sk_alloc(model->habitat_count + 1, sizeof *shapes);
    for (int32_t habitat = SK_NO_HABITAT; habitat < (int32_t)model->habitat_count; habitat++) {
        sk_world world = sk_first_world(model, habitat);
        shapes[habitat - SK_NO_HABITAT] =
            world.drawn ? (shape){world.drawn->width, world.drawn->height, world.tile}
                        : (shape){world.width, world.height, world.tile};
    }
    return shapes;
}

/* How the founders of the species that stand take their turns. */
typedef struct {
    int64_t reach; /* 0 if there are none */
    bool all_think;
} habits;

static int32_t first_value(const sk_trait *trait)
{
    return trait->type ? (int32_t)ceil(trait->initial) : 0;
}

static habits habits_of(const sk_model *model)
{
    habits all = {0, true};
    for (uint32_t s = 0; s < model->species_count; s++) {
        const sk_species *species = &model->species[s];
        if (sk_species_can(species, SK_CAN_STAND)) {
            int32_t reach = species->kind->reach(species, first_value(&species->traits[SK_SPEED]),
                                                 first_value(&species->traits[SK_SIGHT]));
            all.reach = sk_max(all.reach, reach);
            all.all_think &= species->kind->think != NULL;
        }
    }
    return all;
}

static uint32_t breadth_of(shape own, double land, habits all)
{
    return all.reach > 0 && sk_tiles_apply(own.width, own.height, own.tile)
               ? sk_tiles_breadth(own.width, own.height, sk_tile_side(own.tile, all.reach), land,
                                  all.all_think)
               : 1;
}

static void find_breadths(sk_workload *work, const sk_plan *plan)
{
    habits all = habits_of(&plan->model);
    shape *shapes = shapes_of(&plan->model);
    for (uint32_t i = 0; i < work->count; i++) {
        const sk_site *site = &plan->sites[i];
        shape own = shapes[site->habitat - SK_NO_HABITAT];
        own = site->map ? (shape){site->map->width, site->map->height, own.tile} : own;
        work->breadths[i] = breadth_of(own, site->land, all);
        work->lacks_tiles |= own.tile == 0 && breadth_of((shape){own.width, own.height, USUAL_TILE},
                                                         site->land, all) > 1;
    }
    free(shapes);
}

sk_workload sk_workload_of(const sk_plan *plan, const double *costs, const uint64_t *populations)
{
    uint32_t count = plan->model.island_count;
    sk_workload work = {count, sk_alloc(count, sizeof(double)), sk_alloc(count, sizeof(double))};
    for (uint32_t i = 0; i < count; i++) {
        work.costs[i] = costs ? costs[i] : guess_cost(plan, i, populations);
    }
    find_breadths(&work, plan);
    return work;
}

void sk_workload_free(sk_workload *work)
{
    free(work->costs);
    free(work->breadths);
    *work = (sk_workload){0};
}

/* No tick is shorter than the slowest island's on all the threads that it can use. A rank gets as
 * many threads as the heaviest island needs to keep that pace. */
sk_layout sk_workload_layout(const sk_workload *work)
{
    static const double SLACK = 0.05;
    double total = 0, largest = 0, pace = 0;
    for (uint32_t i = 0; i < work->count; i++) {
        total += work->costs[i];
        largest = fmax(largest, work->costs[i]);
        pace = fmax(pace, work->costs[i] / fmin(work->breadths[i], CORES_A_NODE));
    }
    if (total <= 0) {
        return (sk_layout){(int)work->count, (int)work->count, 1, 1.0 / work->count};
    }
    int cores = (int)ceil(total / pace - SLACK);
    if (cores <= CORES_A_NODE) {
        return (sk_layout){cores, 1, cores, largest / total};
    }
    int threads = (int)ceil(largest / pace - SLACK);
    return (sk_layout){cores, (cores + threads - 1) / threads, threads, largest / total};
}
