/* Reads `labels`, the groups whose ancestry is followed. */
#include <string.h>

#include "config/reader.h"

static sk_status add_label(sk_reader *reader, const cJSON *node, const char *path)
{
    sk_model *model = &reader->config->plan.model;
    if (!cJSON_IsString(node) || !*node->valuestring) {
        return sk_json_fail(reader->error, node, "%s: expected a name, not %s", path,
                            sk_json_describe(node).text);
    }
    for (uint32_t i = 0; i < model->label_count; i++) {
        if (strcmp(model->label_names[i], node->valuestring) == 0) {
            return SK_OK;
        }
    }
    if (model->label_count == SK_MOST_LABELS) {
        return sk_json_fail(reader->error, node, "%s: there can be at most %d labels", path,
                            SK_MOST_LABELS);
    }
    model->label_names[model->label_count++] =
        sk_arena_keep(&reader->config->arena, sk_copy_text(node->valuestring));
    return SK_OK;
}

static sk_status add_labels(sk_reader *reader, const cJSON *list)
{
    sk_status status = sk_read_list(reader, list, "labels");
    for (const cJSON *node = list->child; node && status == SK_OK; node = node->next) {
        status = add_label(reader, node, "labels");
    }
    return status;
}

/* A branch's creatures carry their parent run's shares, so those labels keep their places. */
sk_status sk_read_labels(sk_reader *reader)
{
    sk_config *config = reader->config;
    const sk_model *model = &config->plan.model;
    const sk_config *parent = reader->source->parent;
    if ((parent && add_labels(reader, parent->labels) != SK_OK) ||
        add_labels(reader, config->labels) != SK_OK) {
        return reader->error->status;
    }
    if (model->label_count == 0) {
        return sk_json_fail(reader->error, config->labels, "labels: the founders need one");
    }
    while (config->labels->child) {
        cJSON_DeleteItemFromArray(config->labels, 0);
    }
    for (uint32_t i = 0; i < model->label_count; i++) {
        cJSON_AddItemToArray(config->labels, sk_json_text(model->label_names[i]));
    }
    return SK_OK;
}
