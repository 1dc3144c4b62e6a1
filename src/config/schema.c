#include "config/schema.h"

#include <stdlib.h>
#include <string.h>

#include "config/reader.h"
#include "kinds/registry.h"

#define REF(name) "{'$ref': '#/$defs/" name "'}"
#define LIST(item) "{'type': 'array', 'items': " item "}"
#define NAMED(entry) "{'type': 'object', 'additionalProperties': " entry "}"
#define EITHER(a, b) "{'anyOf': [" a ", " b "]}"
#define TEXT "{'type': 'string'}"
#define WHOLE "{'type': 'integer', 'minimum': 0}"
#define COLUMN "{'type': ['string', 'integer'], 'minimum': 1}"
#define ISLAND "{'type': ['string', 'integer'], 'minimum': 0}"

/* The forms of the SK_JSON fields, which their rows do not give. ' stands for ". */
static const struct {
    const sk_field *table; /* NULL for any but a kind's own */
    const char *key, *form;
} FORMS[] = {
    {sk_config_fields, "seed", EITHER(WHOLE, "{'type': 'string', 'pattern': '^[0-9]+$'}")},
    {sk_config_fields, "habitats", NAMED(REF("habitat"))},
    {sk_config_fields, "species", NAMED(REF("species"))},
    {sk_config_fields, "events", LIST(REF("event"))},
    {sk_config_fields, "parent", REF("parent")},
    {sk_config_fields, "plugins", NAMED(TEXT)},
    {sk_output_fields, "statistics", "{'type': 'object', 'additionalProperties': false}"},
    {sk_parent_fields, "topology_seed", TEXT},
    {sk_event_fields, "species", EITHER(TEXT, LIST(TEXT))},
    {sk_event_fields, "when", NAMED(REF("test"))},
    {sk_test_fields, "species", EITHER(TEXT, LIST(TEXT))},
    {sk_test_fields, "plant", EITHER(TEXT, LIST(TEXT))},
    {sk_event_fields, "series", REF("series")},
    {sk_series_fields, "time", COLUMN},
    {sk_series_fields, "column", COLUMN},
    {sk_species_fields, "mainland", REF("mainland")},
    {sk_species_fields, "incompatibilities", REF("incompatibilities")},
    {sk_incompatible_pair_fields, "loci", LIST(TEXT)},
    {sk_mainland_fields, "taxa",
     EITHER("{'type': 'integer', 'minimum': 1, 'maximum': 100000}", TEXT)},
    {sk_mainland_fields, "trait_spread", NAMED("{'type': 'number', 'minimum': 0}")},
    {sk_plant_fields, "cues", LIST(TEXT)},
    {NULL, "labels", LIST(TEXT)},
    {NULL, "table", EITHER(TEXT, LIST(REF("island")))},
    {NULL, "habitats", LIST(TEXT)},
    {NULL, "habitat", TEXT},
    {NULL, "map", TEXT},
    {NULL, "elevation", TEXT},
    {NULL, "plants", NAMED(REF("plant"))},
    {NULL, "founders", EITHER(REF("group"), LIST(REF("group")))},
    {NULL, "eats", LIST(TEXT)},
    {NULL, "traits", NAMED(REF("trait"))},
    {NULL, "islands", LIST(ISLAND)},
    {NULL, "genome", "{'type': ['object', 'string']}"},
    {NULL, "file", TEXT},
    {NULL, "label", TEXT},
    {NULL, "set", "{'type': 'object'}"},
    {NULL, "ramp", "{'type': 'object'}"},
    {NULL, "cycle", LIST(TEXT)},
    {NULL, "routes", LIST(REF("route"))},
    {NULL, "from", ISLAND},
    {NULL, "to", ISLAND},
    {NULL, "introduce", REF("introduction")},
    {NULL, "ids", LIST(WHOLE)},
    {NULL, "alter", "{'type': 'object'}"},
    {NULL, "creatures", LIST("{'type': 'object'}")},
    {NULL, "omit", LIST(TEXT)},
    {NULL, "except", LIST(TEXT)},
    {NULL, "every", EITHER(WHOLE, TEXT)},
};

