/* Reads an event's `set` or `ramp`, and the key of a `series`: finds the field at each path, and
 * checks its new value. */
#include <stdlib.h>
#include <string.h>

#include "config/reader.h"

enum { MOST_KEYS = 256 };

/* A walk down a dotted path. */
typedef struct {
    const sk_model *model;
    char *rest; /* NULL at the end */
    sk_parameter found;
    sk_error *error;
} walk;

/* Takes the next key, which must be one of `names`. */
static sk_status take(walk *way, const char *const *names, size_t count, uint32_t *index)
{
    const char *key = strsep(&way->rest, ".");
    for (*index = 0; key && *index < count; ++*index) {
        if (strcmp(names[*index], key) == 0) {
            return SK_OK;
        }
    }
    *index = 0;
    if (key) {
        sk_error_set(way->error, SK_BAD_INPUT, "unknown key \"%s\"", key);
    } else {
        sk_error_set(way->error, SK_BAD_INPUT, "this is a group, so name a key in it");
    }
    sk_error_suggest(way->error, key ? key : "", names, count);
    return SK_BAD_INPUT;
}

/* Goes down through groups to a field of any other type. */
static sk_status walk_fields(walk *way, const sk_field *fields, const sk_kind *kind)
{
    const char *names[MOST_KEYS];
    size_t count = 0;
    for (; fields[count].name && count < MOST_KEYS - 1; count++) {
        names[count] = fields[count].name;
    }
    bool has_own = kind && fields == sk_species_fields;
    names[count] = has_own ? kind->name : NULL;
    uint32_t index = 0;
    if (take(way, names, count + has_own, &index) != SK_OK) {
        return SK_BAD_INPUT;
    }
    if (has_own && index == count) {
        way->found.scope = SK_IN_KIND;
        return walk_fields(way, kind->fields, kind);
    }
    const sk_field *field = way->found.field = &fields[index];
    if (kind && (field->needs & ~kind->abilities)) {
        return sk_fail(way->error, SK_BAD_INPUT, "the %s kind cannot honour this setting",
                       kind->name);
    }
    way->found.offset += field->offset;
    return field->type == SK_GROUP ? walk_fields(way, field->fields, kind) : SK_OK;
}

/* `own` is a habitat's list of plants, which adds to the world's. */
static sk_status walk_world(walk *way, const cJSON *own)
{
    const sk_model *model = way->model;
    sk_status status = walk_fields(way, sk_world_fields, NULL);
    if (status != SK_OK || way->found.offset != offsetof(sk_world, plants)) {
        return status;
    }
    uint32_t type = 0;
    if (take(way, model->plant_names, model->plant_count, &type) != SK_OK) {
        return SK_BAD_INPUT;
    }
    const char *name = model->plant_names[type];
    if (!sk_json_get(model->world.plants, name) && !sk_json_get(own, name)) {
        return sk_fail(way->error, SK_BAD_INPUT,
                       "%s is not among these plants; change it in a habitat that has it", name);
    }
    way->found.offset = offsetof(sk_world, plant_types) + type * sizeof(sk_plant_type);
    return walk_fields(way, sk_plant_fields, NULL);
}

static sk_status no_such_habitat(walk *way, char *name)
{
    const sk_model *model = way->model;
    const char **names = sk_alloc(model->habitat_count, sizeof *names);
    for (uint32_t i = 0; i < model->habitat_count; i++) {
        names[i] = model->habitats[i].name;
    }
    way->rest = name;
    take(way, names, model->habitat_count, &way->found.owner);
    free(names);
    return SK_BAD_INPUT;
}

static sk_status walk_habitat(walk *way)
{
    char *name = strsep(&way->rest, ".");
    int32_t habitat = sk_find_habitat(way->model, name);
    if (habitat == SK_NO_HABITAT) {
        return no_such_habitat(way, name);
    }
    way->found.owner = (uint32_t)habitat;
    return walk_world(way, way->model->habitats[habitat].values.plants);
}

