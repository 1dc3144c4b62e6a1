/* One rank's share of an archipelago. */
#ifndef SK_PARALLEL_SHARE_H
#define SK_PARALLEL_SHARE_H

#include "archipelago/unit.h"
#include "parallel/team.h"

typedef struct {
    const sk_plan *plan;
    const sk_team *team;
    int *owners;    /* each island's rank */
    sk_unit *units; /* this rank's, in island order */
    uint32_t count;
    bool measured; /* whether they were placed by measured cost */
} sk_share;

/* Places the islands, and makes this rank's units, ready to be founded or read. It goes by `costs`,
 * if they are all sound; else by each island's creatures in `populations`; else by the founders.
 * Either may be NULL. */
void sk_share_init(sk_share *share, const sk_plan *plan, const sk_team *team, const double *costs,
                   const uint64_t *populations);
void sk_share_free(sk_share *share);

/* Collective. Returns every island's cost, which only rank 0 may rely on. */
double *sk_share_costs(const sk_share *share);

/* The unit of one of this rank's islands; NULL for any other. */
sk_unit *sk_share_unit(const sk_share *share, uint32_t island);

#endif