typedef struct {
    unsigned lacks; /* abilities */
    bool overrides; /* a key that is left out has no default */
    bool in_kind;
} context;

static cJSON *parse(const char *text)
{
    cJSON *node = NULL;
    sk_error error;
    if (sk_json_parse(text, &node, &error) != SK_OK) {
        sk_fatal("the schema holds %s, which is not JSON: %s", text, error.message);
    }
    return node;
}

static cJSON *parse_form(const char *form)
{
    char *text = sk_copy_text(form);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    cJSON *node = parse(text);
    free(text);
    return node;
}

static cJSON *describe_table(const sk_field *fields, context within);

static cJSON *describe_json(const sk_field *table, const sk_field *field, context within)
{
    for (size_t i = 0; !within.in_kind && i < SK_COUNT(FORMS); i++) {
        if ((!FORMS[i].table || FORMS[i].table == table) &&
            strcmp(FORMS[i].key, field->name) == 0) {
            return parse_form(FORMS[i].form);
        }
    }
    cJSON *schema = sk_json_object();
    if (field->fields) {
        bool is_list = field->preset && field->preset[0] == '[';
        sk_json_put(schema, "type", sk_json_text(is_list ? "array" : "object"));
        sk_json_put(schema, is_list ? "items" : "additionalProperties",
                    describe_table(field->fields, within));
    }
    return schema;
}

static void set_range(cJSON *schema, double low, double high)
{
    sk_json_put(schema, "minimum", sk_json_number(low));
    sk_json_put(schema, "maximum", sk_json_number(high));
}

static cJSON *describe_value(const sk_field *field)
{
    static const char *const types[] = {
        [SK_INT] = "integer",   [SK_REAL] = "number", [SK_FLAG] = "boolean",
        [SK_CHOICE] = "string", [SK_TEXT] = "string", [SK_NUMBERS] = "array"};
    cJSON *schema = sk_json_object();
    sk_json_put(schema, "type",
                field->flags & SK_OR_NAME ? parse_form("['string', 'number']")
                                          : sk_json_text(types[field->type]));
    if (field->type == SK_INT || field->type == SK_REAL) {
        set_range(schema, field->low, field->high);
    } else if (field->type == SK_NUMBERS) {
        set_range(sk_json_put(schema, "items", parse_form("{'type': 'number'}")), field->low,
                  field->high);
    } else if (field->type == SK_CHOICE) {
        cJSON *names = sk_json_put(schema, "enum", sk_json_array());
        for (const char *const *name = field->choices; *name; name++) {
            cJSON_AddItemToArray(names, sk_json_text(*name));
        }
    }
    return schema;
}

static void set_words(cJSON *schema, const char *help, const char *unit)
{
    sk_json_put(schema, "description", sk_json_text(help));
    if (unit && strcmp(unit, "1") != 0) {
        sk_json_put(schema, "x-unit", sk_json_text(unit));
    }
}

static cJSON *describe_field(const sk_field *table, const sk_field *field, context within)
{
    cJSON *schema = NULL;
    if (field->type == SK_GROUP) {
        schema = describe_table(field->fields, within);
    } else {
        schema =
            field->type == SK_JSON ? describe_json(table, field, within) : describe_value(field);
    }
    set_words(schema, field->help, field->unit);
    if (field->preset && !within.overrides) {
        sk_json_put(schema, "default", parse(field->preset));
    }
    if (field->flags & SK_LIVE) {
        sk_json_put(schema, "x-live", sk_json_bool(true));
    }
    return schema;
}

