/* Immigrants from the mainland. Each island draws its own, so no message is needed. */
#ifndef SK_ARCHIPELAGO_ARRIVALS_H
#define SK_ARCHIPELAGO_ARRIVALS_H

#include "archipelago/plan.h"

/* Lands those of this tick, before it is lived. */
void sk_arrivals_land(const sk_plan *plan, sk_island *island);

#endif
