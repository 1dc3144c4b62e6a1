/* Makes a branch's config describe the terrain that each island has from its parent. Its habitats
 * may have other names and other islands than the parent's, so each takes its islands' terrain. */
#include <stdlib.h>
#include <string.h>

#include "config/inheritance.h"
#include "world/terrain.h"

/* Arrays by habitat have SK_NO_HABITAT first. */
static uint32_t place_of(int32_t habitat)
{
    return (uint32_t)(habitat + 1);
}

/* Habitats that a cycle joins must have one terrain, so they are a family. */
typedef struct {
    uint32_t head; /* another of the family; the other members hold for one that is its own head */
    bool has_island;
    uint32_t model;   /* the island whose terrain it takes: one without a map, if there is any */
    bool maps_differ; /* among those that its islands had from their habitats in the parent */
} family;

typedef struct {
    sk_inheritance *shared;
    const sk_plan *ours, *theirs;
    family *families;
    cJSON **old_habitats; /* the parent's settings of each; NULL for SK_NO_HABITAT */
} mapping;

static sk_world world_of(const sk_plan *plan, uint32_t island)
{
    sk_world world = sk_first_world(&plan->model, plan->sites[island].habitat);
    world.drawn = plan->sites[island].map ? plan->sites[island].map : world.drawn;
    return world;
}

static bool same_map(const sk_map *a, const sk_map *b)
{
    if (!a || !b) {
        return a == b;
    }
    size_t cells = (size_t)a->width * (size_t)a->height;
    if (a->width != b->width || a->height != b->height || !a->elevation != !b->elevation) {
        return false;
    }
    const void *ours = a->elevation ? (const void *)a->elevation : a->ground;
    const void *theirs = b->elevation ? (const void *)b->elevation : b->ground;
    return memcmp(ours, theirs, a->elevation ? cells * sizeof(float) : cells) == 0;
}

/* Here a map is of either form: an object names one as its `map` or as its `elevation`. */
static const cJSON *map_in(const cJSON *object)
{
    const cJSON *map = sk_json_get(object, "map");
    return map ? map : sk_json_get(object, "elevation");
}

static void inherit_map(sk_inheritance *shared, cJSON *ours, const char *path, const cJSON *map)
{
    static const char *const keys[] = {"map", "elevation"};
    for (size_t i = 0; i < SK_COUNT(keys); i++) {
        sk_inherit(shared, ours, path, keys[i],
                   map && strcmp(map->string, keys[i]) == 0 ? map : NULL);
    }
}

static bool any_differs(const sk_plan *ours, const sk_plan *theirs)
{
    for (uint32_t island = 0; island < ours->model.island_count; island++) {
        sk_world now = world_of(ours, island);
        sk_world before = world_of(theirs, island);
        if (!same_map(now.drawn, before.drawn) || sk_terrain_difference(&now, &before)) {
            return true;
        }
    }
    return false;
}

static family *family_of(const mapping *self, int32_t habitat)
{
    family *all = self->families;
    uint32_t at = place_of(habitat);
    for (; all[at].head != at; at = all[at].head) {
        all[at].head = all[all[at].head].head;
    }
    return &all[at];
}

static void join(const mapping *self, int32_t a, int32_t b)
{
    uint32_t head = family_of(self, a)->head;
    family_of(self, b)->head = head;
}

static void join_cycles(const mapping *self)
{
    const sk_plan *plan = self->ours;
    for (size_t e = 0; e < plan->timetable.event_count; e++) {
        const sk_event *event = &plan->timetable.events[e];
        if (event->deed != SK_DO_CYCLE) {
            continue;
        }
        for (size_t i = 1; i < event->count; i++) {
            join(self, event->habitats[0], event->habitats[i]);
        }
        for (uint32_t i = 0; i < sk_island_set_size(event->islands, plan->model.island_count);
             i++) {
            join(self, event->habitats[0],
                 plan->sites[sk_island_set_at(event->islands, i)].habitat);
        }
    }
}

