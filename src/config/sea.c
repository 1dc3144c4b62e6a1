/* Finishes reading what bears on the sea, once the routes and events are known: each island's land
 * at tick 0, and settings that can have no effect. */
#include <math.h>

#include "archipelago/conditions.h"
#include "archipelago/founders.h"
#include "config/reader.h"
#include "world/coast.h"

static bool is_changed(const sk_plan *plan, const sk_field *fields, const char *key)
{
    const sk_field *field = sk_fields_find(fields, key);
    for (size_t i = 0; i < plan->timetable.parameter_count; i++) {
        if (plan->timetable.parameters[i].field == field) {
            return true;
        }
    }
    return false;
}

static bool sea_can_move(const sk_plan *plan)
{
    bool moves = is_changed(plan, sk_world_fields, "sea_level") ||
                 is_changed(plan, sk_world_fields, "uplift");
    for (size_t e = 0; e < plan->timetable.event_count; e++) {
        moves |= plan->timetable.events[e].deed == SK_DO_CYCLE;
    }
    return moves;
}

static uint64_t founders_by_count(const sk_plan *plan, uint32_t island)
{
    uint64_t count = 0;
    sk_founders founders = sk_founders_of(plan, island);
    for (const sk_group *group; (group = sk_founders_next(&founders));) {
        if (group->count > 0 &&
            sk_species_can(&plan->model.species[group->species], SK_CAN_STAND)) {
            count += sk_group_size(group, island, 0);
        }
    }
    return count;
}

/* An island that is still under water is no fault, and its founders are simply left out. */
static void note_lack_of_room(sk_reader *reader)
{
    const sk_plan *plan = &reader->config->plan;
    uint32_t count = 0;
    uint32_t first = 0;
    bool any_land = false;
    for (uint32_t i = plan->model.island_count; i-- > 0;) {
        any_land |= plan->sites[i].land > 0;
        if (plan->sites[i].has_elevation && founders_by_count(plan, i) > plan->sites[i].land) {
            first = i;
            count++;
        }
    }
    if (!any_land) {
        sk_read_warning(reader, "no island has land above the sea at tick 0, so there are no "
                                "founders; lower world.sea_level");
    } else if (count > 0) {
        sk_read_warning(reader,
                        "some founders are left out, since %u island%s too little land at tick 0: "
                        "%s has %u cells for %llu",
                        count, count == 1 ? " has" : "s have", plan->sites[first].name,
                        plan->sites[first].land,
                        (unsigned long long)founders_by_count(plan, first));
    }
}

/* Widens `range` to every value that this key of the world has, anywhere and at any tick. */
static void widen_by_key(const sk_plan *plan, const char *key, double range[2])
{
    const sk_field *field = sk_fields_find(sk_world_fields, key);
    for (int32_t h = SK_NO_HABITAT; h < (int32_t)plan->model.habitat_count; h++) {
        sk_world world = sk_first_world(&plan->model, h);
        double value = *(const double *)((const char *)&world + field->offset);
        range[0] = fmin(range[0], value);
        range[1] = fmax(range[1], value);
    }
    for (uint32_t i = 0; i < plan->timetable.parameter_count; i++) {
        if (plan->timetable.parameters[i].field == field) {
            sk_timetable_widen(&plan->timetable, i, range);
        }
    }
}

/* The lowest sea together with the greatest uplift. */
static sk_world driest_world(const sk_plan *plan)
{
    double levels[2] = {INFINITY, -INFINITY};
    double uplifts[2] = {INFINITY, -INFINITY};
    widen_by_key(plan, "sea_level", levels);
    widen_by_key(plan, "uplift", uplifts);
    return (sk_world){.sea_level = levels[0], .uplift = uplifts[1]};
}