static sk_status walk_trait(walk *way, const sk_species *species, uint32_t first, uint32_t end)
{
    const char *names[SK_MOST_TRAITS];
    uint32_t places[SK_MOST_TRAITS] = {0};
    uint32_t count = 0;
    for (uint32_t t = first; t < end; t++) {
        if (species->traits[t].type) {
            places[count] = t;
            names[count++] = species->traits[t].type->name;
        }
    }
    uint32_t index = 0;
    if (take(way, names, count, &index) != SK_OK) {
        return SK_BAD_INPUT;
    }
    way->found.offset = offsetof(sk_species, traits) + places[index] * sizeof(sk_trait);
    return walk_fields(way, sk_trait_fields, species->kind);
}

static sk_status walk_mainland(walk *way, const sk_species *species)
{
    if (!species->mainland_settings) {
        return sk_fail(way->error, SK_BAD_INPUT, "%s has no mainland", species->name);
    }
    way->found.offset = offsetof(sk_species, mainland);
    return walk_fields(way, sk_mainland_fields, NULL);
}

static sk_status walk_species(walk *way)
{
    const sk_model *model = way->model;
    if (take(way, model->species_names, model->species_count, &way->found.owner) != SK_OK) {
        return SK_BAD_INPUT;
    }
    const sk_species *species = &model->species[way->found.owner];
    sk_status status = walk_fields(way, sk_species_fields, species->kind);
    if (status != SK_OK || way->found.scope != SK_IN_SPECIES) {
        return status;
    }
    if (way->found.offset == offsetof(sk_species, mainland_settings)) {
        return walk_mainland(way, species);
    }
    if (way->found.offset == offsetof(sk_species, own_trait_settings)) {
        return walk_trait(way, species, species->first_own_trait, species->trait_count);
    }
    return way->found.offset == offsetof(sk_species, trait_settings)
               ? walk_trait(way, species, 0, species->first_own_trait)
               : SK_OK;
}

static sk_status walk_config(walk *way)
{
    const char *names[MOST_KEYS];
    size_t count = 0;
    for (; sk_config_fields[count].name; count++) {
        names[count] = sk_config_fields[count].name;
    }
    uint32_t index = 0;
    if (take(way, names, count, &index) != SK_OK) {
        return SK_BAD_INPUT;
    }
    const sk_field *section = way->found.field = &sk_config_fields[index];
    if (strcmp(section->name, "world") == 0) {
        way->found.scope = SK_IN_WORLD;
        return walk_world(way, NULL);
    }
    if (strcmp(section->name, "habitats") == 0) {
        way->found.scope = SK_IN_HABITAT;
        return walk_habitat(way);
    }
    if (strcmp(section->name, "species") == 0) {
        way->found.scope = SK_IN_SPECIES;
        return walk_species(way);
    }
    way->found.scope = SK_IN_MIGRATION;
    return section->fields == sk_migration_fields ? walk_fields(way, section->fields, NULL) : SK_OK;
}

static sk_status find(sk_reader *reader, const char *key, sk_parameter *parameter)
{
    char *keys = sk_copy_text(key);
    walk way = {&reader->config->plan.model, keys, .error = reader->error};
    sk_status status = walk_config(&way);
    if (status == SK_OK && !(way.found.field->flags & SK_LIVE)) {
        status = sk_fail(reader->error, SK_BAD_INPUT, "this cannot change during a run");
    } else if (status == SK_OK && way.rest) {
        status = sk_fail(reader->error, SK_BAD_INPUT, "%s has no \"%s\" in it",
                         way.found.field->name, way.rest);
    }
    free(keys);
    *parameter = way.found;
    return status;
}

