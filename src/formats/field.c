#include "formats/field.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/text.h"

enum { MOST_FIELDS = 128 };

sk_path sk_path_join(const char *path, const char *key)
{
    sk_path joined;
    snprintf(joined.text, sizeof joined.text, "%.190s%s%.64s", path, *path ? "." : "", key);
    return joined;
}

sk_path sk_path_index(const char *path, int index)
{
    sk_path joined;
    snprintf(joined.text, sizeof joined.text, "%.240s[%d]", path, index);
    return joined;
}

size_t sk_field_size(const sk_field *field)
{
    static const size_t sizes[] = {
        [SK_INT] = sizeof(int32_t),    [SK_REAL] = sizeof(double),   [SK_FLAG] = sizeof(bool),
        [SK_CHOICE] = sizeof(int32_t), [SK_TEXT] = sizeof(char *),   [SK_GROUP] = 0,
        [SK_JSON] = sizeof(void *),    [SK_NUMBERS] = sizeof(void *)};
    return sizes[field->type];
}

const sk_field *sk_fields_find(const sk_field *fields, const char *key)
{
    for (; fields->name; fields++) {
        if (strcmp(fields->name, key) == 0) {
            return fields;
        }
    }
    return NULL;
}

static sk_status wrong(const cJSON *node, const char *expected, const char *path, sk_error *error)
{
    return sk_json_fail(error, node, "%s%sexpected %s, not %s", path, *path ? ": " : "", expected,
                        sk_json_describe(node).text);
}

sk_status sk_field_pick(const cJSON *node, const char *const *names, size_t count, int32_t *index,
                        const char *path, sk_error *error)
{
    if (!cJSON_IsString(node)) {
        wrong(node, "a name", path, error);
        sk_error_suggest(error, "", names, count);
        return SK_BAD_INPUT;
    }
    for (size_t i = 0; i < count; i++) {
        if (strcmp(names[i], node->valuestring) == 0) {
            *index = (int32_t)i;
            return SK_OK;
        }
    }
    sk_status status =
        sk_json_fail(error, node, "%s: unknown name \"%s\"", path, node->valuestring);
    sk_error_suggest(error, node->valuestring, names, count);
    return status;
}

static sk_status parse_number(const sk_field *field, const cJSON *node, void *member,
                              const char *path, sk_error *error)
{
    bool whole = field->type == SK_INT;
    double value = cJSON_IsNumber(node) ? node->valuedouble : NAN;
    if (!(value >= field->low && value <= field->high) || (whole && value != floor(value))) {
        char expected[160];
        snprintf(expected, sizeof expected, "a %snumber from %s to %s", whole ? "whole " : "",
                 sk_text_of_double(field->low).text, sk_text_of_double(field->high).text);
        return wrong(node, expected, path, error);
    }
    if (whole) {
        *(int32_t *)member = (int32_t)value;
    } else {
        *(double *)member = value + 0.0; /* -0 and 0 are one setting */
    }
    return SK_OK;
}

static sk_status check_numbers(const sk_field *field, const cJSON *list, const char *path,
                               sk_error *error)
{
    sk_status status = cJSON_IsArray(list) ? SK_OK : wrong(list, "a list of numbers", path, error);
    int index = 0;
    for (const cJSON *item = list->child; item && status == SK_OK; item = item->next) {
        double value = 0;
        status = parse_number(field, item, &value, sk_path_index(path, index++).text, error);
    }
    return status;
}

sk_status sk_field_parse(const sk_field *field, const cJSON *node, void *member, const char *path,
                         sk_error *error)
{
    size_t count = 0;
    switch (field->type) {
    case SK_INT:
    case SK_REAL:
        return parse_number(field, node, member, path, error);
    case SK_FLAG:
        *(bool *)member = cJSON_IsTrue(node);
        return cJSON_IsBool(node) ? SK_OK : wrong(node, "true or false", path, error);
    case SK_CHOICE:
        while (field->choices[count]) {
            count++;
        }
        return sk_field_pick(node, field->choices, count, member, path, error);
    case SK_TEXT:
        *(const char **)member = node->valuestring;
        return cJSON_IsString(node) ? SK_OK : wrong(node, "text", path, error);
    default:
        *(const cJSON **)member = node;
        return field->type == SK_NUMBERS ? check_numbers(field, node, path, error) : SK_OK;
    }
}

static bool honoured(const sk_field *field, const sk_field_reader *reader)
{
    return (field->needs & ~reader->abilities) == 0;
}

static sk_status check_keys(const sk_field *fields, const cJSON *object, const char *path,
                            const sk_field_reader *reader)
{
    const char *names[MOST_FIELDS];
    size_t count = 0;
    for (const sk_field *field = fields; field->name && count < MOST_FIELDS; field++) {
        if (honoured(field, reader)) {
            names[count++] = field->name;
        }
    }
    for (const cJSON *member = object->child; member; member = member->next) {
        const sk_field *field = sk_fields_find(fields, member->string);
        sk_path here = sk_path_join(path, member->string);
        if (!field) {
            sk_status status = sk_json_fail(reader->error, member, "%s: unknown key", here.text);
            sk_error_suggest(reader->error, member->string, names, count);
            if (reader->advise) {
                reader->advise(path, member->string, reader->error);
            }
            return status;
        }
        if (!honoured(field, reader)) {
            return sk_json_fail(reader->error, member, "%s: %s cannot honour this setting",
                                here.text, reader->holder);
        }
    }
    return SK_OK;
}

static cJSON *make_preset(const sk_field *field)
{
    cJSON *node = NULL;
    sk_error error;
    if (field->type == SK_GROUP) {
        return sk_json_object();
    }
    if (sk_json_parse(field->preset, &node, &error) != SK_OK) {
        sk_fatal("the default of %s is not JSON: %s", field->name, error.message);
    }
    sk_json_set_line(node, 0);
    return node;
}

static sk_status read_field(const sk_field *field, cJSON *object, char *target, const char *path,
                            sk_field_reader reader)
{
    cJSON *node = sk_json_get(object, field->name);
    if (node) {
        cJSON_AddItemToArray(object, cJSON_DetachItemViaPointer(object, node)); /* keeps its key */
    } else if (!reader.given && honoured(field, &reader) &&
               (field->preset || field->type == SK_GROUP)) {
        node = sk_json_put(object, field->name, make_preset(field));
    } else {
        return SK_OK;
    }
    sk_path here = sk_path_join(path, field->name);
    if (reader.given) {
        reader.given += field->offset;
        memset(reader.given, 1, sk_field_size(field));
    }
    if (field->type == SK_GROUP) {
        return sk_fields_read(field->fields, node, target + field->offset, here.text, reader);
    }
    if ((field->flags & SK_OR_NAME) && cJSON_IsString(node)) {
        return SK_OK;
    }
    return sk_field_parse(field, node, target + field->offset, here.text, reader.error);
}

sk_status sk_fields_read(const sk_field *fields, cJSON *object, void *target, const char *path,
                         sk_field_reader reader)
{
    if (!cJSON_IsObject(object)) {
        wrong(object, "an object", path, reader.error);
        for (const sk_field *field = fields; *path && field->name; field++) {
            sk_error_append(reader.error, "%s %s", field == fields ? "; its keys are" : ",",
                            field->name);
        }
        return SK_BAD_INPUT;
    }
    sk_status status = check_keys(fields, object, path, &reader);
    for (; fields->name && status == SK_OK; fields++) {
        status = read_field(fields, object, target, path, reader);
    }
    return status;
}