/* Islands in a row often share one grid and one sea, and are then counted once. */
static void count_land_above_sea(sk_plan *plan)
{
    bool moves = sea_can_move(plan);
    const sk_map *counted = NULL;
    float shore = 0;
    uint32_t land = 0;
    uint32_t most = 0;
    const sk_world driest = driest_world(plan);
    for (uint32_t i = 0; i < plan->model.island_count; i++) {
        sk_site *site = &plan->sites[i];
        if (!site->has_elevation) {
            continue;
        }
        sk_world world = sk_first_world(&plan->model, site->habitat);
        sk_conditions_first_sea(plan, i, &world);
        const sk_map *drawn = site->map ? site->map : world.drawn;
        if (!drawn || drawn != counted || sk_shore_of(&world) != shore) {
            counted = drawn;
            shore = sk_shore_of(&world);
            land = sk_terrain_land(drawn, &world);
            most = moves && drawn ? sk_terrain_land(drawn, &driest) : site->cells;
        }
        site->land = land;
        site->most_land = moves ? most : land;
    }
}

/* A key of this world that means nothing without elevations; or NULL. */
static const char *height_key(const sk_model *model, const sk_world *world)
{
    for (uint32_t type = 0; type < model->plant_count; type++) {
        if (sk_plant_minds_height(&world->plant_types[type])) {
            return world->plant_types[type].lowest > 0 ? "lowest" : "highest";
        }
    }
    if (world->climate.lapse_rate != 0 || world->uplift != 0) {
        return world->uplift != 0 ? "uplift" : "lapse_rate";
    }
    return world->sea_level != 0 && !model->has_sea ? "sea_level" : NULL;
}

static const char *changed_height_key(const sk_plan *plan)
{
    static const struct {
        const sk_field *fields;
        const char *key;
    } keys[] = {{sk_world_fields, "uplift"},
                {sk_climate_fields, "lapse_rate"},
                {sk_plant_fields, "lowest"},
                {sk_plant_fields, "highest"}};
    for (size_t i = 0; i < SK_COUNT(keys); i++) {
        if (is_changed(plan, keys[i].fields, keys[i].key)) {
            return keys[i].key;
        }
    }
    return !plan->model.has_sea && is_changed(plan, sk_world_fields, "sea_level") ? "sea_level"
                                                                                  : NULL;
}

static void warn_of_flat_world(sk_reader *reader)
{
    const sk_plan *plan = &reader->config->plan;
    const char *key = changed_height_key(plan);
    for (int32_t h = SK_NO_HABITAT; !key && h < (int32_t)plan->model.habitat_count; h++) {
        sk_world world = sk_first_world(&plan->model, h);
        key = height_key(&plan->model, &world);
    }
    if (key) {
        sk_read_warning(reader,
                        "\"%s\" has no effect, since no island has elevations; give "
                        "world.elevation or world.terrain.peak",
                        key);
    }
}

static void warn_of_idle_crossings(sk_reader *reader, bool has_distances, bool has_saddles)
{
    const sk_plan *plan = &reader->config->plan;
    if ((plan->migration.hazard > 0 || is_changed(plan, sk_migration_fields, "hazard")) &&
        !has_distances && plan->positions == SK_UNPOSITIONED) {
        sk_read_warning(reader, "migration.hazard has no effect, since routes have no distances; "
                                "give the islands positions, or the route file a column "
                                "\"distance\"");
    }
    if ((plan->migration.bridge_rate > 0 || is_changed(plan, sk_migration_fields, "bridge_rate")) &&
        !has_saddles) {
        sk_read_warning(reader, "migration.bridge_rate has no effect, since no route has a saddle; "
                                "give the route file a column \"saddle\"");
    }
}

sk_status sk_read_sea(sk_reader *reader)
{
    sk_plan *plan = &reader->config->plan;
    bool has_distances = false;
    bool has_saddles = false;
    for (uint64_t i = 0; plan->routes.crossings && i < plan->routes.count; i++) {
        has_distances |= isfinite(plan->routes.crossings[i].distance) != 0;
        has_saddles |= !isnan(plan->routes.crossings[i].saddle);
    }
    plan->model.has_sea = plan->model.has_elevation || has_saddles;
    warn_of_idle_crossings(reader, has_distances, has_saddles);
    if (!plan->model.has_elevation) {
        warn_of_flat_world(reader);
        return SK_OK;
    }
    count_land_above_sea(plan);
    if (!reader->source->parent && !reader->config->parent_settings) {
        note_lack_of_room(reader);
    }
    return SK_OK;
}
