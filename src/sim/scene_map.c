/* The part of a replay's scene that does not change. */
#include <string.h>

#include "base/maths.h"
#include "sim/scene.h"
#include "sim/snapshot.h"
#include "world/visit.h"

/* Enough for the header of a grid, which says where it lies. */
enum { OPENING_BYTES = 4096 };

static cJSON *list_of(const char *const *names, size_t count)
{
    cJSON *list = sk_json_array();
    for (size_t i = 0; i < count; i++) {
        cJSON_AddItemToArray(list, sk_json_text(names[i] ? names[i] : ""));
    }
    return list;
}

static cJSON *describe_species(const sk_species *species)
{
    cJSON *about = sk_json_object();
    sk_json_put(about, "kind", sk_json_text(species->kind->name));
    sk_json_put(about, "placed", sk_json_bool(sk_species_can(species, SK_CAN_STAND)));
    cJSON *names = sk_json_put(about, "names", sk_json_object());
    for (const sk_glossary *list = species->kind->glossary; list && list->key; list++) {
        sk_json_put(names, list->key, list_of(list->names, list->count));
    }
    return about;
}

static cJSON *attributes_of(const sk_sim *sim)
{
    const sk_model *model = &sim->plan->model;
    cJSON *attributes = sk_snapshot_attributes(sim->plan, sim->tick, SK_OF_CELLS);
    sk_json_put(attributes, "activities", list_of(sk_activity_names, SK_ACTIVITIES));
    sk_json_put(attributes, "has_elevation", sk_json_bool(model->has_elevation));
    sk_json_put(attributes, "has_taxa", sk_json_bool(model->has_mainland));
    cJSON *species = sk_json_put(attributes, "species", sk_json_array());
    for (uint32_t s = 0; s < model->species_count; s++) {
        cJSON_AddItemToArray(species, describe_species(&model->species[s]));
    }
    return attributes;
}

static void add_sizes(sk_table *table, const sk_sim *sim)
{
    uint32_t count = sim->plan->model.island_count;
    int32_t *width = sk_scene_add(table, "width", SK_I32, count);
    int32_t *height = sk_scene_add(table, "height", SK_I32, count);
    int64_t *cells = sk_scene_add(table, "cells", SK_I64, count);
    for (uint32_t i = 0; i < count; i++) {
        const sk_deme *deme = sk_sim_deme(sim, i);
        width[i] = deme ? deme->island.grid.width : 0;
        height[i] = deme ? deme->island.grid.height : 0;
        cells[i] = sim->plan->sites[i].cells;
    }
}

/* All the routes into the islands that are held, and those from them to the others. */
static void list_routes(const sk_sim *sim, sk_buffer *list)
{
    const sk_routes *routes = &sim->plan->routes;
    size_t most = SK_MOST_FLOWS * sizeof(sk_route);
    for (uint32_t d = 0; d < sim->count && list->size <= most; d++) {
        uint32_t island = sim->demes[d].island.index;
        uint64_t end = sk_routes_first_in(routes, island + 1);
        for (uint64_t number = sk_routes_first_in(routes, island); number < end; number++) {
            sk_route route = sk_route_at(routes, number);
            sk_buffer_add(list, &route, sizeof route);
        }
        for (uint32_t i = 0; i < sk_routes_out_count(routes, island); i++) {
            sk_route route = sk_routes_out(routes, island, i);
            sk_buffer_add(list, &route, sk_sim_deme(sim, route.to) ? 0 : sizeof route);
        }
    }
    list->size = list->size <= most ? list->size : 0;
}

static void add_routes(sk_table *table, const sk_sim *sim)
{
    sk_buffer list = {0};
    list_routes(sim, &list);
    const sk_route *routes = (const sk_route *)list.data;
    size_t count = list.size / sizeof *routes;
    int32_t *from = sk_scene_add(table, "route_from", SK_I32, count);
    int32_t *to = sk_scene_add(table, "route_to", SK_I32, count);
    for (size_t i = 0; i < count; i++) {
        from[i] = (int32_t)routes[i].from;
        to[i] = (int32_t)routes[i].to;
    }
    sk_buffer_free(&list);
}

sk_table *sk_scene_map(const sk_simulation *live)
{
    sk_table *table = sk_table_new(attributes_of(&live->sim));
    add_sizes(table, &live->sim);
    add_routes(table, &live->sim);
    const sk_inputs *inputs = &live->config->inputs;
    for (size_t i = 0; i < inputs->count; i++) {
        const sk_input *file = inputs->files[i];
        size_t size = (size_t)sk_min(OPENING_BYTES, (int64_t)file->bytes.size);
        memcpy(sk_scene_add(table, file->name, SK_U8, size), size ? file->bytes.data : "", size);
    }
    return table;
}
