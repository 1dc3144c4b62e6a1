#include "parallel/placement.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const double WORTH_SCATTERING = 1.03;

bool sk_costs_are_sound(const double *costs, uint32_t island_count)
{
    static const double DEAREST_TICK = 1e6;
    for (uint32_t i = 0; i < island_count; i++) {
        if (!(costs[i] > 0 && costs[i] < DEAREST_TICK)) {
            return false;
        }
    }
    return true;
}

static double *sum_loads(const double *costs, uint32_t count, int ranks, const int *owners)
{
    double *loads = sk_alloc((size_t)ranks, sizeof *loads);
    for (uint32_t i = 0; i < count; i++) {
        loads[owners[i]] += costs[i];
    }
    return loads;
}

static int busiest_of(const double *loads, int ranks)
{
    int busiest = 0;
    for (int rank = 1; rank < ranks; rank++) {
        busiest = loads[rank] > loads[busiest] ? rank : busiest;
    }
    return busiest;
}

double sk_heaviest_load(const double *costs, uint32_t island_count, int rank_count,
                        const int *owners)
{
    double *loads = sum_loads(costs, island_count, rank_count, owners);
    double heaviest = loads[busiest_of(loads, rank_count)];
    free(loads);
    return heaviest;
}

/* Fills each rank in turn up to `limit`, but leaves an island for every later one. False if they
 * do not all fit. */
static bool fill_ranges(const double *costs, uint32_t count, int ranks, double limit, int *owners)
{
    int rank = 0;
    double load = 0;
    for (uint32_t i = 0; i < count && rank < ranks; i++) {
        if (i > 0 && (load + costs[i] > limit || count - i < (uint32_t)(ranks - rank))) {
            rank++;
            load = 0;
        }
        owners[i] = rank;
        load += costs[i];
    }
    return rank < ranks;
}

/* The best placement that gives each rank one range. Returns a load that no placement can beat. */
static double place_in_ranges(const double *costs, uint32_t count, int ranks, int *owners)
{
    enum { HALVINGS = 24 };
    double total = 0, largest = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += costs[i];
        largest = fmax(largest, costs[i]);
        owners[i] = (int)((uint64_t)i * (uint64_t)ranks / count);
    }
    double bound = fmax(largest, total / ranks);
    double low = bound, high = 3 * bound;
    for (int i = 0; total > 0 && i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(fill_ranges(costs, count, ranks, middle, owners) ? &high : &low) = middle;
    }
    if (total > 0) {
        fill_ranges(costs, count, ranks, high, owners);
    }
    return bound;
}

typedef struct {
    double cost;
    uint32_t index;
} weighed;

static int heaviest_first(const void *a, const void *b)
{
    const weighed *x = a;
    const weighed *y = b;
    if (x->cost != y->cost) {
        return x->cost > y->cost ? -1 : 1;
    }
    return (x->index > y->index) - (x->index < y->index);
}

/* Restores a heap with the lightest on top, after the top has grown. */
static void sink(weighed *heap, size_t count)
{
    for (size_t at = 0, child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].cost < heap[child].cost;
        if (heap[at].cost <= heap[child].cost) {
            return;
        }
        weighed swapped = heap[at];
        heap[at] = heap[child];
        heap[child] = swapped;
    }
}

/* The heaviest island that is left goes to the lightest rank. */
static void place_greedily(const double *costs, uint32_t count, int ranks, int *owners)
{
    weighed *islands = sk_alloc(count, sizeof *islands);
    weighed *loads = sk_alloc((size_t)ranks, sizeof *loads);
    for (uint32_t i = 0; i < count; i++) {
        islands[i] = (weighed){costs[i], i};
    }
    for (int rank = 0; rank < ranks; rank++) {
        loads[rank].index = (uint32_t)rank;
    }
    qsort(islands, count, sizeof *islands, heaviest_first);
    for (uint32_t i = 0; i < count; i++) {
        owners[islands[i].index] = (int)loads[0].index;
        loads[0].cost += islands[i].cost;
        sink(loads, (size_t)ranks);
    }
    free(islands);
    free(loads);
}

/* Makes the swap of two islands that most relieves the busiest rank, if any does. Returns how many
 * swaps it looked at, or 0 if it made none. */
static double swap_best(const double *costs, uint32_t count, int ranks, int *owners, double *loads)
{
    int busiest = busiest_of(loads, ranks);
    double best = loads[busiest] * (1 - 1e-6), looked = 0;
    uint32_t given = 0, taken = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; owners[i] == busiest && j < count; j++) {
            looked++;
            double shift = costs[i] - costs[j];
            double worse = fmax(loads[busiest] - shift, loads[owners[j]] + shift);
            if (worse < best) {
                best = worse;
                given = i;
                taken = j;
            }
        }
    }
    if (given == taken) {
        return 0;
    }
    loads[busiest] -= costs[given] - costs[taken];
    loads[owners[taken]] += costs[given] - costs[taken];
    owners[given] = owners[taken];
    owners[taken] = busiest;
    return looked;
}

/* With few islands a rank, the greedy placement alone can be a third above the best. With many it
 * is close, which is as well, since looking at their swaps would take too long. */
static void refine(const double *costs, uint32_t count, int ranks, int *owners)
{
    static const double MOST_SWAPS = 5e7;
    double *loads = sum_loads(costs, count, ranks, owners);
    double left = (double)count * count / ranks < MOST_SWAPS ? MOST_SWAPS : 0;
    while (left > 0) {
        double looked = swap_best(costs, count, ranks, owners, loads);
        left = looked > 0 ? left - looked : 0;
    }
    free(loads);
}

void sk_place_islands(const double *costs, uint32_t island_count, int rank_count, int *owners)
{
    double bound = place_in_ranges(costs, island_count, rank_count, owners);
    double in_ranges = sk_heaviest_load(costs, island_count, rank_count, owners);
    if (in_ranges <= WORTH_SCATTERING * bound) {
        return;
    }
    int *scattered = sk_alloc(island_count, sizeof *scattered);
    place_greedily(costs, island_count, rank_count, scattered);
    refine(costs, island_count, rank_count, scattered);
    if (in_ranges >
        WORTH_SCATTERING * sk_heaviest_load(costs, island_count, rank_count, scattered)) {
        memcpy(owners, scattered, island_count * sizeof *owners);
    }
    free(scattered);
}
