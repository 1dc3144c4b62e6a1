#include "config/plugin_check.h"

#include <stdlib.h>
#include <string.h>

#include "config/fitness.h"
#include "config/reader.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* A kind's name starts those of its statistics, which have room for 63 bytes. */
enum { LONGEST_NAME = 31 };

static sk_status check_name(const char *name, sk_error *error)
{
    if (!name || !*name || !strchr(LETTERS, *name) || name[strspn(name, LETTERS "0123456789_")] ||
        strlen(name) > LONGEST_NAME) {
        return sk_fail(error, SK_BAD_INPUT,
                       "a name must start with a letter from a to z, and have at most %d such "
                       "letters, digits and _",
                       LONGEST_NAME);
    }
    return SK_OK;
}

static sk_status check_default(const sk_field *field, sk_error *error)
{
    cJSON *node = NULL;
    sk_value value;
    sk_status status = sk_json_parse(field->preset, &node, error);
    if (status == SK_OK && !((field->flags & SK_OR_NAME) && cJSON_IsString(node))) {
        status = sk_field_parse(field, node, &value, "", error);
    }
    cJSON_Delete(node);
    error->line = 0;
    return status == SK_OK ? SK_OK : sk_error_prefix(error, "its default: ");
}

static sk_status check_fields(const sk_field *fields, size_t room, sk_error *error);

static sk_status check_field(const sk_field *field, size_t room, sk_error *error)
{
    const char *fault = NULL;
    if (!field->help) {
        fault = "it needs `help`";
    } else if (field->offset + sk_field_size(field) > room) {
        fault = "it lies beyond `settings_size`";
    } else if (field->type == SK_CHOICE && !field->choices) {
        fault = "it needs `choices`";
    } else if (field->type == SK_GROUP && !field->fields) {
        fault = "it needs `fields`";
    }
    if (fault) {
        return sk_fail(error, SK_BAD_INPUT, "%s", fault);
    }
    if (field->type == SK_GROUP) {
        return check_fields(field->fields, room - field->offset, error);
    }
    return field->preset ? check_default(field, error) : SK_OK;
}

static sk_status check_fields(const sk_field *fields, size_t room, sk_error *error)
{
    for (const sk_field *field = fields; field->name; field++) {
        sk_status status = sk_fields_find(fields, field->name) == field
                               ? check_name(field->name, error)
                               : sk_fail(error, SK_BAD_INPUT, "it is listed twice");
        if (status != SK_OK || check_field(field, room, error) != SK_OK) {
            return sk_error_prefix(error, "the parameter \"%s\": ", field->name);
        }
    }
    return SK_OK;
}

static const char *fault_of_traits(const sk_trait_type *traits)
{
    size_t count = 0;
    for (; traits && traits[count].name; count++) {
        if (!traits[count].help || !traits[count].unit) {
            return "each of its traits needs `help` and `unit`";
        }
    }
    return SK_BODY_TRAITS + count + SK_MOST_OWN_TRAITS > SK_MOST_TRAITS ? "it has too many traits"
                                                                        : NULL;
}

static const char *fault_of_kind(const sk_kind *kind)
{
    if (sk_fields_find(sk_species_fields, kind->name)) {
        return "every species has a key of this name";
    }
    if (!kind->configure || !kind->fields) {
        return "it needs `configure`, and `fields`, which may be an empty table";
    }
    if ((kind->abilities & SK_CAN_STAND) && (!kind->act || !kind->reach)) {
        return "it stands, so it needs `act` and `reach`";
    }
    if (!(kind->abilities & SK_CAN_STAND) && (kind->act || !kind->think)) {
        return "it needs SK_CAN_STAND among its `abilities`, or else `think` and no `act`";
    }
    return fault_of_traits(kind->traits);
}

/* NULL if it has none. */
static const char *fault_of(const sk_part *part, sk_sort sort)
{
    if (!part->help) {
        return "it needs `help`";
    }
    switch (sort) {
    case SK_KINDS:
        return fault_of_kind(part->table);
    case SK_EVENTS:
        if (sk_fields_find(sk_event_fields, part->name)) {
            return "every event has a key of this name";
        }
        return ((const sk_plugin_event *)part->table)->happen ? NULL : "it needs `happen`";
    case SK_STATISTICS:
        return ((const sk_plugin_statistic *)part->table)->measure ? NULL : "it needs `measure`";
    default:
        return NULL;
    }
}

static sk_status check_part(const sk_part *part, sk_sort sort, sk_error *error)
{
    sk_status status = check_name(part->name, error);
    if (status == SK_OK) {
        const char *fault = fault_of(part, sort);
        status = fault ? sk_fail(error, SK_BAD_INPUT, "%s", fault)
                       : check_fields(part->fields, part->settings_size, error);
    }
    if (status == SK_OK && sort == SK_FITNESSES) {
        status = sk_fitness_check(part->table, error);
    }
    return status == SK_OK ? SK_OK
                           : sk_error_prefix(error, "its %s \"%s\": ", sk_sort_names[sort],
                                             part->name ? part->name : "");
}

static bool is_plain_text(const char *text)
{
    const char *end = text;
    while (*end >= ' ' && *end <= '~') {
        end++;
    }
    return end > text && !*end;
}

sk_status sk_plugin_check(const sk_plugin *plugin, sk_error *error)
{
    if (check_name(plugin->name, error) != SK_OK) {
        return error->status;
    }
    if (!plugin->version || !is_plain_text(plugin->version)) {
        return sk_fail(error, SK_BAD_INPUT, "it needs a `version` in ASCII, such as \"1\"");
    }
    sk_status status = SK_OK;
    for (sk_sort sort = 0; sort < SK_SORTS; sort++) {
        size_t count = 0;
        sk_part *parts = sk_parts_of(plugin, sort, &count);
        for (size_t i = 0; i < count && status == SK_OK; i++) {
            status = check_part(&parts[i], sort, error);
        }
        free(parts);
    }
    return status;
}
