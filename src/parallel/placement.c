#include "parallel/placement.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "base/memory.h"

static const double WORTH_SCATTERING = 1.03;

sk_ranks_text sk_ranks_describe(const sk_ranks *ranks)
{
    int64_t fewest = INT32_MAX, most = 0;
    for (int rank = 0; rank < ranks->count; rank++) {
        fewest = sk_min(fewest, ranks->threads[rank]);
        most = sk_max(most, ranks->threads[rank]);
    }
    char from[16] = "";
    if (fewest < most) {
        snprintf(from, sizeof from, "%d to ", (int)fewest);
    }
    sk_ranks_text said;
    snprintf(said.text, sizeof said.text, "%d rank%s with %s%d thread%s%s", ranks->count,
             ranks->count == 1 ? "" : "s", from, (int)most, most == 1 ? "" : "s",
             ranks->count == 1 ? "" : " each");
    return said;
}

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

/* The time of an island's tick, if it had a rank to itself. */
static double span_of(const sk_workload *work, uint32_t island, int threads)
{
    return work->costs[island] /
           (threads < work->breadths[island] ? threads : work->breadths[island]);
}

/* Each rank's work for each of its threads. */
static double *sum_loads(const sk_workload *work, const sk_ranks *ranks, const int *owners)
{
    double *loads = sk_alloc((size_t)ranks->count, sizeof *loads);
    for (uint32_t i = 0; i < work->count; i++) {
        loads[owners[i]] += work->costs[i] / ranks->threads[owners[i]];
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

double sk_heaviest_load(const sk_workload *work, const sk_ranks *ranks, const int *owners)
{
    double *loads = sum_loads(work, ranks, owners);
    double heaviest = loads[busiest_of(loads, ranks->count)];
    for (uint32_t i = 0; i < work->count; i++) {
        heaviest = fmax(heaviest, span_of(work, i, ranks->threads[owners[i]]));
    }
    free(loads);
    return heaviest;
}

/* Fills each rank in turn up to `limit`, but leaves an island for every later one. False if they
 * do not all fit. */
static bool fill_ranges(const sk_workload *work, const sk_ranks *ranks, double limit, int *owners)
{
    int rank = 0;
    double load = 0;
    for (uint32_t i = 0; i < work->count && rank < ranks->count; i++) {
        if (i > 0 && (load + work->costs[i] > limit * ranks->threads[rank] ||
                      work->count - i < (uint32_t)(ranks->count - rank))) {
            rank++;
            load = 0;
        }
        owners[i] = rank;
        load += work->costs[i];
    }
    return rank < ranks->count;
}

/* The best placement that gives each rank one range. Returns a load that no placement can beat. */
static double place_in_ranges(const sk_workload *work, const sk_ranks *ranks, int *owners)
{
    enum { HALVINGS = 24 };
    int64_t threads = 0, most = 0;
    for (int rank = 0; rank < ranks->count; rank++) {
        threads += ranks->threads[rank];
        most = sk_max(most, ranks->threads[rank]);
    }
    double total = 0, largest = 0, longest = 0;
    for (uint32_t i = 0; i < work->count; i++) {
        total += work->costs[i];
        largest = fmax(largest, work->costs[i]);
        longest = fmax(longest, span_of(work, i, (int)most));
        owners[i] = (int)((uint64_t)i * (uint64_t)ranks->count / work->count);
    }
    double even = total / (double)threads;
    double low = fmax(largest / (double)most, even), high = 3 * fmax(largest, even);
    for (int i = 0; total > 0 && i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(fill_ranges(work, ranks, middle, owners) ? &high : &low) = middle;
    }
    if (total > 0) {
        fill_ranges(work, ranks, high, owners);
    }
    return fmax(longest, even);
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

/* The heaviest island that is left goes to the lightest rank, and of idle ranks to the one with
 * most threads. */
static void place_greedily(const sk_workload *work, const sk_ranks *ranks, int *owners)
{
    size_t rank_count = (size_t)ranks->count;
    weighed *islands = sk_alloc(work->count, sizeof *islands);
    weighed *loads = sk_alloc(rank_count, sizeof *loads);
    for (uint32_t i = 0; i < work->count; i++) {
        islands[i] = (weighed){work->costs[i], i};
    }
    for (uint32_t rank = 0; rank < rank_count; rank++) {
        loads[rank] = (weighed){ranks->threads[rank], rank};
    }
    qsort(islands, work->count, sizeof *islands, heaviest_first);
    qsort(loads, rank_count, sizeof *loads, heaviest_first);
    for (size_t i = 0; i < rank_count; i++) {
        loads[i].cost = -loads[i].cost;
    }
    for (uint32_t i = 0; i < work->count; i++) {
        owners[islands[i].index] = (int)loads[0].index;
        loads[0].cost = fmax(0, loads[0].cost) + islands[i].cost / ranks->threads[loads[0].index];
        sink(loads, rank_count);
    }
    free(islands);
    free(loads);
}

/* Makes the swap of two islands that most relieves the busiest rank, if any does. Returns how many
 * swaps it looked at, or 0 if it made none. */
static double swap_best(const sk_workload *work, const sk_ranks *ranks, int *owners, double *loads)
{
    const int *threads = ranks->threads;
    int busiest = busiest_of(loads, ranks->count);
    double best = loads[busiest] * (1 - 1e-6), looked = 0;
    uint32_t given = 0, taken = 0;
    for (uint32_t i = 0; i < work->count; i++) {
        for (uint32_t j = 0; owners[i] == busiest && j < work->count; j++) {
            looked++;
            double shift = work->costs[i] - work->costs[j];
            double worse = fmax(loads[busiest] - shift / threads[busiest],
                                loads[owners[j]] + shift / threads[owners[j]]);
            if (worse < best && span_of(work, i, threads[owners[j]]) <=
                                    fmax(best, span_of(work, i, threads[busiest]))) {
                best = worse;
                given = i;
                taken = j;
            }
        }
    }
    if (given == taken) {
        return 0;
    }
    double shift = work->costs[given] - work->costs[taken];
    loads[busiest] -= shift / threads[busiest];
    loads[owners[taken]] += shift / threads[owners[taken]];
    owners[given] = owners[taken];
    owners[taken] = busiest;
    return looked;
}

/* With few islands a rank, the greedy placement alone can be a third above the best. With many it
 * is close, which is as well, since looking at their swaps would take too long. */
static void refine(const sk_workload *work, const sk_ranks *ranks, int *owners)
{
    static const double MOST_SWAPS = 5e7;
    double *loads = sum_loads(work, ranks, owners);
    double left = (double)work->count * work->count / ranks->count < MOST_SWAPS ? MOST_SWAPS : 0;
    while (left > 0) {
        double looked = swap_best(work, ranks, owners, loads);
        left = looked > 0 ? left - looked : 0;
    }
    free(loads);
}

void sk_place_islands(const sk_workload *work, const sk_ranks *ranks, int *owners)
{
    double bound = place_in_ranges(work, ranks, owners);
    double in_ranges = sk_heaviest_load(work, ranks, owners);
    if (in_ranges <= WORTH_SCATTERING * bound) {
        return;
    }
    int *scattered = sk_alloc(work->count, sizeof *scattered);
    place_greedily(work, ranks, scattered);
    refine(work, ranks, scattered);
    if (in_ranges > WORTH_SCATTERING * sk_heaviest_load(work, ranks, scattered)) {
        memcpy(owners, scattered, work->count * sizeof *owners);
    }
    free(scattered);
}
