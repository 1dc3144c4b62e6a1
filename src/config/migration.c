/* Finishes reading `migration`: the defaults that depend on the rest, and the routes. */
#include "archipelago/topology.h"
#include "base/maths.h"
#include "config/reach.h"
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

static sk_status default_columns(sk_reader *reader, cJSON *section)
{
    const sk_plan *plan = &reader->config->plan;
    uint32_t count = plan->model.island_count;
    uint32_t columns = (uint32_t)plan->migration.columns;
    if (columns > 0) {
        return count % columns == 0
                   ? SK_OK
                   : sk_fail(reader->error, SK_BAD_INPUT,
                             "migration.columns: %u islands do not fill rows of %u", count,
                             columns);
    }
    for (columns = 1; (uint64_t)columns * columns < count || count % columns != 0;) {
        columns++;
    }
    if (columns == count && count > 2) {
        sk_read_note(reader, "%u islands make no rectangle, so they are in one row", count);
    }
    sk_json_put(section, "columns", sk_json_number(columns));
    return SK_OK;
}

static sk_status default_shape(sk_reader *reader, cJSON *section)
{
    const sk_migration *migration = &reader->config->plan.migration;
    switch (migration->topology) {
    case SK_GRID:
    case SK_TORUS:
        return default_columns(reader, section);
    case SK_SMALL_WORLD:
        sk_setting_default(section, "neighbours", "2");
        sk_setting_default(section, "rewiring", "0.1");
        return SK_OK;
    case SK_FILE:
        return migration->file ? SK_OK
                               : sk_fail(reader->error, SK_BAD_INPUT,
                                         "migration.topology: `file` needs migration.file");
    default:
        return SK_OK;
    }
}

/* A note and not an error, so that --set and sweeps can try other topologies on one config. */
static void note_unused(sk_reader *reader, const cJSON *section)
{
    const sk_migration *migration = &reader->config->plan.migration;
    unsigned by_distance =
        1U << SK_DISTANCE | (migration->values == SK_DISTANCES ? 1U << SK_FILE : 0);
    const struct {
        const char *key;
        unsigned topologies;
    } uses[] = {{"columns", 1U << SK_GRID | 1U << SK_TORUS},
                {"neighbours", 1U << SK_SMALL_WORLD},
                {"rewiring", 1U << SK_SMALL_WORLD},
                {"file", 1U << SK_FILE},
                {"values", 1U << SK_FILE},
                {"distance_scale", by_distance},
                {"max_distance", by_distance}};
    for (size_t i = 0; i < SK_COUNT(uses); i++) {
        if (sk_json_get(section, uses[i].key) && !(uses[i].topologies >> migration->topology & 1)) {
            bool could = migration->topology == SK_FILE && uses[i].topologies == by_distance;
            sk_read_note(reader, "migration.%s is not used, since the topology is %s%s",
                         uses[i].key, sk_json_get(section, "topology")->valuestring,
                         could ? " and migration.values is not distances" : "");
        }
    }
}

/* The default probability is left out, or the resolved config would seem to have asked for it. */
static void settle_rates(sk_reader *reader, cJSON *section)
{
    if (reader->config->plan.migration.choose == SK_CHOOSE_EVOLVED) {
        sk_read_warning(reader, "migration.choose is evolved, so creatures leave by their "
                                "dispersal trait, and the rates only share them out");
    }
    if (sk_json_line(sk_json_get(section, "probability")) == 0) {
        cJSON_DeleteItemFromObjectCaseSensitive(section, "probability");
    } else {
        sk_read_warning(reader,
                        "migration.probability is not used, since migration.values is rates");
    }
}

static void note_choice(sk_reader *reader, const cJSON *section)
{
    const sk_plan *plan = &reader->config->plan;
    bool evolved = plan->migration.choose == SK_CHOOSE_EVOLVED;
    if (evolved && sk_json_line(sk_json_get(section, "probability")) != 0) {
        sk_read_note(reader, "migration.probability is not used while migration.choose is evolved");
    }
    for (uint32_t s = 0; s < plan->model.species_count; s++) {
        const sk_species *species = &plan->model.species[s];
        const sk_trait *dispersal = &species->traits[SK_DISPERSAL];
        if (evolved && dispersal->variation == 0 && dispersal->mutation * species->mutation == 0) {
            sk_read_note(reader,
                         "species.%s.traits.dispersal has no variation and no mutation; give it "
                         "some if it is to evolve",
                         species->name);
        } else if (!evolved && plan->migration.choose != SK_CHOOSE_RANDOM &&
                   !sk_species_can(species, SK_CAN_STAND)) {
            sk_read_note(
                reader,
                "all of %s have one age and no energy, so its migrants are chosen at random",
                species->name);
        }
    }
}

static sk_status read_again(sk_reader *reader, cJSON *section)
{
    return sk_read_fields(reader, sk_migration_fields, section, &reader->config->plan.migration,
                          "migration");
}

sk_status sk_read_migration(sk_reader *reader)
{
    sk_plan *plan = &reader->config->plan;
    cJSON *section = sk_json_get(reader->config->resolved, "migration");
    sk_setting_default(section, "topology", plan->migration.file ? "file" : "ring");
    if (plan->migration.interval == 0) {
        default_interval(plan, section);
    }
    if (read_again(reader, section) != SK_OK || default_shape(reader, section) != SK_OK ||
        read_again(reader, section) != SK_OK) {
        return reader->error->status;
    }
    note_unused(reader, section);
    note_choice(reader, section);
    if (sk_uses_rates(&plan->migration)) {
        settle_rates(reader, section);
    }
    switch (plan->migration.topology) {
    case SK_FILE:
        return sk_read_route_file(reader, plan->migration.file);
    case SK_DISTANCE:
        return sk_join_by_position(reader);
    default:
        return sk_topology_build(plan, reader->error);
    }
}
