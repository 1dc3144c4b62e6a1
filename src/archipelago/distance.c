#include "archipelago/distance.h"

#include <math.h>
#include <stdlib.h>

#include "archipelago/nearby.h"
#include "base/maths.h"

enum { MOST_STORED_ROUTES = 50000000 };

static const double EARTH_RADIUS = 6371.0;

/* Geographic positions go on a unit sphere, where the poles and the antimeridian are not special.
 */
static sk_kd_point *locate(const sk_plan *plan)
{
    sk_kd_point *points = sk_alloc(plan->model.island_count, sizeof *points);
    for (uint32_t i = 0; i < plan->model.island_count; i++) {
        const sk_site *site = &plan->sites[i];
        points[i] = (sk_kd_point){{site->x, site->y, 0}, i};
        if (plan->positions == SK_GEOGRAPHIC) {
            double ring = sk_cos_turns(site->y / 360);
            points[i] =
                (sk_kd_point){{ring * sk_cos_turns(site->x / 360),
                               ring * sk_sin_turns(site->x / 360), sk_sin_turns(site->y / 360)},
                              i};
        }
    }
    return points;
}

static double distance_of(const sk_plan *plan, double straight)
{
    return plan->positions == SK_GEOGRAPHIC ? 2 * EARTH_RADIUS * sk_asin(fmin(1, straight / 2))
                                            : straight;
}

double sk_distance_spacing(const sk_plan *plan)
{
    uint32_t count = plan->model.island_count;
    sk_kd_point *points = locate(plan);
    sk_nearby nearby;
    sk_nearby_init(&nearby, points, count);
    free(points);
    /* The tree's order suits the cache, but the sum must be in the islands' order. */
    double *nearest = sk_alloc(count, sizeof *nearest);
    for (uint32_t i = 0; i < count; i++) {
        nearest[nearby.points[i].id] = sk_nearby_nearest(&nearby, &nearby.points[i]);
    }
    double sum = 0;
    for (uint32_t i = 0; count > 1 && i < count; i++) {
        sum += distance_of(plan, nearest[i]);
    }
    free(nearest);
    sk_nearby_free(&nearby);
    return sum / count;
}

void sk_distance_add_route(sk_plan *plan, uint32_t from, uint32_t to, double distance)
{
    if (distance <= plan->migration.max_distance) {
        sk_routes_add(&plan->routes, from, to, sk_exp(-distance / plan->migration.distance_scale));
    }
}

/* A chord is never longer than its arc, so it bounds the search. The routes come in their final
 * order, and need no sorting. */
sk_status sk_distance_join_sites(sk_plan *plan, sk_error *error)
{
    uint32_t count = plan->model.island_count;
    double unit = plan->positions == SK_GEOGRAPHIC ? EARTH_RADIUS : 1;
    double longest = plan->migration.max_distance;
    double radius = longest / unit * (1 + 1e-12); /* so that rounding loses nobody */
    sk_kd_point *points = locate(plan);
    sk_nearby nearby;
    sk_nearby_init(&nearby, points, count);
    sk_kd_hits found = {0};
    for (uint32_t to = 0; to < count && plan->routes.count <= MOST_STORED_ROUTES; to++) {
        sk_nearby_within(&nearby, &points[to], radius, &found);
        for (size_t i = 0; i < found.count; i++) {
            sk_kd_hit from = found.list[i];
            if (from.distance * unit <= longest) {
                sk_distance_add_route(plan, from.id, to, distance_of(plan, from.distance));
            }
        }
    }
    free(found.list);
    sk_nearby_free(&nearby);
    free(points);
    if (plan->routes.count > MOST_STORED_ROUTES) {
        return sk_fail(error, SK_BAD_INPUT,
                       "migration.max_distance: this gives more than %d routes; lower it",
                       MOST_STORED_ROUTES);
    }
    return SK_OK;
}
