/* One rank's share of an archipelago. */
#ifndef SK_PARALLEL_SHARE_H
#define SK_PARALLEL_SHARE_H

#include "parallel/placement.h"
#include "parallel/team.h"
#include "sim/sim.h"

typedef struct {
    sk_sim sim; /* this rank's islands */
    const sk_team *team;
    int *owners; /* each island's rank */
    sk_ranks ranks;
    bool measured; /* whether they were placed by measured cost */
} sk_share;

/* Collective. Places the islands, and makes this rank's demes, ready to be founded or read. It goes
 * by `costs`, if they are all sound; else by each island's creatures in `populations`; else by the
 * founders. Either may be NULL. */
void sk_share_init(sk_share *share, const sk_plan *plan, const sk_team *team, const double *costs,
                   const uint64_t *populations);
void sk_share_free(sk_share *share);

/* Collective. Returns every island's cost. */
double *sk_share_costs(const sk_share *share);

#endif
