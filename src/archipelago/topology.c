#include "archipelago/topology.h"

#include <stdlib.h>

#include "archipelago/distance.h"
#include "base/maths.h"

static void join(sk_routes *routes, uint32_t a, uint32_t b, double weight)
{
    sk_routes_add(routes, a, b, weight);
    sk_routes_add(routes, b, a, weight);
}

/* A ring is a torus of one row, and a line is a grid of one row. */
static void join_lattice(sk_routes *routes, uint32_t columns, bool wraps)
{
    uint32_t count = routes->island_count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t column = i % columns;
        if (wraps || column + 1 < columns) {
            join(routes, i, i - column + (column + 1) % columns, 1);
        }
        if (wraps || i + columns < count) {
            join(routes, i, (i + columns) % count, 1);
        }
    }
}

/* Each island owns `each` links, and `ends` holds where they lead. */
static bool linked(const uint32_t *ends, size_t each, uint32_t a, uint32_t b)
{
    bool found = a == b;
    for (size_t i = 0; i < each; i++) {
        found |= ends[a * each + i] == b || ends[b * each + i] == a;
    }
    return found;
}

/* Watts and Strogatz's graph. A link stays if no free island turns up, as when nearly all are
 * joined. */
static void join_small_world(sk_plan *plan)
{
    enum { TRIES = 64 };
    uint32_t count = plan->model.island_count;
    size_t each = (size_t)sk_min(plan->migration.neighbours, count / 2);
    uint32_t *ends = sk_alloc(count * each, sizeof *ends);
    for (size_t link = 0; link < count * each; link++) {
        ends[link] = (uint32_t)((link / each + link % each + 1) % count);
    }
    sk_random random = sk_random_keyed(plan->topology_seed, 0, 0, "topology");
    for (size_t link = 0; link < count * each; link++) {
        uint32_t owner = (uint32_t)(link / each);
        bool moves = sk_random_chance(&random, plan->migration.rewiring);
        for (int attempt = 0; moves && attempt < TRIES; attempt++) {
            uint32_t other = sk_random_below(&random, count);
            moves = linked(ends, each, owner, other);
            ends[link] = moves ? ends[link] : other;
        }
        join(&plan->routes, owner, ends[link], 1);
    }
    free(ends);
}

sk_status sk_topology_build(sk_plan *plan, sk_error *error)
{
    uint32_t count = plan->model.island_count;
    sk_topology topology = (sk_topology)plan->migration.topology;
    sk_routes_init(&plan->routes, count, topology == SK_COMPLETE);
    if (topology == SK_RING || topology == SK_LINE) {
        join_lattice(&plan->routes, count, topology == SK_RING);
    } else if (topology == SK_GRID || topology == SK_TORUS) {
        join_lattice(&plan->routes, (uint32_t)plan->migration.columns, topology == SK_TORUS);
    } else if (topology == SK_SMALL_WORLD) {
        join_small_world(plan);
    } else if (topology == SK_DISTANCE && sk_distance_join_sites(plan, error) != SK_OK) {
        return error->status;
    }
    for (uint32_t i = 1; topology == SK_STAR && i < count; i++) {
        join(&plan->routes, 0, i, 1);
    }
    sk_routes_finish(&plan->routes);
    return SK_OK;
}
