/* Reads `species`: the body's settings, the kind's own, the diet and the traits. */
#include <math.h>
#include <string.h>

#include "config/fitness.h"
#include "config/reader.h"
#include "config/versions.h"
#include "kinds/registry.h"

enum { MOST_BODY_FIELDS = 32 };

static sk_field_reader reader_for(sk_reader *reader, const sk_kind *kind)
{
    char *holder = sk_arena_keep(&reader->config->arena, sk_format("the %s kind", kind->name));
    return (sk_field_reader){reader->error, kind->abilities, holder, .advise = sk_suggest_place};
}

static sk_status read_kind(sk_reader *reader, cJSON *node, sk_species *species, const char *path)
{
    const cJSON *name = sk_json_get(node, "kind");
    const sk_parts *kinds = &reader->config->plugins.registry->of[SK_KINDS];
    sk_path here = sk_path_join(path, "kind");
    if (!name) {
        sk_status status = sk_json_fail(reader->error, node, "%s: needs a \"kind\"", path);
        sk_error_suggest(reader->error, "", kinds->names, kinds->count);
        return status;
    }
    if (!cJSON_IsString(name)) {
        return sk_field_pick(name, kinds->names, kinds->count, &(int32_t){0}, here.text,
                             reader->error);
    }
    const sk_part *part = sk_read_part(reader, SK_KINDS, name->valuestring, name, here.text);
    if (!part) {
        return reader->error->status;
    }
    species->kind = part->table;
    species->is_foreign = part->plugin != NULL;
    sk_version_fill_presets(node, species->kind, reader->config->version);
    return SK_OK;
}

/* The body's table, with one more row for the kind's own group, which fills another struct. */
static sk_status read_settings(sk_reader *reader, cJSON *node, sk_species *species,
                               const char *path)
{
    struct {
        sk_species species;
        cJSON *own;
    } target = {*species, NULL};
    const sk_kind *kind = species->kind;
    sk_field fields[MOST_BODY_FIELDS] = {{0}};
    size_t count = 0;
    for (; sk_species_fields[count].name; count++) {
        fields[count] = sk_species_fields[count];
    }
    fields[count] = (sk_field){kind->name, SK_JSON, offsetof(__typeof__(target), own), "{}"};
    if (sk_fields_read(fields, node, &target, path, reader_for(reader, kind)) != SK_OK) {
        return reader->error->status;
    }
    *species = target.species;
    species->settings =
        sk_arena_keep(&reader->config->arena, sk_alloc_aligned(1, kind->settings_size));
    memset(species->settings, 0, kind->settings_size);
    return sk_read_fields(reader, kind->fields, target.own, species->settings,
                          sk_path_join(path, kind->name).text);
}

static sk_status read_diet(sk_reader *reader, cJSON *node, sk_species *species, const char *path)
{
    const sk_model *model = &reader->config->plan.model;
    const char *names[SK_MOST_PLANTS + SK_MOST_SPECIES];
    memcpy(names, model->plant_names, model->plant_count * sizeof *names);
    memcpy(names + model->plant_count, model->species_names, model->species_count * sizeof *names);
    if (!species->eats) {
        species->eats = sk_json_put(node, "eats", sk_json_array());
        for (uint32_t type = 0; type < model->plant_count; type++) {
            cJSON_AddItemToArray(species->eats, sk_json_text(names[type]));
        }
    }
    if (sk_read_list(reader, species->eats, path) != SK_OK) {
        return reader->error->status;
    }
    for (const cJSON *food = species->eats->child; food; food = food->next) {
        int32_t index = 0;
        if (sk_field_pick(food, names, model->plant_count + model->species_count, &index, path,
                          reader->error) != SK_OK) {
            return reader->error->status;
        }
        if ((uint32_t)index < model->plant_count) {
            species->plant_diet |= 1U << index;
        } else {
            species->prey_diet |= 1U << ((uint32_t)index - model->plant_count);
        }
    }
    return SK_OK;
}

