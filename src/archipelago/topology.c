#include "archipelago/topology.h"

#include <math.h>
#include <stdlib.h>

#include "base/maths.h"

enum { MOST_STORED_ROUTES = 50000000 };

static const double EARTH_RADIUS = 6371.0;

typedef struct {
    double x, y, z;
} point;

static point *locate(const sk_plan *plan)
{
    point *points = sk_alloc(plan->model.island_count, sizeof *points);
    for (uint32_t i = 0; i < plan->model.island_count; i++) {
        const sk_site *site = &plan->sites[i];
        points[i] = (point){site->x, site->y, 0};
        if (plan->positions == SK_GEOGRAPHIC) {
            double ring = sk_cos_turns(site->y / 360);
            points[i] = (point){ring * sk_cos_turns(site->x / 360),
                                ring * sk_sin_turns(site->x / 360), sk_sin_turns(site->y / 360)};
        }
    }
    return points;
}

static double chord(point a, point b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

static double distance_of(const sk_plan *plan, double straight)
{
    return plan->positions == SK_GEOGRAPHIC ? 2 * EARTH_RADIUS * sk_asin(fmin(1, straight / 2))
                                            : straight;
}

double sk_topology_spacing(const sk_plan *plan)
{
    uint32_t count = plan->model.island_count;
    point *points = locate(plan);
    double sum = 0;
    for (uint32_t a = 0; count > 1 && a < count; a++) {
        double nearest = INFINITY;
        for (uint32_t b = 0; b < count; b++) {
            nearest = a == b ? nearest : fmin(nearest, chord(points[a], points[b]));
        }
        sum += distance_of(plan, nearest);
    }
    free(points);
    return sum / count;
}

static void join(sk_routes *routes, uint32_t a, uint32_t b, double weight)
{
    sk_routes_add(routes, a, b, weight);
    sk_routes_add(routes, b, a, weight);
}

static sk_status join_by_distance(sk_plan *plan, sk_error *error)
{
    const sk_migration *migration = &plan->migration;
    double unit = plan->positions == SK_GEOGRAPHIC ? EARTH_RADIUS : 1;
    point *points = locate(plan);
    for (uint32_t a = 0; a < plan->model.island_count; a++) {
        for (uint32_t b = 0; b < a && plan->routes.count <= MOST_STORED_ROUTES; b++) {
            double straight = chord(points[a], points[b]);
            /* A chord is never longer than its arc, and is much cheaper. */
            double distance =
                straight * unit <= migration->max_distance ? distance_of(plan, straight) : INFINITY;
            if (distance <= migration->max_distance) {
                join(&plan->routes, a, b, sk_exp(-distance / migration->distance_scale));
            }
        }
    }
    free(points);
    if (plan->routes.count > MOST_STORED_ROUTES) {
        return sk_fail(error, SK_BAD_INPUT,
                       "migration.max_distance: this gives more than %d routes; lower it",
                       MOST_STORED_ROUTES);
    }
    return SK_OK;
}

sk_status sk_topology_build(sk_plan *plan, sk_error *error)
{
    uint32_t count = plan->model.island_count;
    sk_topology topology = (sk_topology)plan->migration.topology;
    sk_routes_init(&plan->routes, count, topology == SK_COMPLETE);
    if (topology == SK_DISTANCE && join_by_distance(plan, error) != SK_OK) {
        return error->status;
    }
    for (uint32_t i = 0; (topology == SK_RING || topology == SK_LINE) && i < count; i++) {
        if (i + 1 < count || topology == SK_RING) {
            join(&plan->routes, i, (i + 1) % count, 1);
        }
    }
    sk_routes_finish(&plan->routes);
    return SK_OK;
}
