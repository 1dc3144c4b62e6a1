/* Reads `islands`: how many there are, and each one's name, position, map and habitat. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "config/reader.h"

typedef struct {
    const char *name;
    double lon, lat, x, y;
    cJSON *map, *habitat;
} site_settings;

const sk_field sk_site_fields[] = {
    {SK_FIELD(site_settings, name, SK_TEXT), NULL, "The island's name."},
    {SK_FIELD(site_settings, lon, SK_REAL), NULL, "Longitude.", -360, 360, "degrees east"},
    {SK_FIELD(site_settings, lat, SK_REAL), NULL, "Latitude.", -90, 90, "degrees north"},
    {SK_FIELD(site_settings, x, SK_REAL), NULL, "Position on a plane, instead of `lon`.", -1e12,
     1e12},
    {SK_FIELD(site_settings, y, SK_REAL), NULL, "Position on a plane, instead of `lat`.", -1e12,
     1e12},
    {SK_FIELD(site_settings, map, SK_JSON), NULL, "The file of its map."},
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
    site->name = given.name;
    sk_path named = sk_path_join("islands.table", given.name);
    if (given.map &&
        sk_read_map(reader, given.map, sk_path_join(named.text, "map").text, &site->map) != SK_OK) {
        return reader->error->status;
    }
    if (given.habitat &&
        sk_read_habitat_name(reader, given.habitat, sk_path_join(named.text, "habitat").text,
                             &site->habitat) != SK_OK) {
        return reader->error->status;
    }
    return read_position(reader, &given, node, site, named.text);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(const sk_site *const *)a)->name, (*(const sk_site *const *)b)->name);
}

static sk_status index_names(sk_reader *reader)
{
    sk_plan *plan = &reader->config->plan;
    size_t count = plan->model.island_count;
    const sk_site **sorted = sk_arena_alloc(&reader->config->arena, count, sizeof(void *));
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &plan->sites[i];
    }
    qsort(sorted, count, sizeof(void *), by_name);
    plan->sites_by_name = sorted;
    for (size_t i = 1; i < count; i++) {
        if (by_name(&sorted[i - 1], &sorted[i]) == 0) {
            return sk_fail(reader->error, SK_BAD_INPUT,
                           "islands.table: two islands are called \"%s\"", sorted[i]->name);
        }
    }
    return SK_OK;
}

static void make_sites(sk_config *config, uint32_t count)
{
    config->plan.model.island_count = count;
    config->plan.sites = sk_arena_alloc(&config->arena, count, sizeof(sk_site));
    for (uint32_t i = 0; i < count; i++) {
        config->plan.sites[i].habitat = SK_NO_HABITAT;
    }
}

static sk_status read_table(sk_reader *reader, cJSON *section)
{
    sk_config *config = reader->config;
    cJSON *table = config->islands.table;
    if (config->islands.count > 0) {
        return sk_json_fail(reader->error, sk_json_get(section, "count"),
                            "islands.count: give a count or a table, not both");
    }
    if (cJSON_IsString(table)) {
        sk_status status = sk_read_island_table(reader, config->islands.table, &table);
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
    int i = 0;
    for (cJSON *node = table->child; node; node = node->next, i++) {
        if (read_site(reader, node, &config->plan.sites[i],
                      sk_path_index("islands.table", i).text) != SK_OK) {
            return reader->error->status;
        }
    }
    return SK_OK;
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
    for (const cJSON *node = list->child; node; node = node->next) {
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
    for (const cJSON *node = list ? list->child : NULL; node; node = node->next) {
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

static void survey(sk_plan *plan)
{
    const sk_model *model = &plan->model;
    for (uint32_t i = 0; i < model->island_count; i++) {
        sk_site *site = &plan->sites[i];
        sk_world world = model->world;
        if (site->habitat != SK_NO_HABITAT) {
            sk_habitat_apply(&model->habitats[site->habitat], &world);
        }
        sk_map map = sk_terrain_make(site->map ? site->map : world.drawn, &world, model->seed, i);
        site->land = sk_map_land(&map);
        site->cells = (uint32_t)(map.width * map.height);
        free(map.ground);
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
    if (index_names(reader) != SK_OK || deal_habitats(reader) != SK_OK) {
        return reader->error->status;
    }
    survey(&reader->config->plan);
    return SK_OK;
}

/* A no-break space, or an accent that is stored apart from its letter. */
static bool has_lookalike(const char *name)
{
    return strstr(name, "\xc2\xa0") || strchr(name, '\xcc');
}

static sk_status no_such_island(const sk_plan *plan, const char *name, sk_error *error)
{
    uint32_t count = plan->model.island_count;
    const char **names = sk_alloc(count, sizeof *names);
    bool deceives = has_lookalike(name);
    for (uint32_t i = 0; i < count; i++) {
        names[i] = plan->sites[i].name;
        deceives |= has_lookalike(names[i]);
    }
    sk_error_set(error, SK_BAD_INPUT, "there is no island \"%s\"%s", name,
                 deceives ? " (names that look alike can differ in a no-break space, or in how an "
                            "accent is stored; copy the name from the table)"
                          : "");
    sk_error_suggest(error, name, names, count);
    free(names);
    return SK_BAD_INPUT;
}

sk_status sk_config_find_island(const sk_plan *plan, const char *name, uint32_t *index,
                                sk_error *error)
{
    uint32_t count = plan->model.island_count;
    const sk_site *wanted = &(sk_site){.name = name};
    const sk_site **found = bsearch(&wanted, plan->sites_by_name, count, sizeof(void *), by_name);
    if (found) {
        *index = (uint32_t)(*found - plan->sites);
        return SK_OK;
    }
    double number = 0;
    if (sk_text_to_number(name, &number)) {
        bool valid = number >= 0 && number < count && number == floor(number);
        *index = valid ? (uint32_t)number : 0;
        return valid ? SK_OK
                     : sk_fail(error, SK_BAD_INPUT,
                               "there is no island %s; they are numbered from 0 to %u", name,
                               count - 1);
    }
    return no_such_island(plan, name, error);
}

sk_status sk_read_island(sk_reader *reader, const cJSON *node, const char *path, uint32_t *island)
{
    const sk_plan *plan = &reader->config->plan;
    double number = cJSON_IsNumber(node) ? node->valuedouble : NAN;
    if (number >= 0 && number < plan->model.island_count && number == floor(number)) {
        *island = (uint32_t)number;
        return SK_OK;
    }
    if (!cJSON_IsString(node)) {
        return sk_json_fail(reader->error, node,
                            "%s: expected an island's name, or its number from 0 to %u, not %s",
                            path, plan->model.island_count - 1, sk_json_describe(node).text);
    }
    sk_status status = sk_config_find_island(plan, node->valuestring, island, reader->error);
    return status == SK_OK ? SK_OK : sk_read_blame(reader, node, path);
}

sk_status sk_read_island_set(sk_reader *reader, const cJSON *node, const char *path,
                             const bool **chosen)
{
    const sk_plan *plan = &reader->config->plan;
    *chosen = NULL;
    if (!node || sk_read_list(reader, node, path) != SK_OK) {
        return node ? reader->error->status : SK_OK;
    }
    bool *flags = sk_arena_alloc(&reader->config->arena, plan->model.island_count, sizeof *flags);
    for (const cJSON *item = node->child; item; item = item->next) {
        uint32_t index = 0;
        if (sk_read_island(reader, item, path, &index) != SK_OK) {
            return reader->error->status;
        }
        flags[index] = true;
    }
    *chosen = flags;
    return SK_OK;
}
