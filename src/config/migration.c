/* Finishes reading `migration`: the defaults that depend on the rest, and the routes. */
#include "archipelago/topology.h"
#include "base/maths.h"
#include "config/reader.h"

enum { USUAL_INTERVAL = 100 };

static void default_interval(sk_plan *plan, cJSON *section)
{
    int64_t interval = USUAL_INTERVAL;
    for (uint32_t s = 0; s < plan->model.species_count; s++) {
        int32_t needed = plan->model.species[s].kind->migration_interval;
        interval = needed > 0 ? sk_min(interval, needed) : interval;
    }
    sk_json_put(section, "interval", sk_json_number((double)interval));
}

static sk_status default_distances(sk_reader *reader, cJSON *section)
{
    const sk_plan *plan = &reader->config->plan;
    if (plan->positions == SK_UNPOSITIONED) {
        return sk_fail(reader->error, SK_BAD_INPUT,
                       "migration.topology: `distance` needs an islands.table with lon and lat, or "
                       "x and y");
    }
    double scale = plan->migration.distance_scale;
    if (scale == 0) {
        scale = sk_topology_spacing(plan);
        scale = scale > 1e-9 ? scale : 1;
        sk_json_put(section, "distance_scale", sk_json_number(scale));
    }
    if (!sk_json_get(section, "max_distance")) {
        sk_json_put(section, "max_distance", sk_json_number(10 * scale));
    }
    return SK_OK;
}

sk_status sk_read_migration(sk_reader *reader)
{
    sk_plan *plan = &reader->config->plan;
    cJSON *section = sk_json_get(reader->config->resolved, "migration");
    if (plan->migration.interval == 0) {
        default_interval(plan, section);
    }
    if ((plan->migration.topology == SK_DISTANCE && default_distances(reader, section) != SK_OK) ||
        sk_read_fields(reader, sk_migration_fields, section, &plan->migration, "migration") !=
            SK_OK) {
        return reader->error->status;
    }
    return sk_topology_build(plan, reader->error);
}
