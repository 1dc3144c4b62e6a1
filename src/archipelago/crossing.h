/* What it takes to cross a route: its length, death at sea, and land bridges. */
#ifndef SK_ARCHIPELAGO_CROSSING_H
#define SK_ARCHIPELAGO_CROSSING_H

#include "archipelago/plan.h"

/* The chance of surviving a voyage of this length. */
double sk_voyage_survival(const sk_migration *migration, double distance);

/* Whether these migrants can now walk the `i`th route out of an island. */
static inline bool sk_is_bridge(const sk_plan *plan, const sk_island *island,
                                const sk_migration *migration, uint32_t i)
{
    return migration->bridge_rate > 0 &&
           island->world.sea_level < sk_routes_crossing(&plan->routes, island->index, i).saddle;
}

/* Of that route: as the route file gives it, or else between the islands' positions, or else 0. */
double sk_route_length(const sk_plan *plan, uint32_t from, uint32_t i);

/* Their chance of dying on it. */
static inline double sk_crossing_mortality(const sk_plan *plan, const sk_island *island,
                                           const sk_migration *migration, uint32_t i)
{
    if (sk_is_bridge(plan, island, migration, i)) {
        return 0;
    }
    return migration->hazard > 0
               ? 1 - sk_voyage_survival(migration, sk_route_length(plan, island->index, i))
               : migration->mortality;
}

#endif
