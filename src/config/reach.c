#include "config/reach.h"

#include <math.h>

#include "archipelago/distance.h"
#include "archipelago/topology.h"

/* `spacing` gives the mean distance from an island to its nearest. */
static void default_reach(sk_reader *reader, double (*spacing)(const sk_plan *))
{
    sk_migration *migration = &reader->config->plan.migration;
    cJSON *section = sk_json_get(reader->config->resolved, "migration");
    if (migration->distance_scale == 0) {
        double scale = spacing(&reader->config->plan);
        sk_json_put(section, "distance_scale", sk_json_number(scale > 1e-9 ? scale : 1));
    }
    if (!sk_json_get(section, "max_distance")) {
        double scale = sk_json_get(section, "distance_scale")->valuedouble;
        sk_json_put(section, "max_distance", sk_json_number(10 * scale));
    }
    /* These are in range, since distances are. Reading also puts the keys in their usual order. */
    sk_read_fields(reader, sk_migration_fields, section, migration, "migration");
}

/* A limit of 0 can only be meant to keep the islands apart. */
static void warn_of_short_reach(sk_reader *reader)
{
    const sk_plan *plan = &reader->config->plan;
    sk_route_groups groups = sk_routes_groups(&plan->routes, false);
    if (groups.count > 1 && plan->migration.max_distance > 0) {
        bool faint = sk_routes_groups(&plan->routes, true).count < groups.count;
        sk_read_warning(reader,
                        "the islands fall into %u groups with no route between them, as %s and %s "
                        "do; migration.max_distance is %g, and migration.distance_scale %g: raise "
                        "the %s to join them",
                        groups.count, plan->sites[0].name, plan->sites[groups.outsider].name,
                        plan->migration.max_distance, plan->migration.distance_scale,
                        faint ? "second" : "first");
    }
}

sk_status sk_join_by_position(sk_reader *reader)
{
    sk_plan *plan = &reader->config->plan;
    if (plan->positions == SK_UNPOSITIONED) {
        return sk_fail(reader->error, SK_BAD_INPUT,
                       "migration.topology: `distance` needs an islands.table with lon and lat, or "
                       "x and y");
    }
    default_reach(reader, sk_distance_spacing);
    if (sk_topology_build(plan, reader->error) != SK_OK) {
        return reader->error->status;
    }
    warn_of_short_reach(reader);
    return SK_OK;
}

static double listed_spacing(const sk_plan *plan)
{
    double sum = 0;
    uint32_t count = 0;
    for (uint32_t from = 0; from < plan->model.island_count; from++) {
        double nearest = INFINITY;
        for (uint32_t i = 0; i < sk_routes_out_count(&plan->routes, from); i++) {
            nearest = fmin(nearest, sk_routes_out(&plan->routes, from, i).weight);
        }
        sum += nearest < INFINITY ? nearest : 0;
        count += nearest < INFINITY;
    }
    return count > 0 ? fmin(sum / count, SK_HEAVIEST_ROUTE) : 0;
}

/* A route that is too long to sail stays, closed, if it can be a land bridge. */
void sk_weigh_listed_distances(sk_reader *reader)
{
    sk_plan *plan = &reader->config->plan;
    default_reach(reader, listed_spacing);
    sk_routes listed = plan->routes;
    sk_crossing *crossings = sk_routes_add_crossings(&listed);
    sk_routes_init(&plan->routes, listed.island_count, false);
    for (uint64_t i = 0; i < listed.count; i++) {
        sk_route route = listed.list[i];
        bool within_reach = route.weight <= plan->migration.max_distance;
        if (within_reach || !isnan(crossings[i].saddle)) {
            crossings[plan->routes.count] = (sk_crossing){route.weight, crossings[i].saddle};
            sk_routes_add(&plan->routes, route.from, route.to,
                          within_reach ? sk_distance_weight(&plan->migration, route.weight) : 0);
        }
    }
    sk_routes_finish(&plan->routes); /* they are in order already, and so keep their numbers */
    plan->routes.crossings = crossings;
    listed.crossings = NULL;
    sk_routes_free(&listed);
    warn_of_short_reach(reader);
}

/* A matrix writes out its zeros, and a list its closed routes, so those are meant. */
void sk_note_unjoined_file(sk_reader *reader, const char *file, bool is_matrix)
{
    const sk_plan *plan = &reader->config->plan;
    sk_route_groups groups = sk_routes_groups(&plan->routes, true);
    if (groups.count > 1) {
        sk_read_note(reader,
                     "%s%s: the islands fall into %u groups with no route between them, as %s and "
                     "%s do%s",
                     is_matrix ? "" : SK_WARNING_MARK, file, groups.count, plan->sites[0].name,
                     plan->sites[groups.outsider].name,
                     is_matrix ? "" : "; if that is meant, list a route of 0 between them");
    }
}
