/* Looks at the numbers of a route file for signs that they are not what they are read as. No guess
 * changes a run. */
#include <math.h>

#include "config/route_file.h"

/* Published tables are rounded. */
static bool is_about(double value, double wanted)
{
    return fabs(value - wanted) <= 0.02 * wanted;
}

/* Shares that add up to 1 are meant as weights, and rates that add up to migration.probability come
 * to the same. */
static bool look_like_rates(const sk_route_file *file)
{
    const sk_routes *routes = &file->plan->routes;
    bool rescaled = false;
    for (uint32_t from = 0; from < routes->island_count; from++) {
        double total = sk_routes_out_weight(routes, from);
        if (total > 1 && !is_about(total, 1)) {
            return false;
        }
        rescaled |= total > 0 && (!is_about(total, 1) || file->stays[from] != 0) &&
                    !is_about(total, file->plan->migration.probability);
    }
    return rescaled;
}

typedef struct {
    uint64_t two_way, symmetric; /* routes with one back; and with the same number on it */
    double least, most;
} pattern;

static pattern pattern_of(const sk_routes *routes)
{
    pattern found = {.least = INFINITY};
    for (uint64_t i = 0; i < routes->count; i++) {
        sk_route route = routes->list[i];
        int64_t back = sk_routes_find(routes, route.to, route.from);
        found.two_way += back >= 0;
        found.symmetric += back >= 0 && is_about(routes->list[back].weight, route.weight);
        found.least = fmin(found.least, route.weight);
        found.most = fmax(found.most, route.weight);
    }
    return found;
}

/* Distances vary, are the same both ways or given once, and are large or there for every pair. */
static bool look_like_distances(const sk_route_file *file)
{
    const sk_routes *routes = &file->plan->routes;
    uint64_t pairs = (uint64_t)routes->island_count * (routes->island_count - 1);
    pattern found = pattern_of(routes);
    if (routes->island_count < 3 || found.least >= found.most || sk_route_has_stays(file)) {
        return false;
    }
    if (found.two_way == 0) {
        return 2 * routes->count == pairs && found.most > 10;
    }
    return found.symmetric == routes->count && found.most > (routes->count == pairs ? 1 : 100);
}

/* In a backward matrix, what adds up to 1 is where each island's creatures came from. */
static bool look_backward(const sk_route_file *file)
{
    const sk_routes *routes = &file->plan->routes;
    bool forward = true;
    for (uint32_t island = 0; island < routes->island_count; island++) {
        double arriving = file->stays[island];
        for (uint64_t i = routes->first_in[island]; i < routes->first_in[island + 1]; i++) {
            arriving += routes->list[i].weight;
        }
        if (fabs(arriving - 1) > 1e-3) {
            return false;
        }
        forward &= is_about(file->stays[island] + sk_routes_out_weight(routes, island), 1);
    }
    return !forward && sk_route_has_stays(file);
}

static void guess(sk_route_file *file)
{
    if (look_like_rates(file)) {
        sk_read_warning(file->reader,
                        "%s: these look like rates, but are read as weights, which only share out "
                        "those whom migration.probability sends; set migration.values to rates, or "
                        "to weights if that is meant",
                        file->name);
    } else if (look_like_distances(file)) {
        sk_read_warning(file->reader,
                        "%s: these look like distances, but are read as weights, so most migrants "
                        "go farthest; set migration.values to distances, or to weights if that is "
                        "meant",
                        file->name);
    }
}

void sk_route_doubt_values(sk_route_file *file)
{
    const sk_routes *routes = &file->plan->routes;
    int32_t values = file->plan->migration.values;
    if (!file->declared) {
        guess(file);
    }
    if (values == SK_WEIGHTS && sk_route_has_stays(file)) {
        sk_read_note(file->reader, "%s: %s not used; migration.probability says how many leave",
                     file->name,
                     file->is_matrix ? "the diagonal is" : "routes from an island to itself are");
    }
    if ((values == SK_RATES || !file->declared) && look_backward(file)) {
        sk_read_warning(file->reader,
                        "%s: the numbers into each island add up to 1, and those out of it do not; "
                        "if these are backward rates, swap sources and destinations",
                        file->name);
    }
    if (values == SK_DISTANCES && routes->count > 0 && pattern_of(routes).two_way == 0) {
        sk_read_warning(file->reader,
                        "%s: every route goes one way only; a list needs a row for each direction",
                        file->name);
    }
}
