#include "config/fitness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "kinds/optimiser/optimiser.h"

/* Integers must be drawn from 32 bits, and the sum of many reals must be finite. */
static const double LARGEST_INTEGER = 2e9, LARGEST_REAL = 1e100;

typedef struct {
    sk_kind kind; /* first, since a species points at it */
    const sk_fitness *function;
    const char *version;
    sk_field fields[];
} own_kind;

static bool is_optimiser(const sk_species *species)
{
    return strcmp(species->kind->name, sk_kind_optimiser.name) == 0;
}

/* For a config that is only looked at: a function with no code, and whatever keys were stored. */
static const sk_fitness *stand_in(sk_arena *arena, const char *name, const cJSON *keys)
{
    sk_fitness *function = sk_arena_alloc(arena, 1, sizeof *function);
    sk_field *field = sk_arena_alloc(arena, (size_t)cJSON_GetArraySize(keys) + 1, sizeof *field);
    *function = (sk_fitness){name, "", field};
    for (const cJSON *key = cJSON_IsObject(keys) ? keys->child : NULL; key; key = key->next) {
        sk_field_type type = cJSON_IsNumber(key) ? SK_REAL : cJSON_IsBool(key) ? SK_FLAG : SK_JSON;
        *field++ = (sk_field){
            key->string,     type, function->settings_size, .low = -INFINITY, .high = INFINITY,
            .flags = SK_LIVE};
        function->settings_size += sizeof(sk_value);
    }
    return function;
}

static own_kind *kind_with(sk_arena *arena, const sk_fitness *function)
{
    static const sk_field none[] = {{0}};
    size_t count = 0;
    while (sk_kind_optimiser.fields[count].name) {
        count++;
    }
    own_kind *own = sk_arena_alloc(arena, 1, sizeof *own + (count + 2) * sizeof(sk_field));
    *own = (own_kind){sk_kind_optimiser, function, ""};
    memcpy(own->fields, sk_kind_optimiser.fields, count * sizeof(sk_field));
    own->fields[count] = (sk_field){
        function->name, SK_GROUP,       offsetof(sk_optimiser, function_settings),
        NULL,           function->help, .fields = function->fields ? function->fields : none};
    own->kind.fields = own->fields;
    own->kind.settings_size += function->settings_size;
    return own;
}

sk_status sk_read_fitness(sk_reader *reader, cJSON *node, sk_species *species, const char *path)
{
    if (!is_optimiser(species)) {
        return SK_OK;
    }
    sk_arena *arena = &reader->config->arena;
    sk_setting_default(node, "optimiser.fitness", "\"sum\"");
    cJSON *keys = sk_json_get(node, "optimiser");
    const cJSON *name = cJSON_IsObject(keys) ? sk_json_get(keys, "fitness") : NULL;
    if (!name || !cJSON_IsString(name)) {
        return SK_OK; /* reading the settings refuses it */
    }
    if (reader->source->only_looks) {
        const cJSON *stored = sk_json_get(keys, name->valuestring);
        species->kind = &kind_with(arena, stand_in(arena, name->valuestring, stored))->kind;
        return SK_OK;
    }
    const sk_part *part = sk_read_part(reader, SK_FITNESSES, name->valuestring, name,
                                       sk_path_join(path, "optimiser.fitness").text);
    if (!part) {
        return reader->error->status;
    }
    own_kind *own = kind_with(arena, part->table);
    own->version = part->plugin ? part->plugin->version : "";
    species->kind = &own->kind;
    for (const sk_preset *preset = own->function->presets; preset && preset->path; preset++) {
        sk_setting_default(keys, preset->path, preset->value);
    }
    return SK_OK;
}

static sk_status read_side(const sk_optimiser *settings, bool is_high, sk_bounds *bounds,
                           const char *owner, sk_error *error)
{
    const cJSON *node = is_high ? settings->high : settings->low;
    sk_path here = sk_path_join(owner, is_high ? "high" : "low");
    const char *path = here.text;
    bool is_list = cJSON_IsArray(node);
    if (is_list && cJSON_GetArraySize(node) != settings->length) {
        return sk_json_fail(error, node, "%s: has %d bounds, but the length is %d", path,
                            cJSON_GetArraySize(node), settings->length);
    }
    bool whole = settings->genes != SK_REAL_GENES;
    double largest = whole ? LARGEST_INTEGER : LARGEST_REAL;
    sk_field field = {.type = whole ? SK_INT : SK_REAL, .low = -largest, .high = largest};
    const cJSON *item = is_list ? node->child : node;
    for (int32_t i = 0; i < settings->length; i++, item = is_list ? item->next : item) {
        if ((is_list || i == 0) &&
            sk_field_parse(&field, item, &(sk_value){0},
                           is_list ? sk_path_index(path, i).text : path, error) != SK_OK) {
            return error->status;
        }
        *(is_high ? &bounds[i].high : &bounds[i].low) = item->valuedouble + 0.0;
    }
    return SK_OK;
}

