/* Reads `plugins`, and records there the plugins that the rest of the config makes use of. A name
 * in a config only ever picks among those that the user has loaded. */
#include <string.h>

#include "config/reader.h"

static sk_status check_need(sk_reader *reader, const cJSON *need)
{
    const sk_registry *registry = reader->config->plugins.registry;
    const sk_registered *loaded = sk_registry_plugin(registry, need->string);
    sk_path path = sk_path_join("plugins", need->string);
    if (!cJSON_IsString(need)) {
        return sk_json_fail(reader->error, need, "%s: expected its version as text, not %s",
                            path.text, sk_json_describe(need).text);
    }
    if (loaded && strcmp(loaded->plugin->version, need->valuestring) == 0) {
        return SK_OK;
    }
    reader->config->lacks_plugin = true;
    sk_status status =
        sk_json_fail(reader->error, need, "this needs the plugin \"%s\", version \"%s\", ",
                     need->string, need->valuestring);
    if (loaded) {
        sk_error_append(reader->error, "but %s is version \"%s\"",
                        loaded->file ? loaded->file : "the one that is registered",
                        loaded->plugin->version);
    } else {
        sk_error_append(reader->error,
                        "which is not loaded; name its file with --plugin or in SKERRY_PLUGINS");
    }
    return status;
}

sk_status sk_read_plugins(sk_reader *reader)
{
    enum { MOST_PLUGINS = 256 };
    sk_config *config = reader->config;
    const sk_registry *registry = reader->source->registry;
    registry = registry ? registry : sk_registry_now();
    config->plugins = (sk_plugin_use){
        registry, sk_arena_alloc(&config->arena, registry->plugin_count, sizeof(bool))};
    config->plan.model.plugins = &config->plugins;
    if (!config->plugin_needs || reader->source->only_looks) {
        return SK_OK;
    }
    sk_status status = sk_read_entries(reader, config->plugin_needs, MOST_PLUGINS, "plugins");
    for (cJSON *need = config->plugin_needs->child; need && status == SK_OK; need = need->next) {
        status = check_need(reader, need);
    }
    return status;
}

const sk_part *sk_read_part(sk_reader *reader, sk_sort sort, const char *name, const cJSON *node,
                            const char *path)
{
    const sk_part *part = sk_plugin_take(&reader->config->plugins, sort, name, reader->error);
    if (!part) {
        sk_read_blame(reader, node, path);
    }
    return part;
}

sk_status sk_read_part_settings(sk_reader *reader, const sk_part *part, cJSON *node,
                                const char *path, const void **settings)
{
    void *target = sk_arena_alloc(&reader->config->arena, 1, part->settings_size);
    *settings = target;
    return sk_read_fields(reader, part->fields, node, target, path);
}

/* It is the last key of a config, so a resolved config resolves to the same text. */
sk_status sk_record_plugins(sk_reader *reader)
{
    sk_config *config = reader->config;
    const sk_registry *registry = config->plugins.registry;
    cJSON *needs = config->plugin_needs;
    needs = needs ? cJSON_DetachItemViaPointer(config->resolved, needs) : sk_json_object();
    for (size_t i = 0; i < registry->plugin_count; i++) {
        const sk_plugin *plugin = registry->plugins[i].plugin;
        if (config->plugins.used[i]) {
            sk_json_put(needs, plugin->name, sk_json_text(plugin->version));
        }
    }
    if (!needs->child) {
        cJSON_Delete(needs);
        config->plugin_needs = NULL;
        return SK_OK;
    }
    config->plugin_needs = sk_json_put(config->resolved, "plugins", needs);
    return sk_read_entries(reader, needs, SIZE_MAX, "plugins");
}