static const cJSON *old_habitat(const mapping *self, uint32_t island)
{
    return self->old_habitats[place_of(self->theirs->sites[island].habitat)];
}

static const cJSON *old_habitat_map(const mapping *self, uint32_t island)
{
    return map_in(old_habitat(self, island));
}

static void choose_models(const mapping *self)
{
    for (uint32_t island = 0; island < self->ours->model.island_count; island++) {
        family *kin = family_of(self, self->ours->sites[island].habitat);
        const cJSON *map = old_habitat_map(self, island);
        const cJSON *models = old_habitat_map(self, kin->model);
        kin->maps_differ |= kin->has_island && map != models && !cJSON_Compare(map, models, true);
        if (!kin->has_island ||
            (world_of(self->theirs, kin->model).drawn && !world_of(self->theirs, island).drawn)) {
            kin->model = island;
        }
        kin->has_island = true;
    }
    /* No habitat could take away a map that was given to the world. */
    family_of(self, SK_NO_HABITAT)->maps_differ = true;
}

/* A setting in which an island's terrain differs from what its habitat will record; or NULL. */
static const char *misfit(const mapping *self, uint32_t island)
{
    uint32_t model = family_of(self, self->ours->sites[island].habitat)->model;
    sk_world own = world_of(self->theirs, island);
    sk_world shared = world_of(self->theirs, model);
    const sk_field *field = own.drawn ? NULL : sk_terrain_difference(&own, &shared);
    return field ? field->name : (own.edges != shared.edges ? "edges" : NULL);
}

/* One habitat can describe only one terrain, though each island keeps its own. */
static void warn_of_misfits(const mapping *self)
{
    const sk_site *sites = self->ours->sites;
    uint32_t count = 0;
    uint32_t first = 0;
    for (uint32_t island = self->ours->model.island_count; island-- > 0;) {
        if (misfit(self, island)) {
            first = island;
            count++;
        }
    }
    if (count > 0) {
        const char *model = sites[family_of(self, sites[first].habitat)->model].name;
        sk_read_warning(self->shared->reader,
                        "every island keeps its terrain, but the config misstates that of %u: %s "
                        "differs from %s in \"%s\", and is recorded like it, since they share "
                        "their settings or a cycle; habitats of their own would record both",
                        count, sites[first].name, model, misfit(self, first));
    }
}

/* The parent's settings that made one terrain, and the branch's that will lie under a habitat. */
typedef struct {
    const cJSON *habitat, *world;
    const cJSON *under; /* NULL when it is the world that is being written */
} sources;

static void inherit_field(sk_inheritance *shared, const sk_field *field, cJSON *ours, sources from,
                          const char *path)
{
    const char *key = field->name;
    sources own = {sk_json_get(from.habitat, key), sk_json_get(from.world, key),
                   sk_json_get(from.under, key)};
    if (field->type != SK_GROUP) {
        bool implied = !own.habitat && sk_same_as_parent(shared, own.under, own.world);
        sk_inherit(shared, ours, path, key,
                   implied ? NULL : (own.habitat ? own.habitat : own.world));
        return;
    }
    cJSON *group = sk_json_get(ours, key);
    group = group ? group : sk_json_put(ours, key, sk_json_object());
    for (const sk_field *member = field->fields; member->name; member++) {
        inherit_field(shared, member, group, own, sk_path_join(path, key).text);
    }
    if (!group->child && !own.habitat) {
        cJSON_DeleteItemFromObjectCaseSensitive(ours, key);
    }
}

static void inherit_settings(sk_inheritance *shared, cJSON *ours, sources from, const cJSON *map,
                             const char *path)
{
    for (const sk_field *field = sk_world_fields; field->name; field++) {
        if (field->flags & SK_FOUNDING && field->type != SK_JSON) {
            inherit_field(shared, field, ours, from, path);
        }
    }
    inherit_map(shared, ours, path, map);
}

