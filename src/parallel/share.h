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
} sk_share;

/* Places the islands, and makes this rank's units, ready to be founded or read. `populations`
 * gives each island's creatures; NULL goes by the founders. */
void sk_share_init(sk_share *share, const sk_plan *plan, const sk_team *team,
                   const uint64_t *populations);
void sk_share_free(sk_share *share);

/* The unit of one of this rank's islands; NULL for any other. */
sk_unit *sk_share_unit(const sk_share *share, uint32_t island);

#endif