static double default_number(cJSON *node, const char *key, double value)
{
    const cJSON *given = sk_json_get(node, key);
    if (!given) {
        sk_json_put(node, key, sk_json_number(value));
    }
    return given && cJSON_IsNumber(given) ? given->valuedouble : value;
}

static sk_status check_trait(const sk_trait *trait, const char *path, sk_error *error)
{
    const sk_trait_type *type = trait->type;
    if (trait->initial < type->low || trait->initial > type->high) {
        return sk_fail(error, SK_BAD_INPUT, "%s.initial: expected a number from %g to %g, not %g",
                       path, type->low, type->high, trait->initial);
    }
    if (trait->min < type->low || trait->min > trait->initial) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%s.min: expected a number from %g to the initial value, %g, not %g", path,
                       type->low, trait->initial, trait->min);
    }
    if (trait->max > type->high || trait->max < trait->initial) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%s.max: expected a number from the initial value, %g, to %g, not %g", path,
                       trait->initial, type->high, trait->max);
    }
    return SK_OK;
}

sk_status sk_read_trait(sk_reader *reader, cJSON *node, const sk_kind *kind, sk_trait *trait,
                        const char *path)
{
    const sk_trait_type *type = trait->type;
    if (cJSON_IsObject(node)) {
        double initial = default_number(node, "initial", type->initial);
        default_number(node, "variation", type->variation);
        default_number(node, "mutation", type->mutation);
        default_number(node, "min", type->low);
        bool open_ended = type->high > 1 && initial > 0;
        default_number(node, "max", open_ended ? fmin(type->high, 4 * initial) : type->high);
    }
    if (sk_fields_read(sk_trait_fields, node, trait, path, reader_for(reader, kind)) != SK_OK) {
        return reader->error->status;
    }
    return check_trait(trait, path, reader->error);
}

static sk_status read_traits(sk_reader *reader, sk_species *species, const char *path)
{
    const sk_kind *kind = species->kind;
    sk_field fields[SK_MOST_TRAITS + 1] = {{0}};
    cJSON *nodes[SK_MOST_TRAITS] = {0};
    uint32_t count = 0;
    for (const sk_trait_type *type = sk_body_traits; type && type->name; count++) {
        species->traits[count].type = type;
        fields[count] =
            (sk_field){type->name, SK_JSON, count * sizeof(void *), "{}", .needs = type->needs};
        type = count + 1 == SK_BODY_TRAITS ? kind->traits : type + 1;
    }
    if (count + SK_MOST_OWN_TRAITS > SK_MOST_TRAITS) {
        sk_fatal("the %s kind has too many traits", kind->name);
    }
    species->trait_count = count;
    sk_status status =
        sk_fields_read(fields, species->trait_settings, nodes, path, reader_for(reader, kind));
    for (uint32_t t = 0; t < count && status == SK_OK; t++) {
        if (nodes[t]) {
            status = sk_read_trait(reader, nodes[t], kind, &species->traits[t],
                                   sk_path_join(path, fields[t].name).text);
        } else {
            species->traits[t].type = NULL;
        }
    }
    return status;
}

/* Late defaults go in their table's place, so that a resolved config resolves to the same text. */
static void restore_order(cJSON *node, const sk_kind *kind)
{
    for (const sk_field *field = sk_species_fields;; field++) {
        cJSON *member = sk_json_get(node, field->name ? field->name : kind->name);
        if (member) {
            cJSON_AddItemToArray(node, cJSON_DetachItemViaPointer(node, member));
        }
        if (!field->name) {
            return;
        }
    }
}

/* A kind may have sexes by default, which its clones then do without. */
static sk_status settle_sexes(sk_reader *reader, cJSON *node, sk_species *species, const char *path)
{
    if (!species->sexes || species->reproduction == SK_SEXUAL) {
        return SK_OK;
    }
    const cJSON *sexes = sk_json_get(node, "sexes");
    if (sk_json_line(sexes) != 0) {
        return sk_json_fail(reader->error, sexes,
                            "%s.sexes: a clonal species has none; make this false, or "
                            "\"reproduction\" \"sexual\"",
                            path);
    }
    species->sexes = false;
    sk_json_put(node, "sexes", sk_json_bool(false));
    return SK_OK;
}