static sk_status check_use(sk_reader *reader, const sk_event *event, sk_parameter parameter)
{
    sk_field_type type = parameter.field->type;
    if (event->deed == SK_DO_RAMP && type != SK_INT && type != SK_REAL) {
        return sk_fail(reader->error, SK_BAD_INPUT, "only a number can be ramped; use \"set\"");
    }
    if (event->deed == SK_DO_SERIES && type > SK_CHOICE) {
        return sk_fail(reader->error, SK_BAD_INPUT, "a table's cell cannot hold this; use \"set\"");
    }
    bool shared = parameter.scope == SK_IN_WORLD || parameter.scope == SK_IN_HABITAT;
    if (shared && event->species != UINT32_MAX) {
        return sk_fail(reader->error, SK_BAD_INPUT,
                       "this is the same for all species, so the event cannot have \"species\"");
    }
    if (!shared && parameter.scope != SK_IN_MIGRATION && !(event->species >> parameter.owner & 1)) {
        return sk_fail(reader->error, SK_BAD_INPUT, "this is not one of the event's \"species\"");
    }
    return SK_OK;
}

/* Each species has its own settings of migration, so that an event can single some out. */
static void add(sk_plan *plan, const sk_event *event, sk_parameter parameter, sk_value value)
{
    if (parameter.scope != SK_IN_MIGRATION) {
        sk_timetable_add_change(&plan->timetable, parameter, value);
        return;
    }
    for (parameter.owner = 0; parameter.owner < plan->model.species_count; parameter.owner++) {
        if (event->species >> parameter.owner & 1) {
            sk_timetable_add_change(&plan->timetable, parameter, value);
        }
    }
}

/* An object that is not itself a field's value holds the rest of several paths. */
static sk_status read_change(sk_reader *reader, const sk_event *event, const cJSON *node,
                             const char *key, const char *path)
{
    sk_parameter parameter;
    sk_status status = find(reader, key, &parameter);
    if (status != SK_OK && cJSON_IsObject(node) && node->child) {
        status = SK_OK;
        for (const cJSON *part = node->child; part && status == SK_OK; part = part->next) {
            char *longer = sk_format("%s.%s", key, part->string);
            status = read_change(reader, event, part, longer, path);
            free(longer);
        }
        return status;
    }
    const char *here = sk_arena_keep(&reader->config->arena, sk_format("%s.%s", path, key));
    if (status != SK_OK || check_use(reader, event, parameter) != SK_OK) {
        return sk_read_blame(reader, node, here);
    }
    sk_value value = {0};
    if (sk_field_parse(parameter.field, node, &value, here, reader->error) != SK_OK) {
        return reader->error->status;
    }
    if (parameter.field == sk_fields_find(sk_plant_fields, "rule")) {
        size_t type = (parameter.offset - offsetof(sk_world, plant_types)) / sizeof(sk_plant_type);
        if (sk_check_rule(reader, (uint32_t)type, node, here) != SK_OK) {
            return reader->error->status;
        }
    }
    add(&reader->config->plan, event, parameter, value);
    return SK_OK;
}

sk_status sk_read_changes(sk_reader *reader, const cJSON *node, const char *path, sk_event *event)
{
    const sk_timetable *timetable = &reader->config->plan.timetable;
    if (!cJSON_IsObject(node)) {
        return sk_json_fail(reader->error, node,
                            "%s: expected an object of paths and values, not %s", path,
                            sk_json_describe(node).text);
    }
    event->first_change = timetable->change_count;
    sk_status status = SK_OK;
    for (const cJSON *change = node->child; change && status == SK_OK; change = change->next) {
        status = read_change(reader, event, change, change->string, path);
    }
    event->count = timetable->change_count - event->first_change;
    return status;
}

sk_status sk_read_driven_key(sk_reader *reader, const char *key, sk_event *event,
                             const sk_field **field)
{
    sk_plan *plan = &reader->config->plan;
    sk_parameter parameter;
    if (find(reader, key, &parameter) != SK_OK || check_use(reader, event, parameter) != SK_OK) {
        return sk_error_prefix(reader->error, "%.200s: ", key);
    }
    event->first_change = plan->timetable.change_count;
    add(plan, event, parameter, (sk_value){0});
    event->count = plan->timetable.change_count - event->first_change;
    *field = parameter.field;
    return SK_OK;
}
