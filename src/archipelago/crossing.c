#include "archipelago/crossing.h"

#include <math.h>

#include "archipelago/distance.h"
#include "base/maths.h"

double sk_voyage_survival(const sk_migration *migration, double distance)
{
    return (1 - migration->mortality) * sk_exp(-migration->hazard * distance);
}

double sk_route_length(const sk_plan *plan, uint32_t from, uint32_t i)
{
    double given = sk_routes_crossing(&plan->routes, from, i).distance;
    return isfinite(given)
               ? given
               : sk_distance_between(plan, from, sk_routes_out(&plan->routes, from, i).to);
}
