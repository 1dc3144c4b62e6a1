#include "archipelago/routes.h"

#include <math.h>
#include <stdlib.h>

void sk_routes_init(sk_routes *routes, uint32_t island_count, bool complete)
{
    *routes = (sk_routes){.island_count = island_count, .complete = complete};
    routes->count = complete ? (uint64_t)island_count * (island_count - 1) : 0;
}

sk_route *sk_routes_extend(sk_routes *routes, size_t count)
{
    routes->list =
        sk_reserve(routes->list, &routes->capacity, routes->count + count, sizeof(sk_route));
    routes->count += count;
    return routes->list + routes->count - count;
}

void sk_routes_add(sk_routes *routes, uint32_t from, uint32_t to, double weight)
{
    if (from != to) {
        *sk_routes_extend(routes, 1) = (sk_route){from, to, weight};
    }
}

static int by_ends(const void *a, const void *b)
{
    const sk_route *x = a;
    const sk_route *y = b;
    if (x->to != y->to) {
        return x->to < y->to ? -1 : 1;
    }
    return (x->from > y->from) - (x->from < y->from);
}

static bool is_in_order(const sk_routes *routes)
{
    for (uint64_t i = 1; i < routes->count; i++) {
        if (by_ends(&routes->list[i - 1], &routes->list[i]) >= 0) {
            return false;
        }
    }
    return true;
}

static void sort_without_repeats(sk_routes *routes)
{
    if (is_in_order(routes)) {
        return;
    }
    qsort(routes->list, routes->count, sizeof(sk_route), by_ends);
    uint64_t kept = 1;
    for (uint64_t i = 1; i < routes->count; i++) {
        if (by_ends(&routes->list[kept - 1], &routes->list[i]) != 0) {
            routes->list[kept++] = routes->list[i];
        }
    }
    routes->count = kept;
}

void sk_routes_finish(sk_routes *routes)
{
    if (routes->complete) {
        return;
    }
    sort_without_repeats(routes);
    size_t islands = routes->island_count;
    routes->first_in = sk_alloc(islands + 1, sizeof(uint64_t));
    routes->first_out = sk_alloc(islands + 2, sizeof(uint64_t));
    routes->outward = sk_alloc(routes->count, sizeof(uint64_t));
    for (uint64_t i = 0; i < routes->count; i++) {
        routes->first_in[routes->list[i].to + 1]++;
        routes->first_out[routes->list[i].from + 2]++;
    }
    for (size_t island = 1; island <= islands; island++) {
        routes->first_in[island] += routes->first_in[island - 1];
        routes->first_out[island + 1] += routes->first_out[island];
    }
    /* Each start is one place too far along, and filling moves it to where it belongs. */
    for (uint64_t i = 0; i < routes->count; i++) {
        routes->outward[routes->first_out[routes->list[i].from + 1]++] = i;
    }
}

void sk_routes_free(sk_routes *routes)
{
    free(routes->list);
    free(routes->first_in);
    free(routes->first_out);
    free(routes->outward);
    free(routes->crossings);
    *routes = (sk_routes){0};
}

sk_route sk_route_at(const sk_routes *routes, uint64_t number)
{
    if (!routes->complete) {
        return routes->list[number];
    }
    uint32_t to = (uint32_t)(number / (routes->island_count - 1));
    uint32_t other = (uint32_t)(number % (routes->island_count - 1));
    return (sk_route){other + (other >= to), to, 1};
}

uint64_t sk_routes_first_in(const sk_routes *routes, uint32_t island)
{
    return routes->complete ? (uint64_t)island * (routes->island_count - 1)
                            : routes->first_in[island];
}

uint32_t sk_routes_out_count(const sk_routes *routes, uint32_t island)
{
    return routes->complete ? routes->island_count - 1
                            : (uint32_t)(routes->first_out[island + 1] - routes->first_out[island]);
}

sk_crossing sk_routes_crossing(const sk_routes *routes, uint32_t island, uint32_t i)
{
    return routes->crossings ? routes->crossings[routes->outward[routes->first_out[island] + i]]
                             : (sk_crossing){NAN, NAN};
}

sk_crossing *sk_routes_add_crossings(sk_routes *routes)
{
    if (!routes->crossings) {
        routes->crossings = sk_alloc(routes->count, sizeof *routes->crossings);
        for (uint64_t i = 0; i < routes->count; i++) {
            routes->crossings[i] = (sk_crossing){NAN, NAN};
        }
    }
    return routes->crossings;
}

double sk_routes_out_weight(const sk_routes *routes, uint32_t island)
{
    double total = 0;
    for (uint32_t i = 0; i < sk_routes_out_count(routes, island); i++) {
        total += sk_routes_out(routes, island, i).weight;
    }
    return total;
}

/* Union-find, with path halving. The root of a group is its first island. */
static uint32_t root_of(uint32_t *parents, uint32_t island)
{
    while (parents[island] != island) {
        parents[island] = parents[parents[island]];
        island = parents[island];
    }
    return island;
}

sk_route_groups sk_routes_groups(const sk_routes *routes, bool with_closed)
{
    uint32_t *parents = sk_alloc(routes->island_count, sizeof *parents);
    for (uint32_t i = 0; i < routes->island_count; i++) {
        parents[i] = i;
    }
    sk_route_groups groups = {routes->island_count};
    for (uint64_t i = 0; i < routes->count; i++) {
        uint32_t a = root_of(parents, routes->list[i].from);
        uint32_t b = root_of(parents, routes->list[i].to);
        if (a != b && (with_closed || routes->list[i].weight > 0)) {
            parents[a > b ? a : b] = a > b ? b : a;
            groups.count--;
        }
    }
    while (groups.count > 1 && root_of(parents, groups.outsider) == 0) {
        groups.outsider++;
    }
    free(parents);
    return groups;
}

int64_t sk_routes_find(const sk_routes *routes, uint32_t from, uint32_t to)
{
    uint64_t first = sk_routes_first_in(routes, to);
    uint64_t count = sk_routes_first_in(routes, to + 1) - first;
    if (from == to || count == 0) {
        return -1;
    }
    if (routes->complete) {
        return (int64_t)(first + from - (from > to));
    }
    sk_route wanted = {from, to, 0};
    const sk_route *found = bsearch(&wanted, routes->list + first, count, sizeof wanted, by_ends);
    return found ? found - routes->list : -1;
}
