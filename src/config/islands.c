/* Reads `islands`: how many there are, and each one's name, position, map and habitat. */
#include <math.h>
#include <string.h>

#include "config/reader.h"

typedef struct {
    const char *name;
    double lon, lat, x, y, mainland_distance;
    cJSON *map, *elevation, *habitat;
} site_settings;

const sk_field sk_site_fields[] = {
    {SK_FIELD(site_settings, name, SK_TEXT), NULL, "The island's name."},
    {SK_FIELD(site_settings, lon, SK_REAL), NULL, "Longitude.", -360, 360, "degrees east"},
    {SK_FIELD(site_settings, lat, SK_REAL), NULL, "Latitude.", -90, 90, "degrees north"},
    {SK_FIELD(site_settings, x, SK_REAL), NULL, "Position on a plane, instead of `lon`.", -1e12,
     1e12},
    {SK_FIELD(site_settings, y, SK_REAL), NULL, "Position on a plane, instead of `lat`.", -1e12,
     1e12},
    {SK_FIELD(site_settings, mainland_distance, SK_REAL), NULL,
     "How far it is from the mainland, for species that have one.", 0, 1e12, "km"},
    {SK_FIELD(site_settings, map, SK_JSON), NULL, "The file of its map."},
    {SK_FIELD(site_settings, elevation, SK_JSON), NULL,
     "Instead of `map`: the file of its grid of heights."},
    {SK_FIELD(site_settings, habitat, SK_JSON), NULL, "The name of its habitat."},
    {0}};

static sk_status read_position(sk_reader *reader, const site_settings *given, const cJSON *node,
                               sk_site *site, const char *path)
{
    sk_plan *plan = &reader->config->plan;
    int geographic = !isnan(given->lon) + !isnan(given->lat);
    int planar = !isnan(given->x) + !isnan(given->y);
    sk_positions positions = geographic ? SK_GEOGRAPHIC : (planar ? SK_PLANAR : SK_UNPOSITIONED);
    if (site == plan->sites) {
        plan->positions = positions;
    }
    if (geographic == 1 || planar == 1 || (geographic && planar) || positions != plan->positions) {
        return sk_json_fail(reader->error, node,
                            "%s: give every island lon and lat, or x and y, or none of them", path);
    }
    site->x = geographic ? given->lon : given->x;
    site->y = geographic ? given->lat : given->y;
    return SK_OK;
}

static sk_status read_site(sk_reader *reader, cJSON *node, sk_site *site, const char *path)
{
    site_settings given = {.lon = NAN, .lat = NAN, .x = NAN, .y = NAN};
    if (sk_read_fields(reader, sk_site_fields, node, &given, path) != SK_OK) {
        return reader->error->status;
    }
    if (!given.name || !*given.name) {
        return sk_json_fail(reader->error, node, "%s: this island needs a name", path);
    }
    if (strchr(given.name, '\n')) {
        return sk_json_fail(reader->error, node, "%s: this name has a line break in it", path);
    }
    site->name = given.name;
    site->mainland_distance = given.mainland_distance;
    sk_path named = sk_path_join("islands.table", given.name);
    if (sk_read_map(reader, given.map, given.elevation, named.text, &site->map) != SK_OK) {
        return reader->error->status;
    }
    if (given.habitat &&
        sk_read_habitat_name(reader, given.habitat, sk_path_join(named.text, "habitat").text,
                             &site->habitat) != SK_OK) {
        return reader->error->status;
    }
    return read_position(reader, &given, node, site, named.text);
}

static void make_sites(sk_config *config, uint32_t count)
{
    config->plan.model.island_count = count;
    config->plan.sites = sk_arena_alloc(&config->arena, count, sizeof(sk_site));
    for (uint32_t i = 0; i < count; i++) {
        config->plan.sites[i].habitat = SK_NO_HABITAT;
    }
}

/* Sets *fault to the island that an error is about. */
static sk_status read_sites(sk_reader *reader, const cJSON *table, uint32_t *fault)
{
    *fault = 0;
    for (cJSON *node = table->child; node; node = node->next, ++*fault) {
        if (read_site(reader, node, &reader->config->plan.sites[*fault],
                      sk_path_index("islands.table", (int)*fault).text) != SK_OK) {
            return reader->error->status;
        }
    }
    return sk_index_islands(reader, fault);
}

static sk_status read_table(sk_reader *reader, cJSON *section)
{
    sk_config *config = reader->config;
    cJSON *table = config->islands.table;
    if (config->islands.count > 0) {
        return sk_json_fail(reader->error, sk_json_get(section, "count"),
                            "islands.count: give a count or a table, not both");
    }
    const char *file = cJSON_IsString(table) ? sk_read_file_name(reader, table) : NULL;
    const int *lines = NULL;
    if (file) {
        sk_status status = sk_read_island_table(reader, config->islands.table, &table, &lines);
        config->islands.table = sk_json_put(section, "table", table);
        if (status != SK_OK) {
            return status;
        }
    }
    int count = cJSON_IsArray(table) ? cJSON_GetArraySize(table) : 0;
    if (count < 1 || count > SK_MOST_ISLANDS) {
        return sk_json_fail(reader->error, table,
                            "islands.table: expected a CSV file or a list, of 1 to %d islands",
                            SK_MOST_ISLANDS);
    }
    make_sites(config, (uint32_t)count);
    uint32_t fault = 0;
    sk_status status = read_sites(reader, table, &fault);
    if (status != SK_OK && file) {
        reader->error->line = sk_json_line(table);
        sk_error_prefix(reader->error, "%s:%d: ", file, lines[fault]);
    }
    return status;
}

