#include "archipelago/distance.h"

#include <math.h>
#include <stdlib.h>

#include "archipelago/nearby.h"
#include "base/maths.h"

enum { MOST_STORED_ROUTES = 50000000 };

static const double EARTH_RADIUS = 6371.0;

/* Geographic positions go on a unit sphere, where the poles and the antimeridian are not special.
 */
static sk_kd_point point_of(const sk_plan *plan, uint32_t island)
{
    const sk_site *site = &plan->sites[island];
    if (plan->positions != SK_GEOGRAPHIC) {
        return (sk_kd_point){{site->x, site->y, 0}, island};
    }
    double ring = sk_cos_turns(site->y / 360);
    return (sk_kd_point){{ring * sk_cos_turns(site->x / 360), ring * sk_sin_turns(site->x / 360),
                          sk_sin_turns(site->y / 360)},
                         island};
}

static void index_sites(const sk_plan *plan, sk_nearby *nearby)
{
    sk_kd_point *points = sk_alloc(plan->model.island_count, sizeof *points);
    for (uint32_t i = 0; i < plan->model.island_count; i++) {
        points[i] = point_of(plan, i);
    }
    sk_nearby_init(nearby, points, plan->model.island_count);
    free(points);
}

static double distance_of(const sk_plan *plan, double straight)
{
    return plan->positions == SK_GEOGRAPHIC ? 2 * EARTH_RADIUS * sk_asin(fmin(1, straight / 2))
                                            : straight;
}

double sk_distance_between(const sk_plan *plan, uint32_t a, uint32_t b)
{
    if (plan->positions == SK_UNPOSITIONED) {
        return 0;
    }
    sk_kd_point from = point_of(plan, a);
    sk_kd_point to = point_of(plan, b);
    double squares = 0;
    for (size_t axis = 0; axis < SK_COUNT(from.at); axis++) {
        squares += (to.at[axis] - from.at[axis]) * (to.at[axis] - from.at[axis]);
    }
    return distance_of(plan, sqrt(squares));
}

double sk_distance_spacing(const sk_plan *plan)
{
    uint32_t count = plan->model.island_count;
    sk_nearby nearby;
    index_sites(plan, &nearby);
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

double sk_distance_weight(const sk_migration *migration, double distance)
{
    return sk_exp(-distance / migration->distance_scale);
}

/* Sets `found` to the islands that have a route to this one, with their distances. A chord is never
 * longer than its arc, so it bounds the search. */
static void find_sources(const sk_plan *plan, const sk_nearby *nearby, const sk_kd_point *point,
                         sk_kd_hits *found)
{
    double unit = plan->positions == SK_GEOGRAPHIC ? EARTH_RADIUS : 1;
    double longest = plan->migration.max_distance;
    sk_nearby_within(nearby, point, longest / unit * (1 + 1e-12), found); /* despite rounding */
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        sk_kd_hit hit = found->list[i];
        double distance = distance_of(plan, hit.distance);
        if (hit.distance * unit <= longest && distance <= longest) {
            found->list[kept++] = (sk_kd_hit){hit.id, distance};
        }
    }
    found->count = kept;
}

/* Sets starts[i] to where the routes into island i begin, and returns how many routes there are. It
 * stops early at too many. */
static uint64_t count_routes(const sk_plan *plan, const sk_nearby *nearby, uint32_t *starts)
{
    sk_kd_hits found = {0};
    uint64_t total = 0;
    for (uint32_t i = 0; i < nearby->count && total <= MOST_STORED_ROUTES; i++) {
        find_sources(plan, nearby, &nearby->points[i], &found);
        starts[nearby->points[i].id + 1] = (uint32_t)found.count;
        total += found.count;
    }
    free(found.list);
    for (uint32_t island = 0; island < nearby->count; island++) {
        starts[island + 1] += starts[island];
    }
    return total;
}

static int by_id(const void *a, const void *b)
{
    uint32_t x = ((const sk_kd_hit *)a)->id;
    uint32_t y = ((const sk_kd_hit *)b)->id;
    return (x > y) - (x < y);
}

static void fill_routes(const sk_plan *plan, const sk_nearby *nearby, const uint32_t *starts,
                        sk_route *routes)
{
    sk_kd_hits found = {0};
    for (uint32_t i = 0; i < nearby->count; i++) {
        uint32_t to = nearby->points[i].id;
        find_sources(plan, nearby, &nearby->points[i], &found);
        qsort(found.list, found.count, sizeof *found.list, by_id);
        for (size_t k = 0; k < found.count; k++) {
            routes[starts[to] + k] = (sk_route){
                found.list[k].id, to, sk_distance_weight(&plan->migration, found.list[k].distance)};
        }
    }
    free(found.list);
}

/* Counting first lets each route go straight to its final place, and refuses too many before they
 * take any memory. */
sk_status sk_distance_join_sites(sk_plan *plan, sk_error *error)
{
    sk_nearby nearby;
    index_sites(plan, &nearby);
    uint32_t *starts = sk_alloc(nearby.count + 1, sizeof *starts);
    uint64_t total = count_routes(plan, &nearby, starts);
    if (total > 0 && total <= MOST_STORED_ROUTES) {
        fill_routes(plan, &nearby, starts, sk_routes_extend(&plan->routes, total));
    }
    free(starts);
    sk_nearby_free(&nearby);
    if (total > MOST_STORED_ROUTES) {
        return sk_fail(error, SK_BAD_INPUT,
                       "migration.max_distance: this gives more than %d routes; lower it",
                       MOST_STORED_ROUTES);
    }
    return SK_OK;
}
