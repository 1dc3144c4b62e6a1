/* Reads `labels`, the groups whose ancestry is followed. */
#include <string.h>

#include "config/reader.h"

sk_status sk_read_label(sk_reader *reader, const cJSON *node, const char *path, uint32_t *label)
{
    sk_model *model = &reader->config->plan.model;
    if (!cJSON_IsString(node) || !*node->valuestring) {
        return sk_json_fail(reader->error, node, "%s: expected a name, not %s", path,
                            sk_json_describe(node).text);
    }
    for (*label = 0; *label < model->label_count; ++*label) {
        if (strcmp(model->label_names[*label], node->valuestring) == 0) {
            return SK_OK;
        }
    }
    if (model->label_count == SK_MOST_LABELS) {
        return sk_json_fail(reader->error, node, "%s: there can be at most %d labels", path,
                            SK_MOST_LABELS);
    }
    model->label_names[model->label_count++] =
        sk_arena_keep(&reader->config->arena, sk_copy_text(node->valuestring));
    cJSON_AddItemToArray(reader->config->labels, sk_json_text(node->valuestring));
    return SK_OK;
}

static sk_status add_labels(sk_reader *reader, const cJSON *list)
{
    sk_status status = SK_OK;
    for (const cJSON *node = list->child; node && status == SK_OK; node = node->next) {
        uint32_t label = 0;
        status = sk_read_label(reader, node, "labels", &label);
    }
    return status;
}

/* A branch's creatures carry their parent run's shares, so those labels keep their places. */
sk_status sk_read_labels(sk_reader *reader)
{
    sk_config *config = reader->config;
    const sk_config *parent = reader->source->parent;
    cJSON *given = sk_json_copy(config->labels);
    while (config->labels->child) {
        cJSON_DeleteItemFromArray(config->labels, 0);
    }
    sk_status status = sk_read_list(reader, given, "labels");
    status = status == SK_OK && parent ? add_labels(reader, parent->labels) : status;
    status = status == SK_OK ? add_labels(reader, given) : status;
    cJSON_Delete(given);
    if (status == SK_OK && config->plan.model.label_count == 0) {
        return sk_json_fail(reader->error, config->labels, "labels: the founders need one");
    }
    return status;
}
