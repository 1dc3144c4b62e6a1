/* Reads `world` and `habitats`: plants, maps, and what each habitat overrides. */
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/hash.h"
#include "config/reader.h"
#include "formats/elevation.h"
#include "formats/text.h"

enum { MOST_HABITATS = 100000 };

static sk_status parse_map(sk_reader *reader, sk_input *input, bool is_elevation)
{
    sk_arena *arena = &reader->config->arena;
    sk_map *parsed = sk_arena_alloc(arena, 1, sizeof *parsed);
    const char *text = NULL;
    if (sk_read_text(reader, input->path, &input->bytes, &text) != SK_OK) {
        if (is_elevation) {
            sk_error_append(reader->error,
                            "; `skerry geography` converts other rasters to ESRI ASCII grids");
        }
        return reader->error->status;
    }
    if ((is_elevation ? sk_elevation_parse : sk_map_parse)(parsed, text, reader->error) != SK_OK) {
        if (!is_elevation && sk_strncasecmp(text, "ncols", strlen("ncols")) == 0) {
            sk_error_append(reader->error, "; give a grid of heights as \"elevation\"");
        }
        return reader->error->status;
    }
    sk_arena_keep(arena, parsed->ground);
    sk_arena_keep(arena, parsed->elevation);
    input->parsed = parsed;
    return SK_OK;
}

sk_status sk_read_map(sk_reader *reader, cJSON *map, cJSON *elevation, const char *path,
                      const sk_map **drawn)
{
    if (map && elevation) {
        return sk_json_fail(reader->error, elevation, "%s: give a map or an elevation, not both",
                            path);
    }
    cJSON *node = map ? map : elevation;
    if (!node) {
        return SK_OK;
    }
    sk_path here = sk_path_join(path, map ? "map" : "elevation");
    sk_input *input = NULL;
    if (sk_read_input(reader, node, here.text, &input) != SK_OK) {
        return reader->error->status;
    }
    const sk_map *known = input->parsed;
    if ((!known || !known->elevation != !elevation) && parse_map(reader, input, !map) != SK_OK) {
        sk_error_locate(reader->error, input->path);
        return sk_read_blame(reader, node, here.text);
    }
    *drawn = input->parsed;
    return SK_OK;
}

sk_world sk_first_world(const sk_model *model, int32_t habitat)
{
    sk_world world = model->world;
    if (habitat != SK_NO_HABITAT) {
        sk_habitat_apply(&model->habitats[habitat], &world);
    }
    return world;
}

static uint64_t hash_field(const sk_field *field, const char *holder, uint64_t hash)
{
    if (field->type != SK_GROUP) {
        return sk_hash(holder + field->offset, sk_field_size(field), hash);
    }
    for (const sk_field *member = field->fields; member->name; member++) {
        hash = hash_field(member, holder + field->offset, hash);
    }
    return hash;
}

static bool makes_terrain(const sk_field *field)
{
    return field->flags & SK_FOUNDING && field->type != SK_JSON;
}

const sk_field *sk_terrain_difference(const sk_world *a, const sk_world *b)
{
    for (const sk_field *field = sk_world_fields; field->name; field++) {
        if (makes_terrain(field) &&
            hash_field(field, (const char *)a, 0) != hash_field(field, (const char *)b, 0)) {
            return field;
        }
    }
    return NULL;
}

uint64_t sk_terrain_hash(const sk_world *world)
{
    uint64_t hash = 0;
    for (const sk_field *field = sk_world_fields; field->name; field++) {
        hash = makes_terrain(field) ? hash_field(field, (const char *)world, hash) : hash;
    }
    return hash;
}

/* The only habitat whose name reads the same, as when an accent is stored in another way. */
static int32_t find_lookalike(const sk_model *model, const char *name)
{
    int32_t found = SK_NO_HABITAT;
    uint32_t count = 0;
    for (uint32_t h = 0; h < model->habitat_count; h++) {
        if (sk_text_compare_names(model->habitats[h].name, name) == 0) {
            found = (int32_t)h;
            count++;
        }
    }
    return count == 1 ? found : SK_NO_HABITAT;
}

sk_status sk_read_habitat_name(sk_reader *reader, cJSON *node, const char *path, int32_t *habitat)
{
    const sk_model *model = &reader->config->plan.model;
    *habitat = sk_find_habitat(model, cJSON_GetStringValue(node));
    if (*habitat == SK_NO_HABITAT && cJSON_IsString(node)) {
        *habitat = find_lookalike(model, node->valuestring);
    }
    if (*habitat != SK_NO_HABITAT) {
        sk_json_set_text(node, model->habitats[*habitat].name);
        return SK_OK;
    }
    const char **names = sk_alloc(model->habitat_count, sizeof *names);
    for (uint32_t i = 0; i < model->habitat_count; i++) {
        names[i] = model->habitats[i].name;
    }
    sk_status status =
        sk_field_pick(node, names, model->habitat_count, habitat, path, reader->error);
    free(names);
    return status;
}

