/* What a set of islands asks of the cores, for placing them and for choosing ranks and threads. */
#ifndef SK_PARALLEL_WORKLOAD_H
#define SK_PARALLEL_WORKLOAD_H

#include "archipelago/plan.h"

typedef struct {
    uint32_t count;   /* of islands */
    double *costs;    /* each one's work in a tick, over all threads */
    double *breadths; /* how many threads each can keep busy */
    bool lacks_tiles; /* one could keep more busy if it had tiles */
} sk_workload;

#define SK_TILES_ADVICE                                                                            \
    "with world.tile above 0, its default under \"version\": 2, threads could share a large "      \
    "island"

/* It goes by `costs`; else by each island's creatures in `populations`; else by the founders.
 * Either may be NULL. */
sk_workload sk_workload_of(const sk_plan *plan, const double *costs, const uint64_t *populations);
void sk_workload_free(sk_workload *work);

/* The most cores that are worth asking for, and a way to divide them. */
typedef struct {
    int cores, ranks, threads;
    double largest; /* the heaviest island's share of the work */
} sk_layout;

sk_layout sk_workload_layout(const sk_workload *work);

#endif
