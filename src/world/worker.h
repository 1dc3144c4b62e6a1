/* What each thread holds while it works on a tiled island: its own copy of the island's struct and
 * of the populations'. They point at the same cells and creatures, but have their own streams and
 * counts, so the world's functions and the kinds run on them unchanged. */
#ifndef SK_WORLD_WORKER_H
#define SK_WORLD_WORKER_H

#include "base/threads.h"
#include "world/island.h"

typedef struct sk_worker sk_worker;

typedef struct sk_workers {
    sk_island *island;
    sk_worker **all; /* for each thread; NULL until it has worked here */
    uint32_t count;
    unsigned edition; /* rises whenever the copies must be made again */
    _Alignas(SK_CACHE_LINE) atomic_uint used[SK_MOST_SPECIES]; /* slots, of each species */
    atomic_flag among_unborn;
} sk_workers;

void sk_workers_free(sk_workers *workers);

/* Call before a stage, if the island's struct or a population's has changed. */
void sk_workers_renew(sk_workers *workers, sk_island *island);

/* Likewise, and makes room for so many births and conceptions of each species. */
void sk_workers_expect(sk_workers *workers, const uint32_t *births, const uint32_t *conceptions);

/* The island as this thread sees it. */
sk_island *sk_workers_enter(sk_workers *workers, const sk_thread *thread);

/* After a stage with births: counts the slots that were given out. Some are left empty. */
void sk_workers_count_slots(sk_workers *workers);

/* Adds what the copies have counted to the island's own. */
void sk_workers_gather(sk_workers *workers);

/* For a thread's copy of a population. The first gives it more slots for newborns, from
 * living.count up to `limit`. The second returns a slot among the unborn. */
void sk_worker_claim_slots(sk_population *population);
uint32_t sk_worker_claim_embryo(const sk_population *population);

#endif