static cJSON *describe_table(const sk_field *fields, context within)
{
    cJSON *schema = parse_form("{'type': 'object', 'additionalProperties': false}");
    cJSON *properties = sk_json_put(schema, "properties", sk_json_object());
    for (const sk_field *field = fields; field && field->name; field++) {
        if (!(field->needs & within.lacks)) {
            sk_json_put(properties, field->name, describe_field(fields, field, within));
        }
    }
    return schema;
}

static cJSON *property(const cJSON *schema, const char *key)
{
    return sk_json_get(sk_json_get(schema, "properties"), key);
}

static cJSON *put_property(cJSON *schema, const char *key, cJSON *value)
{
    return sk_json_put(sk_json_get(schema, "properties"), key, value);
}

static void add_traits(cJSON *traits, const sk_trait_type *type, context within)
{
    for (; type && type->name; type++) {
        if (type->needs & within.lacks) {
            continue;
        }
        cJSON *trait = put_property(traits, type->name, describe_table(sk_trait_fields, within));
        set_words(trait, type->help, type->unit);
        set_range(property(trait, "initial"), type->low, type->high);
        set_range(property(trait, "min"), type->low, type->high);
        set_range(property(trait, "max"), type->low, type->high);
        sk_json_put(property(trait, "initial"), "default", sk_json_number(type->initial));
        sk_json_put(property(trait, "variation"), "default", sk_json_number(type->variation));
        sk_json_put(property(trait, "mutation"), "default", sk_json_number(type->mutation));
    }
}

static void set_default(cJSON *schema, const sk_preset *preset)
{
    char *keys = sk_copy_text(preset->path);
    for (char *rest = keys; rest && schema;) {
        schema = property(schema, strsep(&rest, "."));
    }
    if (schema) {
        sk_json_put(schema, "default", sk_setting_value(preset->value, 0));
    }
    free(keys);
}

static cJSON *describe_kind(const sk_kind *kind)
{
    context within = {.lacks = ~kind->abilities};
    cJSON *schema = describe_table(sk_species_fields, within);
    set_words(schema, kind->help, NULL);
    cJSON *traits = put_property(schema, "traits", describe_table(NULL, within));
    add_traits(traits, sk_body_traits, within);
    add_traits(traits, kind->traits, within);
    put_property(schema, kind->name, describe_table(kind->fields, (context){.in_kind = true}));
    for (const sk_preset *preset = kind->presets; preset && preset->path; preset++) {
        if (preset->version <= 1) {
            set_default(schema, preset);
        }
    }
    return schema;
}

static cJSON *require(cJSON *schema, const char *keys)
{
    sk_json_put(schema, "required", parse_form(keys));
    return schema;
}

/* The body's keys are open here, and each kind's definition closes them. */
static void define_species(cJSON *definitions)
{
    cJSON *species = describe_table(sk_species_fields, (context){0});
    sk_json_put(definitions, "species", require(species, "['kind']"));
    cJSON_DeleteItemFromObjectCaseSensitive(species, "additionalProperties");
    cJSON *names = sk_json_put(property(species, "kind"), "enum", sk_json_array());
    cJSON *cases = sk_json_put(species, "allOf", sk_json_array());
    const sk_parts *kinds = &sk_registry_now()->of[SK_KINDS];
    for (size_t k = 0; k < kinds->count; k++) {
        const char *name = kinds->names[k];
        char *key = sk_format("kind_%s", name);
        char *form = sk_format(
            "{'if': {'required': ['kind'], 'properties': {'kind': {'const': '%s'}}}, 'then': " REF(
                "%s") "}",
            name, key);
        cJSON_AddItemToArray(names, sk_json_text(name));
        cJSON_AddItemToArray(cases, parse_form(form));
        sk_json_put(definitions, key, describe_kind(kinds->parts[k].table));
        free(form);
        free(key);
    }
}

