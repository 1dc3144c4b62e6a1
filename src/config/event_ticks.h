/* The ticks at which events could bring an island into a state not seen before, which are all that
 * a check need look at. Between two of them, ramps move in straight lines and a pattern of repeats
 * only recurs. A series is taken for a ramp, so a check must add its peaks. */
#ifndef SK_CONFIG_EVENT_TICKS_H
#define SK_CONFIG_EVENT_TICKS_H

#include "archipelago/event_queue.h"
#include "archipelago/plan.h"

typedef struct {
    sk_event_queue queue;
    int64_t end;      /* of the run */
    int64_t period;   /* of the check itself, if it looks only at some ticks; by default 1 */
    int64_t unbroken; /* no pattern has been seen before this tick */
    size_t passed;    /* occasions since the last search for a pattern */
} sk_event_ticks;

void sk_event_ticks_init(sk_event_ticks *ticks, const sk_plan *plan, uint32_t island,
                         sk_event_filter wanted);
void sk_event_ticks_free(sk_event_ticks *ticks);

/* The first after `tick`, up to which all have been looked at; or SK_NO_MORE. */
int64_t sk_event_ticks_next(sk_event_ticks *ticks, int64_t tick);

/* Whether this is the first island to have its list of wanted events, and this `variant` of
 * anything else that a check depends on. `seen` starts as {0}. */
bool sk_event_history_is_new(sk_sparse *seen, const sk_plan *plan, uint32_t island,
                             sk_event_filter wanted, uint64_t variant);

#endif