static sk_status check_bounds(const sk_optimiser *settings, const char *path, sk_error *error)
{
    for (int32_t i = 0; i < settings->length; i++) {
        sk_bounds bounds = settings->bounds[i];
        if (settings->genes == SK_BIT_GENES && (bounds.low != 0 || bounds.high != 1)) {
            return sk_fail(
                error, SK_BAD_INPUT,
                "%s.genes: a bit is from 0 to 1, not from %.15g to %.15g; use \"integer\"", path,
                bounds.low, bounds.high);
        }
        if (bounds.low > bounds.high) {
            return sk_fail(error, SK_BAD_INPUT, "%s.low: for gene %d, %.15g is above `high`, %.15g",
                           path, i, bounds.low, bounds.high);
        }
    }
    return SK_OK;
}

/* The body's other ways of choosing parents. */
static sk_status refuse_rivals(const cJSON *node, const sk_species *species, const char *path,
                               sk_error *error)
{
    const char *key = cJSON_GetArraySize(species->loci) > 0               ? "loci"
                      : species->incompatibilities.settings               ? "incompatibilities"
                      : sk_json_get(sk_json_get(node, "mating"), "trait") ? "mating"
                      : species->mainland_settings                        ? "mainland"
                                                                          : NULL;
    return key ? sk_json_fail(error, sk_json_get(node, key),
                              "%s.%s: the optimiser kind cannot honour this setting, since only "
                              "its fitness function decides who breeds",
                              path, key)
               : SK_OK;
}

static uint64_t origin_of(const own_kind *own, const cJSON *keys)
{
    char *settings = sk_json_canonical(sk_json_get(keys, own->function->name));
    char *text = sk_format("%s %s %s", own->function->name, own->version, settings);
    uint64_t hash = sk_hash(text, strlen(text), 0);
    free(text);
    free(settings);
    return hash;
}

sk_status sk_read_bounds(sk_reader *reader, cJSON *node, sk_species *species, const char *path)
{
    if (!is_optimiser(species)) {
        return SK_OK;
    }
    const own_kind *own = (const own_kind *)species->kind;
    sk_optimiser *settings = species->settings;
    sk_path here = sk_path_join(path, "optimiser");
    sk_bounds *bounds = sk_arena_alloc(&reader->config->arena, settings->length, sizeof *bounds);
    settings->function = own->function;
    settings->origin = origin_of(own, sk_json_get(node, "optimiser"));
    settings->bounds = bounds;
    if (read_side(settings, false, bounds, here.text, reader->error) != SK_OK ||
        read_side(settings, true, bounds, here.text, reader->error) != SK_OK ||
        check_bounds(settings, here.text, reader->error) != SK_OK) {
        return reader->error->status;
    }
    return refuse_rivals(node, species, path, reader->error);
}

static sk_status check_preset(const sk_preset *preset, sk_error *error)
{
    const sk_field *fields = sk_kind_optimiser.fields + 1; /* all but `fitness` */
    cJSON *object = sk_json_object();
    sk_json_put(object, preset->path, sk_setting_value(preset->value ? preset->value : "null", 0));
    sk_optimiser unused;
    sk_status status = sk_fields_read(fields, object, &unused, "", (sk_field_reader){error});
    cJSON_Delete(object);
    return status == SK_OK ? SK_OK : sk_error_prefix(error, "its default for ");
}

/* An event holds a number, a flag or a choice in the settings themselves, where a change is seen.
 */
static const sk_field *live_pointer_in(const sk_field *field)
{
    const sk_field *found = NULL;
    for (; field && field->name && !found; field++) {
        bool is_pointer = field->type > SK_CHOICE && (field->flags & SK_LIVE);
        found = field->type == SK_GROUP ? live_pointer_in(field->fields)
                : is_pointer            ? field
                                        : NULL;
    }
    return found;
}

sk_status sk_fitness_check(const sk_fitness *function, sk_error *error)
{
    if (!function->evaluate) {
        return sk_fail(error, SK_BAD_INPUT, "it needs `evaluate`");
    }
    if (sk_fields_find(sk_kind_optimiser.fields, function->name)) {
        return sk_fail(error, SK_BAD_INPUT,
                       "the optimiser kind has a key of this name, so choose another");
    }
    const sk_field *live = live_pointer_in(function->fields);
    if (live) {
        return sk_fail(error, SK_BAD_INPUT,
                       "the parameter \"%s\": only a number, a flag or a choice can be SK_LIVE",
                       live->name);
    }
    sk_status status = SK_OK;
    for (const sk_preset *at = function->presets; at && at->path && status == SK_OK; at++) {
        status = check_preset(at, error);
    }
    return status;
}