/* Gives an object a key for each of the plugins' parts of one sort, which holds its parameters. */
static void add_parts(cJSON *schema, sk_sort sort)
{
    const sk_parts *all = &sk_registry_now()->of[sort];
    if (all->count > 0 && !sk_json_get(schema, "properties")) {
        sk_json_put(schema, "properties", sk_json_object());
    }
    for (size_t i = 0; i < all->count; i++) {
        const sk_part *part = &all->parts[i];
        cJSON *own = describe_table(part->fields, (context){.in_kind = true});
        set_words(put_property(schema, part->name, own), part->help, NULL);
    }
}

static void define_fitnesses(cJSON *definitions)
{
    cJSON *keys = property(sk_json_get(definitions, "kind_optimiser"), "optimiser");
    const sk_parts *all = &sk_registry_now()->of[SK_FITNESSES];
    cJSON *names = sk_json_put(property(keys, "fitness"), "enum", sk_json_array());
    for (size_t i = 0; i < all->count; i++) {
        cJSON_AddItemToArray(names, sk_json_text(all->names[i]));
    }
    add_parts(keys, SK_FITNESSES);
    const char *bound = "[{'type': 'number'}, " LIST("{'type': 'number'}") "]";
    sk_json_put(property(keys, "low"), "anyOf", parse_form(bound));
    sk_json_put(property(keys, "high"), "anyOf", parse_form(bound));
}

static void define_events(cJSON *definitions)
{
    context plain = {0};
    cJSON *event = require(describe_table(sk_event_fields, plain), "['at']");
    cJSON *deeds = sk_json_put(sk_json_put(definitions, "event", event), "oneOf", sk_json_array());
    const sk_parts *added = &sk_registry_now()->of[SK_EVENTS];
    add_parts(event, SK_EVENTS);
    for (size_t deed = 0; deed < SK_DEEDS + added->count; deed++) {
        char *form =
            sk_format("{'required': ['%s']}",
                      deed < SK_DEEDS ? sk_deed_names[deed] : added->names[deed - SK_DEEDS]);
        cJSON_AddItemToArray(deeds, parse_form(form));
        free(form);
    }
    sk_json_put(definitions, "route",
                require(describe_table(sk_route_fields, plain), "['from', 'to', 'weight']"));
    sk_json_put(definitions, "test", describe_table(sk_test_fields, plain));
    sk_json_put(definitions, "series",
                require(describe_table(sk_series_fields, plain), "['file', 'set']"));
    cJSON *group = sk_json_put(definitions, "introduction", describe_table(sk_group_fields, plain));
    put_property(group, "species", parse_form(TEXT));
}

void sk_config_schema(sk_buffer *out)
{
    context plain = {0};
    cJSON *schema = require(describe_table(sk_config_fields, plain), "['species']");
    sk_json_put(schema, "$schema", sk_json_text("https://json-schema.org/draft/2020-12/schema"));
    sk_json_put(schema, "title", sk_json_text("Skerry config"));
    cJSON *definitions = sk_json_put(schema, "$defs", sk_json_object());
    sk_json_put(definitions, "island", require(describe_table(sk_site_fields, plain), "['name']"));
    sk_json_put(definitions, "habitat",
                describe_table(sk_world_fields, (context){.overrides = true}));
    sk_json_put(definitions, "plant", describe_table(sk_plant_fields, plain));
    sk_json_put(definitions, "group", describe_table(sk_group_fields, plain));
    sk_json_put(definitions, "trait", describe_table(sk_trait_fields, plain));
    sk_json_put(definitions, "parent", describe_table(sk_parent_fields, plain));
    sk_json_put(definitions, "mainland", describe_table(sk_mainland_fields, plain));
    sk_json_put(definitions, "incompatibilities", describe_table(sk_incompatibility_fields, plain));
    add_parts(property(property(schema, "output"), "statistics"), SK_STATISTICS);
    define_species(definitions);
    define_fitnesses(definitions);
    define_events(definitions);
    sk_json_write(out, schema, true);
    sk_buffer_add(out, "\n", 1);
    cJSON_Delete(schema);
}
