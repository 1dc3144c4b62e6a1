/* The ticks at which events could bring an island's species into a state not seen before. Between
 * two such ticks, ramps move in straight lines and a pattern of repeats only recurs. */
#ifndef SK_CONFIG_CUES_H
#define SK_CONFIG_CUES_H

#include "archipelago/plan.h"

typedef struct {
    const sk_event **events; /* those that bear on the species, the most frequent first */
    size_t count;
    int64_t end; /* of the run */
} sk_cues;

void sk_cues_init(sk_cues *cues, const sk_plan *plan, uint32_t island);
void sk_cues_free(sk_cues *cues);

/* The first after `tick`, which is -1 or the cue before; or SK_NO_MORE. */
int64_t sk_cues_next(const sk_cues *cues, int64_t tick);

#endif
