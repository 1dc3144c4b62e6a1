#include "config/compare.h"

#include <stdlib.h>
#include <string.h>

#include "config/sweep.h"

static sk_status same_value(const cJSON *was, const cJSON *is, const char *path, sk_error *error)
{
    if (strcmp(path, "ticks") == 0 || strcmp(path, "checkpoint") == 0) {
        return SK_OK;
    }
    if (!was || !is || !cJSON_IsObject(was) || !cJSON_IsObject(is)) {
        char *before = was ? sk_level_text(was) : sk_copy_text("not set");
        char *now = is ? sk_level_text(is) : sk_copy_text("not set");
        sk_status status = strcmp(before, now) == 0
                               ? SK_OK
                               : sk_fail(error, SK_BAD_INPUT, "%s was %.200s and is now %.200s",
                                         path, before, now);
        free(before);
        free(now);
        return status;
    }
    const cJSON *sides[] = {was, is};
    for (size_t side = 0; side < SK_COUNT(sides); side++) {
        for (const cJSON *node = sides[side]->child; node; node = node->next) {
            const cJSON *before = sk_json_get(was, node->string);
            if ((side == 0 || !before) &&
                same_value(before, sk_json_get(is, node->string),
                           sk_path_join(path, node->string).text, error) != SK_OK) {
                return error->status;
            }
        }
    }
    return SK_OK;
}

static sk_status same_inputs(const sk_inputs *was, const sk_inputs *is, sk_error *error)
{
    for (size_t i = 0; i < is->count; i++) {
        const sk_input *now = is->files[i];
        for (size_t j = 0; j < was->count; j++) {
            const sk_input *before = was->files[j];
            if (strcmp(before->name, now->name) == 0 &&
                (before->bytes.size != now->bytes.size ||
                 memcmp(before->bytes.data, now->bytes.data, now->bytes.size) != 0)) {
                return sk_fail(error, SK_BAD_INPUT, "%s has changed", now->path);
            }
        }
    }
    return SK_OK;
}

sk_status sk_config_compare(const sk_config *was, const sk_config *is, sk_error *error)
{
    sk_status status = same_value(was->resolved, is->resolved, "", error);
    return status == SK_OK ? same_inputs(&was->inputs, &is->inputs, error) : status;
}
