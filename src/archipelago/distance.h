/* Routes by the distance between islands: along the Earth's surface, in km, if their positions are
 * geographic. */
#ifndef SK_ARCHIPELAGO_DISTANCE_H
#define SK_ARCHIPELAGO_DISTANCE_H

#include "archipelago/plan.h"

/* 0 if the islands have no positions. */
double sk_distance_between(const sk_plan *plan, uint32_t a, uint32_t b);

/* The mean distance from an island to its nearest. */
double sk_distance_spacing(const sk_plan *plan);

/* The weight of a route of this length. */
double sk_distance_weight(const sk_migration *migration, double distance);

/* Adds the routes between all the sites that are near enough. */
sk_status sk_distance_join_sites(sk_plan *plan, sk_error *error);

#endif
