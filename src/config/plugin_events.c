#include "config/plugin_events.h"

#include <stdlib.h>

/* So that a misspelt one is told its likely name, the plugins' events are among the rows. */
static sk_field *all_fields(const sk_parts *added, size_t spare)
{
    size_t count = 0;
    while (sk_event_fields[count].name) {
        count++;
    }
    sk_field *fields = sk_alloc(count + added->count + 1, sizeof *fields);
    for (size_t i = 0; i < count + added->count; i++) {
        fields[i] =
            i < count ? sk_event_fields[i] : (sk_field){added->names[i - count], SK_JSON, spare};
    }
    return fields;
}

static void mention_plugins(const char *path, const char *key, sk_error *error)
{
    (void)path, (void)key;
    sk_error_append(error, " (if it is a plugin's event, give --plugin FILE)");
}

sk_status sk_read_event_keys(sk_reader *reader, cJSON *node, void *given, const char *path,
                             sk_event *event)
{
    const sk_parts *added = &reader->config->plugins.registry->of[SK_EVENTS];
    /* An event has one deed, so a plugin's can borrow the member of one that is left to later. */
    sk_field *fields = all_fields(added, sk_fields_find(sk_event_fields, "alter")->offset);
    sk_status status = sk_fields_read(fields, node, given, path,
                                      (sk_field_reader){reader->error, .advise = mention_plugins});
    free(fields);
    for (size_t i = 0; i < added->count && status == SK_OK; i++) {
        const cJSON *member = sk_json_get(node, added->names[i]);
        if (member && event->plugin) {
            return sk_json_fail(reader->error, member,
                                "%s: an event does one thing, so give \"%s\" and \"%s\" one each",
                                path, event->plugin->name, member->string);
        }
        event->plugin = member ? added->parts[i].table : event->plugin;
    }
    return status;
}

sk_status sk_read_plugin_event(sk_reader *reader, cJSON *node, const char *path, sk_event *event)
{
    const sk_model *model = &reader->config->plan.model;
    cJSON *deed = sk_json_get(node, event->plugin->name);
    const sk_part *part = sk_read_part(reader, SK_EVENTS, deed->string, deed, path);
    uint32_t able = 0;
    for (uint32_t s = 0; s < model->species_count; s++) {
        able |= (uint32_t) !(event->plugin->needs & ~model->species[s].kind->abilities) << s;
    }
    uint32_t unable = sk_json_get(node, "species") ? event->species & ~able : (able ? 0 : 1);
    if (unable) {
        const sk_species *species = &model->species[__builtin_ctz(unable)];
        return sk_json_fail(reader->error, deed, "%s: \"%s\" cannot happen to %s, of the %s kind",
                            path, deed->string, species->name, species->kind->name);
    }
    event->species &= able;
    return sk_read_part_settings(reader, part, deed, sk_path_join(path, deed->string).text,
                                 &event->settings);
}
