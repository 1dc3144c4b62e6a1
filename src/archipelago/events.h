/* Applying events to a unit. */
#ifndef SK_ARCHIPELAGO_EVENTS_H
#define SK_ARCHIPELAGO_EVENTS_H

#include "archipelago/unit.h"

/* Applies those that fall at the island's tick, in file order, and sets unit->next_event. */
void sk_events_apply(sk_unit *unit);

/* Gives a unit that is about to be read the conditions that it has at the end of `tick`. */
void sk_events_restore(sk_unit *unit, int64_t tick);

#endif
