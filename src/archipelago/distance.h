/* Routes by the distance between islands: along the Earth's surface, in km, if their positions are
 * geographic. */
#ifndef SK_ARCHIPELAGO_DISTANCE_H
#define SK_ARCHIPELAGO_DISTANCE_H

#include "archipelago/plan.h"

/* The mean distance from an island to its nearest. */
double sk_distance_spacing(const sk_plan *plan);

/* The weight of a route of this length. */
double sk_distance_weight(const sk_migration *migration, double distance);

/* Adds the routes between all the sites that are near enough. */
sk_status sk_distance_join_sites(sk_plan *plan, sk_error *error);

#endif
