/* What it takes to cross a route: its length, death at sea, and land bridges. */
#ifndef SK_ARCHIPELAGO_CROSSING_H
#define SK_ARCHIPELAGO_CROSSING_H

#include "archipelago/plan.h"

/* The chance of surviving a voyage of this length. */
double sk_voyage_survival(const sk_migration *migration, double distance);

/* Whether these migrants can now walk the `i`th route out of an island. */
bool sk_is_bridge(const sk_plan *plan, const sk_island *island, const sk_migration *migration,
                  uint32_t i);

/* Their chance of dying on it. */
double sk_crossing_mortality(const sk_plan *plan, const sk_island *island,
                             const sk_migration *migration, uint32_t i);

#endif
