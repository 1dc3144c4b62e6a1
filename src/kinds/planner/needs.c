#include "kinds/planner/needs.h"

#include <string.h>

const char *const sk_need_severity_names[SK_SEVERITIES + 1] = {
    "debug", "info", "notice", "warning", "danger", "critical", "alert", "emergency", NULL};

/* The five in the middle are the original goblin's. */
#define EACH_ROW(DO)                                                                               \
    DO("programmatic", SK_NEED_PROGRAMMATIC, 0.01, 0.1, 0.25, 0.5, 0.85, 1, 2, 4)                  \
    DO("physiological", SK_NEED_PHYSIOLOGICAL, 0.01, 0.08, 0.2, 0.4, 0.8, 0.9, 0.95, 1)            \
    DO("safety", SK_NEED_SAFETY, 0.01, 0.05, 0.18, 0.3, 0.7, 0.75, 0.8, 0.9)                       \
    DO("social", SK_NEED_SOCIAL, 0.01, 0.05, 0.17, 0.2, 0.55, 0.6, 0.7, 0.8)                       \
    DO("esteem", SK_NEED_ESTEEM, 0.01, 0.03, 0.15, 0.18, 0.4, 0.5, 0.6, 0.7)                       \
    DO("cognitive", SK_NEED_COGNITIVE, 0.01, 0.02, 0.1, 0.12, 0.14, 0.16, 0.18, 0.2)               \
    DO("reserved_1", SK_NEED_RESERVED_1, 0, 0, 0, 0, 0, 0, 0, 0)                                   \
    DO("reserved_2", SK_NEED_RESERVED_2, 0, 0, 0, 0, 0, 0, 0, 0)

#define AS_FIELD(name, need, ...)                                                                  \
    {name, SK_JSON, (need) * sizeof(void *), "[" #__VA_ARGS__ "]",                                 \
     "Weights of this need: a list of eight, from debug to emergency, or an object that gives "    \
     "some of them by severity."},
#define AS_NUMBERS(name, need, ...) {__VA_ARGS__},

const sk_field sk_need_fields[] = {EACH_ROW(AS_FIELD){0}};

static const double DEFAULTS[SK_NEEDS][SK_SEVERITIES] = {EACH_ROW(AS_NUMBERS)};

static sk_status find_severity(const cJSON *member, unsigned *severity, const char *path,
                               sk_error *error)
{
    for (*severity = 0; *severity < SK_SEVERITIES; ++*severity) {
        if (strcmp(member->string, sk_need_severity_names[*severity]) == 0) {
            return SK_OK;
        }
    }
    sk_status status =
        sk_json_fail(error, member, "%s: unknown severity \"%s\"", path, member->string);
    sk_error_suggest(error, member->string, sk_need_severity_names, SK_SEVERITIES);
    return status;
}

static sk_status check_shape(const cJSON *row, const char *path, sk_error *error)
{
    if (!cJSON_IsArray(row) && !cJSON_IsObject(row)) {
        return sk_json_fail(error, row,
                            "%s: expected a list of %d weights, or an object of them by severity, "
                            "not %s",
                            path, SK_SEVERITIES, sk_json_describe(row).text);
    }
    if (cJSON_IsArray(row) && cJSON_GetArraySize(row) != SK_SEVERITIES) {
        return sk_json_fail(error, row, "%s: expected %d weights, from debug to emergency, not %d",
                            path, SK_SEVERITIES, cJSON_GetArraySize(row));
    }
    return SK_OK;
}

static sk_status read_row(const cJSON *row, double *weights, const char *path, sk_error *error)
{
    static const sk_field weight = {"weight", SK_REAL, .high = SK_HEAVIEST_WEIGHT};
    if (check_shape(row, path, error) != SK_OK) {
        return error->status;
    }
    unsigned severity = 0;
    for (const cJSON *node = row->child; node; node = node->next, severity++) {
        if ((cJSON_IsObject(row) && find_severity(node, &severity, path, error) != SK_OK) ||
            sk_field_parse(&weight, node, &weights[severity],
                           sk_path_join(path, sk_need_severity_names[severity]).text,
                           error) != SK_OK) {
            return error->status;
        }
    }
    return SK_OK;
}

sk_status sk_need_table_read(cJSON *const *rows, float *weights, const char *path, sk_error *error)
{
    for (unsigned need = 0; need < SK_NEEDS; need++) {
        double row[SK_SEVERITIES];
        memcpy(row, DEFAULTS[need], sizeof row);
        sk_path here = sk_path_join(path, sk_need_fields[need].name);
        if (read_row(rows[need], row, here.text, error) != SK_OK) {
            return error->status;
        }
        for (unsigned severity = 0; severity < SK_SEVERITIES; severity++) {
            weights[sk_need_bit(need, severity)] = sk_need_weight(row[severity]);
        }
    }
    return SK_OK;
}
