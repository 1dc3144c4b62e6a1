#include "parallel/placement.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const double WORTH_SCATTERING = 1.03;

/* Each island goes to the rank whose equal share of the total holds its middle. Returns the
 * heaviest load. */
static double place_in_ranges(const double *costs, uint32_t count, int ranks, int *owners)
{
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += costs[i];
    }
    double before = 0, load = 0, heaviest = 0;
    for (uint32_t i = 0; i < count; i++) {
        double middle = total > 0 ? (before + costs[i] / 2) / total : (i + 0.5) / count;
        owners[i] = (int)fmin(ranks - 1, middle * ranks);
        load = costs[i] + (i > 0 && owners[i] == owners[i - 1] ? load : 0);
        heaviest = fmax(heaviest, load);
        before += costs[i];
    }
    return heaviest;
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

/* The heaviest island that is left goes to the lightest rank. Returns the heaviest load. */
static double place_greedily(const double *costs, uint32_t count, int ranks, int *owners)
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
    double heaviest = 0;
    for (uint32_t i = 0; i < count; i++) {
        owners[islands[i].index] = (int)loads[0].index;
        loads[0].cost += islands[i].cost;
        heaviest = fmax(heaviest, loads[0].cost);
        sink(loads, (size_t)ranks);
    }
    free(islands);
    free(loads);
    return heaviest;
}

void sk_place_islands(const double *costs, uint32_t island_count, int rank_count, int *owners)
{
    int *scattered = sk_alloc(island_count, sizeof *scattered);
    double in_ranges = place_in_ranges(costs, island_count, rank_count, owners);
    if (in_ranges > WORTH_SCATTERING * place_greedily(costs, island_count, rank_count, scattered)) {
        memcpy(owners, scattered, island_count * sizeof *owners);
    }
    free(scattered);
}