static void number_islands(sk_reader *reader, cJSON *section)
{
    sk_config *config = reader->config;
    const sk_config *parent = reader->source->parent;
    if (config->islands.count == 0) {
        config->islands.count =
            parent ? (int32_t)parent->plan.model.island_count : reader->source->default_islands;
        sk_json_put(section, "count", sk_json_number(config->islands.count));
        sk_read_note(reader, "islands.count is not set, so it is %d: %s", config->islands.count,
                     parent ? "as in the parent run" : "one island for each rank");
    }
    make_sites(config, (uint32_t)config->islands.count);
    for (int32_t i = 0; i < config->islands.count; i++) {
        config->plan.sites[i].name = sk_arena_keep(&config->arena, sk_format("island_%d", i));
    }
    sk_index_islands(reader, &(uint32_t){0});
}

/* An island whose row names a habitat keeps it, and is passed over. */
static sk_status deal_habitats(sk_reader *reader)
{
    sk_config *config = reader->config;
    const cJSON *list = config->islands.habitats;
    if (!list || sk_read_list(reader, list, "islands.habitats") != SK_OK) {
        return list ? reader->error->status : SK_OK;
    }
    int32_t *hand = sk_arena_alloc(&config->arena, (size_t)cJSON_GetArraySize(list), sizeof *hand);
    uint32_t count = 0;
    for (cJSON *node = list->child; node; node = node->next) {
        if (sk_read_habitat_name(reader, node, "islands.habitats", &hand[count++]) != SK_OK) {
            return reader->error->status;
        }
    }
    for (uint32_t i = 0, dealt = 0; count > 0 && i < config->plan.model.island_count; i++) {
        if (config->plan.sites[i].habitat == SK_NO_HABITAT) {
            config->plan.sites[i].habitat = hand[dealt++ % count];
        }
    }
    return SK_OK;
}

static void mark_cycled_habitats(const sk_timetable *timetable, bool *used)
{
    for (size_t e = 0; e < timetable->event_count; e++) {
        const sk_event *event = &timetable->events[e];
        for (size_t i = 0; event->deed == SK_DO_CYCLE && i < event->count; i++) {
            used[event->habitats[i]] = true;
        }
    }
}

/* A habitat that is listed counts as used even when there are too few islands to reach it. */
sk_status sk_refuse_unused_habitats(sk_reader *reader)
{
    const sk_config *config = reader->config;
    const sk_model *model = &config->plan.model;
    bool *used = sk_arena_alloc(&reader->config->arena, model->habitat_count, sizeof *used);
    mark_cycled_habitats(&config->plan.timetable, used);
    for (uint32_t i = 0; i < model->island_count; i++) {
        if (config->plan.sites[i].habitat != SK_NO_HABITAT) {
            used[config->plan.sites[i].habitat] = true;
        }
    }
    const cJSON *list = config->islands.habitats;
    for (cJSON *node = list ? list->child : NULL; node; node = node->next) {
        int32_t habitat = 0;
        sk_read_habitat_name(reader, node, "", &habitat);
        if (!used[habitat]) {
            sk_read_note(reader, "too few islands are left for any to be dealt the habitat %s",
                         node->valuestring);
        }
        used[habitat] = true;
    }
    for (uint32_t h = 0; h < model->habitat_count; h++) {
        if (!used[h]) {
            return sk_fail(reader->error, SK_BAD_INPUT,
                           "habitats.%s: no island has this habitat; name it in islands.habitats, "
                           "or in an event's cycle",
                           model->habitats[h].name);
        }
    }
    return SK_OK;
}

/* The land of an island with elevations depends on events, so sk_read_sea counts it. */
static void count_land(sk_plan *plan)
{
    sk_model *model = &plan->model;
    for (uint32_t i = 0; i < model->island_count; i++) {
        sk_site *site = &plan->sites[i];
        sk_world world = model->world;
        if (site->habitat != SK_NO_HABITAT) {
            sk_habitat_apply(&model->habitats[site->habitat], &world);
        }
        const sk_map *drawn = site->map ? site->map : world.drawn;
        site->has_elevation = sk_terrain_has_elevation(drawn, &world);
        model->has_elevation |= site->has_elevation;
        site->land = site->most_land = site->has_elevation ? 0 : sk_terrain_land(drawn, &world);
        site->cells = (uint32_t)(drawn ? drawn->width * drawn->height : world.width * world.height);
    }
}

sk_status sk_read_islands(sk_reader *reader)
{
    cJSON *section = sk_json_get(reader->config->resolved, "islands");
    if (!reader->config->islands.table) {
        number_islands(reader, section);
    } else if (read_table(reader, section) != SK_OK) {
        return reader->error->status;
    }
    if (deal_habitats(reader) != SK_OK) {
        return reader->error->status;
    }
    count_land(&reader->config->plan);
    return SK_OK;
}
