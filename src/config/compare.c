#include "config/compare.h"

#include <stdlib.h>
#include <string.h>

#include "config/reader.h"

static sk_status same_value(const cJSON *was, const cJSON *is, const char *path, sk_error *error);

/* Item by item, since the start of a long list would not show where it differs. */
static sk_status same_items(const cJSON *was, const cJSON *is, const char *path, sk_error *error)
{
    int index = 0;
    for (was = was->child, is = is->child; was || is; was = was->next, is = is->next) {
        if (same_value(was, is, sk_path_index(path, index++).text, error) != SK_OK || !was || !is) {
            return error->status;
        }
    }
    return SK_OK;
}

static sk_status same_value(const cJSON *was, const cJSON *is, const char *path, sk_error *error)
{
    if (strcmp(path, "ticks") == 0 || strcmp(path, "checkpoint") == 0) {
        return SK_OK;
    }
    if (was && is && cJSON_IsArray(was) && cJSON_IsArray(is)) {
        return same_items(was, is, path, error);
    }
    if (!was || !is || !cJSON_IsObject(was) || !cJSON_IsObject(is)) {
        char *before = was ? sk_json_canonical(was) : sk_copy_text("not set");
        char *now = is ? sk_json_canonical(is) : sk_copy_text("not set");
        sk_status status = strcmp(before, now) == 0
                               ? SK_OK
                               : sk_fail(error, SK_BAD_INPUT, "%s was %.200s and is now %.200s",
                                         path, before, now);
        free(before);
        free(now);
        return status;
    }
    cJSON *likely = is->child;
    for (const cJSON *node = was->child; node; node = node->next) {
        const cJSON *now = sk_json_get_likely(is, node->string, likely);
        if (same_value(node, now, sk_path_join(path, node->string).text, error) != SK_OK) {
            return error->status;
        }
        likely = now ? now->next : likely;
    }
    likely = was->child;
    for (const cJSON *node = is->child; node; node = node->next) {
        const cJSON *before = sk_json_get_likely(was, node->string, likely);
        if (!before &&
            same_value(NULL, node, sk_path_join(path, node->string).text, error) != SK_OK) {
            return error->status;
        }
        likely = before ? before->next : likely;
    }
    return SK_OK;
}

static sk_status same_inputs(const sk_inputs *was, const sk_inputs *is, sk_error *error)
{
    for (size_t i = 0; i < is->count; i++) {
        const sk_input *now = is->files[i];
        const sk_input *before = sk_inputs_find(was, now->name);
        if (before && !sk_input_same_bytes(before, now)) {
            return sk_fail(error, SK_BAD_INPUT, "%s has changed", now->path);
        }
    }
    return SK_OK;
}

static cJSON *without_positions(const cJSON *config)
{
    cJSON *copy = sk_json_copy(config);
    cJSON *table = sk_json_get(sk_json_get(copy, "islands"), "table");
    for (cJSON *row = table->child; row; row = row->next) {
        for (const sk_field *field = sk_site_fields; field->name; field++) {
            if (field->type == SK_REAL) {
                cJSON_DeleteItemFromObjectCaseSensitive(row, field->name);
            }
        }
    }
    return copy;
}

/* A run that has no positions needs none. The first release passed over columns such as Latitude,
 * so the same table can have gained them. */
static sk_status same_config(const sk_config *was, const sk_config *is, sk_error *error)
{
    bool gains = was->plan.positions == SK_UNPOSITIONED && is->plan.positions != SK_UNPOSITIONED;
    cJSON *bare = gains ? without_positions(is->resolved) : NULL;
    sk_status status = same_value(was->resolved, bare ? bare : is->resolved, "", error);
    cJSON_Delete(bare);
    return status == SK_OK ? same_inputs(&was->inputs, &is->inputs, error) : status;
}

/* The first release stored a branch's config as it was asked for, unused settings and all. */
static bool is_as_asked(const sk_config *was, const sk_config *is)
{
    sk_config asked;
    sk_error ignored;
    bool same = sk_config_unpack(&asked, &is->as_asked, -1, &ignored) == SK_OK &&
                same_config(was, &asked, &ignored) == SK_OK;
    sk_config_free(&asked);
    return same;
}

sk_status sk_config_compare(const sk_config *was, const sk_config *is, sk_error *error)
{
    return is->as_asked.size > 0 && is_as_asked(was, is) ? SK_OK : same_config(was, is, error);
}