/* Adds these plants' names to the model's, which stay sorted. */
static sk_status name_plants(sk_reader *reader, cJSON *plants, const char *path)
{
    sk_model *model = &reader->config->plan.model;
    if (sk_read_entries(reader, plants, SK_MOST_PLANTS, path) != SK_OK) {
        return reader->error->status;
    }
    for (const cJSON *plant = plants->child; plant; plant = plant->next) {
        const char **names = model->plant_names;
        uint32_t at = 0;
        while (at < model->plant_count && strcmp(names[at], plant->string) < 0) {
            at++;
        }
        if (at < model->plant_count && strcmp(names[at], plant->string) == 0) {
            continue;
        }
        if (model->plant_count == SK_MOST_PLANTS) {
            return sk_json_fail(reader->error, plant,
                                "%s: there can be at most %d plants in all habitats together", path,
                                SK_MOST_PLANTS);
        }
        memmove(names + at + 1, names + at, (model->plant_count++ - at) * sizeof *names);
        names[at] = plant->string;
    }
    return SK_OK;
}

/* A habitat overrides single fields of the world's plants, and gives its own plants whole. */
static sk_status read_plants(sk_reader *reader, sk_world *world, unsigned char *given,
                             const char *path)
{
    const sk_model *model = &reader->config->plan.model;
    for (uint32_t type = 0; type < model->plant_count; type++) {
        const char *name = model->plant_names[type];
        cJSON *node = sk_json_get(world->plants, name);
        sk_field_reader fields = {reader->error, .advise = sk_suggest_place};
        if (node && given) {
            unsigned char *own =
                given + offsetof(sk_world, plant_types) + type * sizeof(sk_plant_type);
            if (sk_json_get(model->world.plants, name)) {
                fields.given = own;
            } else {
                memset(own, 1, sizeof(sk_plant_type));
            }
        }
        if (node && !fields.given) {
            sk_plant_add_defaults(node);
        }
        sk_path here = sk_path_join(sk_path_join(path, "plants").text, name);
        if (node && sk_fields_read(sk_plant_fields, node, &world->plant_types[type], here.text,
                                   fields) != SK_OK) {
            return reader->error->status;
        }
    }
    return SK_OK;
}

static sk_status read_contents(sk_reader *reader, sk_world *world, unsigned char *given,
                               const char *path)
{
    if (sk_read_map(reader, world->map, world->elevation, path, &world->drawn) != SK_OK) {
        return reader->error->status;
    }
    if (given && world->drawn) {
        memset(given + offsetof(sk_world, drawn), 1, sizeof(void *));
    }
    return read_plants(reader, world, given, path);
}

static sk_status start_habitat(sk_reader *reader, cJSON *node, sk_habitat *habitat)
{
    sk_path path = sk_path_join("habitats", node->string);
    habitat->name = node->string;
    sk_field_reader fields = {reader->error, .given = habitat->given, .advise = sk_suggest_place};
    if (sk_fields_read(sk_world_fields, node, &habitat->values, path.text, fields) != SK_OK) {
        return reader->error->status;
    }
    cJSON *plants = habitat->values.plants;
    return plants ? name_plants(reader, plants, sk_path_join(path.text, "plants").text) : SK_OK;
}

sk_status sk_read_world(sk_reader *reader)
{
    sk_config *config = reader->config;
    sk_model *model = &config->plan.model;
    if (name_plants(reader, model->world.plants, "world.plants") != SK_OK ||
        sk_read_entries(reader, config->habitats, MOST_HABITATS, "habitats") != SK_OK) {
        return reader->error->status;
    }
    model->habitats = sk_arena_alloc(&config->arena, (size_t)cJSON_GetArraySize(config->habitats),
                                     sizeof *model->habitats);
    for (cJSON *node = config->habitats->child; node; node = node->next) {
        if (start_habitat(reader, node, &model->habitats[model->habitat_count++]) != SK_OK) {
            return reader->error->status;
        }
    }
    sk_status status = read_contents(reader, &model->world, NULL, "world");
    for (uint32_t i = 0; i < model->habitat_count && status == SK_OK; i++) {
        sk_habitat *habitat = &model->habitats[i];
        status = read_contents(reader, &habitat->values, habitat->given,
                               sk_path_join("habitats", habitat->name).text);
    }
    return status;
}
