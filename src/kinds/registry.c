#include "kinds/registry.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "build_info.h"
#include "world/model.h"

#define DECLARE(name) extern const sk_kind sk_kind_##name;
#define ADDRESS(name) &sk_kind_##name,

SK_EACH_KIND(DECLARE)
extern const sk_fitness sk_fitness_sum;

static const sk_plugin BUILT_IN = {.kinds = (const sk_kind *const[]){SK_EACH_KIND(ADDRESS) NULL},
                                   .fitnesses = (const sk_fitness *const[]){&sk_fitness_sum, NULL}};
static const sk_field NO_FIELDS[] = {{0}};

const char *const sk_sort_names[SK_SORTS] = {"kind", "event", "statistic", "fitness function"};

/* It is swapped whole, with no lock, so that a process may fork at any time. */
static const sk_registry *_Atomic newest;

#define PART(list, i)                                                                              \
    ((list) && (list)[i] ? (sk_part){(list)[i]->name, (list)[i]->help, (list)[i]->fields,          \
                                     (list)[i]->settings_size, (list)[i]}                          \
                         : (sk_part){0})

/* It has no table if it is the end of the list. */
static sk_part part_at(const sk_plugin *plugin, sk_sort sort, size_t i)
{
    sk_part part = sort == SK_KINDS        ? PART(plugin->kinds, i)
                   : sort == SK_EVENTS     ? PART(plugin->events, i)
                   : sort == SK_STATISTICS ? PART(plugin->statistics, i)
                                           : PART(plugin->fitnesses, i);
    part.fields = part.fields ? part.fields : NO_FIELDS;
    part.plugin = plugin == &BUILT_IN ? NULL : plugin;
    return part;
}

sk_part *sk_parts_of(const sk_plugin *plugin, sk_sort sort, size_t *count)
{
    *count = 0;
    while (part_at(plugin, sort, *count).table) {
        ++*count;
    }
    sk_part *parts = sk_alloc(*count, sizeof *parts);
    for (size_t i = 0; i < *count; i++) {
        parts[i] = part_at(plugin, sort, i);
    }
    return parts;
}

const sk_part *sk_registry_find(const sk_registry *registry, sk_sort sort, const char *name)
{
    const sk_parts *all = &registry->of[sort];
    for (size_t i = 0; i < all->count; i++) {
        if (strcmp(all->names[i], name) == 0) {
            return &all->parts[i];
        }
    }
    return NULL;
}

const sk_registered *sk_registry_plugin(const sk_registry *registry, const char *name)
{
    for (size_t i = 0; i < registry->plugin_count; i++) {
        if (strcmp(registry->plugins[i].plugin->name, name) == 0) {
            return &registry->plugins[i];
        }
    }
    return NULL;
}

static sk_status add_part(sk_registry *registry, sk_sort sort, sk_part part, sk_error *error)
{
    const sk_part *rival = sk_registry_find(registry, sort, part.name);
    if (rival) {
        return sk_fail(error, SK_BAD_INPUT, "its %s \"%s\" has the name of one %s%s",
                       sk_sort_names[sort], part.name,
                       rival->plugin ? "in the plugin " : "that is built in",
                       rival->plugin ? rival->plugin->name : "");
    }
    sk_parts *all = &registry->of[sort];
    all->parts = sk_resize(all->parts, all->count + 1, sizeof *all->parts);
    all->names = sk_resize(all->names, all->count + 1, sizeof *all->names);
    all->names[all->count] = part.name;
    all->parts[all->count++] = part;
    return SK_OK;
}

static sk_status add_parts(sk_registry *registry, const sk_plugin *plugin, sk_error *error)
{
    sk_status status = SK_OK;
    for (sk_sort sort = 0; sort < SK_SORTS; sort++) {
        for (size_t i = 0; status == SK_OK && part_at(plugin, sort, i).table; i++) {
            status = add_part(registry, sort, part_at(plugin, sort, i), error);
        }
    }
    return status;
}

static void discard(sk_registry *registry)
{
    for (sk_sort sort = 0; sort < SK_SORTS; sort++) {
        free(registry->of[sort].parts);
        free(registry->of[sort].names);
    }
    free(registry->plugins);
    free(registry);
}

static sk_registry *built_in(const sk_registry *earlier)
{
    sk_registry *registry = sk_alloc(1, sizeof *registry);
    registry->earlier = earlier;
    add_parts(registry, &BUILT_IN, &(sk_error){0});
    return registry;
}

/* Fails if another thread has been quicker. */
static bool publish(sk_registry *registry)
{
    const sk_registry *expected = registry->earlier;
    if (atomic_compare_exchange_strong(&newest, &expected, registry)) {
        return true;
    }
    discard(registry);
    return false;
}

const sk_registry *sk_registry_now(void)
{
    if (!atomic_load(&newest)) {
        publish(built_in(NULL));
    }
    return atomic_load(&newest);
}

/* All that the earlier registry has but `replaced`, and then `added`. */
static sk_status fill(sk_registry *registry, const sk_registered *replaced, sk_registered added,
                      sk_error *error)
{
    const sk_registry *earlier = registry->earlier;
    registry->plugins = sk_alloc(earlier->plugin_count + 1, sizeof *registry->plugins);
    for (size_t i = 0; i < earlier->plugin_count; i++) {
        if (&earlier->plugins[i] != replaced) {
            registry->plugins[registry->plugin_count++] = earlier->plugins[i];
            add_parts(registry, earlier->plugins[i].plugin, error);
        }
    }
    registry->plugins[registry->plugin_count++] = added;
    return add_parts(registry, added.plugin, error);
}

sk_status sk_registry_add(sk_registered added, sk_error *error)
{
    for (;;) {
        const sk_registry *earlier = sk_registry_now();
        const sk_registered *namesake = sk_registry_plugin(earlier, added.plugin->name);
        if (namesake && namesake->plugin == added.plugin) {
            return SK_OK;
        }
        if (namesake && (namesake->file || added.file)) {
            return sk_fail(error, SK_BAD_INPUT, "a plugin called %s is already loaded%s%s",
                           added.plugin->name, namesake->file ? ", from " : "",
                           namesake->file ? namesake->file : "");
        }
        sk_registry *registry = built_in(earlier);
        if (fill(registry, namesake, added, error) != SK_OK) {
            discard(registry);
            return error->status;
        }
        if (publish(registry)) {
            return SK_OK;
        }
    }
}

const sk_part *sk_plugin_take(const sk_plugin_use *use, sk_sort sort, const char *name,
                              sk_error *error)
{
    const sk_registry *registry = use->registry;
    const sk_part *part = sk_registry_find(registry, sort, name);
    if (!part) {
        sk_error_set(error, SK_BAD_INPUT, "unknown name \"%s\"", name);
        sk_error_suggest(error, name, registry->of[sort].names, registry->of[sort].count);
        sk_error_append(error, " (if it is a plugin's %s, give --plugin FILE)",
                        sk_sort_names[sort]);
        return NULL;
    }
    for (size_t i = 0; i < registry->plugin_count; i++) {
        if (registry->plugins[i].plugin == part->plugin && !use->used[i]) {
            use->used[i] = true;
        }
    }
    return part;
}
