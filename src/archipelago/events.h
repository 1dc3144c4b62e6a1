/* Applying events to a deme. */
#ifndef SK_ARCHIPELAGO_EVENTS_H
#define SK_ARCHIPELAGO_EVENTS_H

#include "archipelago/deme.h"

/* Applies those that fall at the island's tick, in file order, and sets deme->next_event. */
void sk_events_apply(sk_deme *deme);

/* Gives a deme that is about to be read the conditions that it has at the end of `tick`. */
void sk_events_restore(sk_deme *deme, int64_t tick);

#endif
