#include "archipelago/crossing.h"

#include <math.h>

#include "archipelago/distance.h"
#include "base/maths.h"

double sk_voyage_survival(const sk_migration *migration, double distance)
{
    return (1 - migration->mortality) * sk_exp(-migration->hazard * distance);
}

bool sk_is_bridge(const sk_plan *plan, const sk_island *island, const sk_migration *migration,
                  uint32_t i)
{
    return migration->bridge_rate > 0 &&
           island->world.sea_level < sk_routes_crossing(&plan->routes, island->index, i).saddle;
}

/* As the route file gives it, or else between the islands' positions, or else 0. */
static double length_of(const sk_plan *plan, uint32_t from, uint32_t i)
{
    double given = sk_routes_crossing(&plan->routes, from, i).distance;
    return isfinite(given)
               ? given
               : sk_distance_between(plan, from, sk_routes_out(&plan->routes, from, i).to);
}

double sk_crossing_mortality(const sk_plan *plan, const sk_island *island,
                             const sk_migration *migration, uint32_t i)
{
    if (sk_is_bridge(plan, island, migration, i)) {
        return 0;
    }
    return migration->hazard > 0
               ? 1 - sk_voyage_survival(migration, length_of(plan, island->index, i))
               : migration->mortality;
}