static sk_status read_one(sk_reader *reader, cJSON *node, sk_species *species)
{
    sk_path path = sk_path_join("species", species->name);
    if (!cJSON_IsObject(node)) {
        return sk_json_fail(reader->error, node, "%s: expected an object, not %s", path.text,
                            sk_json_describe(node).text);
    }
    if (read_kind(reader, node, species, path.text) != SK_OK ||
        sk_read_fitness(reader, node, species, path.text) != SK_OK ||
        read_settings(reader, node, species, path.text) != SK_OK ||
        sk_read_bounds(reader, node, species, path.text) != SK_OK ||
        settle_sexes(reader, node, species, path.text) != SK_OK ||
        sk_mating_read(&species->mating, sk_json_get(node, "mating"),
                       sk_path_join(path.text, "mating").text, reader->error) != SK_OK ||
        (sk_species_can(species, SK_CAN_EAT) &&
         read_diet(reader, node, species, sk_path_join(path.text, "eats").text) != SK_OK)) {
        return reader->error->status;
    }
    if (sk_species_can(species, SK_CAN_STAND) && !sk_json_get(node, "spoor")) {
        species->spoor = species->prey_diet != 0;
        sk_json_put(node, "spoor", sk_json_bool(species->spoor));
    }
    restore_order(node, species->kind);
    sk_status status = read_traits(reader, species, sk_path_join(path.text, "traits").text);
    if (status == SK_OK) {
        status = sk_read_own_traits(reader, species, sk_path_join(path.text, "own_traits").text);
    }
    status = status == SK_OK ? sk_read_genes(reader, species, path.text) : status;
    if (status == SK_OK) {
        status = sk_read_incompatibilities(reader, species,
                                           sk_path_join(path.text, "incompatibilities").text);
    }
    return status == SK_OK && species->mainland_settings
               ? sk_read_mainland(reader, species, sk_path_join(path.text, "mainland").text)
               : status;
}

static sk_status name_species(sk_reader *reader)
{
    sk_config *config = reader->config;
    sk_model *model = &config->plan.model;
    if (sk_read_entries(reader, config->species, SK_MOST_SPECIES, "species") != SK_OK) {
        return reader->error->status;
    }
    for (const cJSON *node = config->species->child; node; node = node->next) {
        for (uint32_t type = 0; type < model->plant_count; type++) {
            if (strcmp(model->plant_names[type], node->string) == 0) {
                return sk_json_fail(reader->error, node, "species.%s: a plant has this name too",
                                    node->string);
            }
        }
        model->species_names[model->species_count++] = node->string;
    }
    if (model->species_count == 0) {
        return sk_fail(reader->error, SK_BAD_INPUT,
                       "species: there must be at least one, such as "
                       "{\"grazer\": {\"kind\": \"blocks\"}}");
    }
    return SK_OK;
}

sk_status sk_read_species(sk_reader *reader)
{
    sk_config *config = reader->config;
    sk_model *model = &config->plan.model;
    if (name_species(reader) != SK_OK) {
        return reader->error->status;
    }
    model->species = sk_arena_alloc(&config->arena, model->species_count, sizeof *model->species);
    model->arena = &config->arena;
    uint32_t s = 0;
    for (cJSON *node = config->species->child; node; node = node->next, s++) {
        model->species[s].name = node->string;
        model->species[s].index = s;
        if (read_one(reader, node, &model->species[s]) != SK_OK) {
            return reader->error->status;
        }
    }
    /* Only now, since a kind may look at who eats whom. */
    for (s = 0; s < model->species_count; s++) {
        if (sk_species_configure(&model->species[s], model, reader->error) != SK_OK) {
            return sk_error_prefix(reader->error, "species.%s.", model->species[s].name);
        }
    }
    return SK_OK;
}
