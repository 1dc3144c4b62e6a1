/* Routes by the distance between islands: along the Earth's surface, in km, if their positions are
 * geographic. */
#ifndef SK_ARCHIPELAGO_DISTANCE_H
#define SK_ARCHIPELAGO_DISTANCE_H

#include "archipelago/plan.h"

/* The mean distance from an island to its nearest. */
double sk_distance_spacing(const sk_plan *plan);

/* Adds a route of this length, unless it is too long. */
void sk_distance_add_route(sk_plan *plan, uint32_t from, uint32_t to, double distance);

/* Adds the routes between all the sites that are near enough. */
sk_status sk_distance_join_sites(sk_plan *plan, sk_error *error);

#endif