/* A habitat that no island can have is left alone, unless the parent had it. */
static void inherit_world_and_habitats(const mapping *self)
{
    sk_inheritance *shared = self->shared;
    cJSON *world = sk_json_get(shared->config->resolved, "world");
    sources from = {.world = sk_json_get(shared->parent->resolved, "world")};
    const family *bare = family_of(self, SK_NO_HABITAT);
    from.habitat = bare->has_island ? old_habitat(self, bare->model) : NULL;
    inherit_settings(shared, world, from, map_in(from.world), "world");
    from.under = world;
    int32_t habitat = 0;
    for (cJSON *node = shared->config->habitats->child; node; node = node->next, habitat++) {
        const family *kin = family_of(self, habitat);
        int32_t namesake = sk_find_habitat(&self->theirs->model, node->string);
        from.habitat = kin->has_island ? old_habitat(self, kin->model)
                                       : self->old_habitats[place_of(namesake)];
        if (kin->has_island || from.habitat) {
            inherit_settings(shared, node, from, kin->maps_differ ? NULL : map_in(from.habitat),
                             sk_path_join("habitats", node->string).text);
        }
    }
}

/* Only a table can give an island a map of its own. */
static cJSON *make_table(const mapping *self)
{
    cJSON *islands = sk_json_get(self->shared->config->resolved, "islands");
    cJSON *table = sk_json_put(islands, "table", sk_json_array());
    cJSON_DeleteItemFromObjectCaseSensitive(islands, "count");
    for (uint32_t island = 0; island < self->ours->model.island_count; island++) {
        cJSON *row = sk_json_object();
        sk_json_put(row, "name", sk_json_text(self->ours->sites[island].name));
        cJSON_AddItemToArray(table, row);
    }
    return table;
}

static void inherit_own_maps(const mapping *self)
{
    uint32_t count = self->ours->model.island_count;
    const cJSON **maps = sk_alloc(count, sizeof(void *));
    const cJSON *old_table = self->shared->parent->islands.table;
    const cJSON *old_row = old_table ? old_table->child : NULL;
    cJSON *table = self->shared->config->islands.table;
    for (uint32_t island = 0; island < count; island++) {
        maps[island] = map_in(old_row);
        if (!maps[island] && family_of(self, self->ours->sites[island].habitat)->maps_differ) {
            maps[island] = old_habitat_map(self, island);
        }
        table = maps[island] && !table ? make_table(self) : table;
        old_row = old_row ? old_row->next : NULL;
    }
    uint32_t island = 0;
    for (cJSON *row = table ? table->child : NULL; row; row = row->next, island++) {
        sk_path path = sk_path_join("islands.table", self->ours->sites[island].name);
        inherit_map(self->shared, row, path.text, maps[island]);
    }
    free(maps);
}

static mapping map_habitats(sk_inheritance *shared)
{
    const sk_plan *ours = &shared->config->plan;
    const sk_plan *theirs = &shared->parent->plan;
    mapping self = {shared, ours, theirs, sk_alloc(ours->model.habitat_count + 1, sizeof(family)),
                    sk_alloc(theirs->model.habitat_count + 1, sizeof(void *))};
    for (uint32_t place = 0; place <= ours->model.habitat_count; place++) {
        self.families[place].head = place;
    }
    int32_t habitat = 0;
    for (cJSON *node = shared->parent->habitats->child; node; node = node->next) {
        self.old_habitats[place_of(habitat++)] = node;
    }
    join_cycles(&self);
    choose_models(&self);
    return self;
}

void sk_inherit_terrain(sk_inheritance *shared)
{
    if (!any_differs(&shared->config->plan, &shared->parent->plan)) {
        return;
    }
    shared->reason = "a branch keeps its parent's terrain";
    mapping self = map_habitats(shared);
    warn_of_misfits(&self);
    inherit_world_and_habitats(&self);
    inherit_own_maps(&self);
    free(self.families);
    free(self.old_habitats);
}
