/* Reads `events` into the timetable. */
#include <stdlib.h>
#include <string.h>

#include "base/text_index.h"
#include "config/plugin_events.h"
#include "config/rates.h"
#include "config/reader.h"
#include "world/visit.h"

typedef struct {
    const char *name;
    int32_t at, every, until, times;
    cJSON *when, *islands, *species, *ids, *set, *series, *ramp, *cycle, *routes, *label,
        *introduce, *alter;
    double kill;
} event_settings;

const sk_field sk_event_fields[] = {
    {SK_FIELD(event_settings, name, SK_TEXT), NULL, "A name for `--set events.NAME.FIELD`."},
    {SK_FIELD(event_settings, at, SK_INT), NULL, "The tick at whose start it first happens.", 0,
     SK_MOST_TICKS, "ticks"},
    {SK_FIELD(event_settings, every, SK_INT), NULL,
     "Time between repeats, or between the steps of a ramp or a series. By default it happens "
     "once, "
     "and those move every tick.",
     1, SK_MOST_TICKS, "ticks"},
    {SK_FIELD(event_settings, until, SK_INT), NULL,
     "The last tick at which it may repeat, or the tick at which a ramp arrives.", 0, SK_MOST_TICKS,
     "ticks"},
    {SK_FIELD(event_settings, when, SK_JSON), NULL,
     "Statistics by name, with bounds. It happens on an island only if all are within them there.",
     .fields = sk_test_fields},
    {SK_FIELD(event_settings, times, SK_INT), NULL,
     "With `when`: the most times that it happens on each island. By default there is no limit.", 1,
     SK_MOST_TICKS},
    {SK_FIELD(event_settings, islands, SK_JSON), NULL,
     "Names or numbers of the islands where it happens. By default all."},
    {SK_FIELD(event_settings, species, SK_JSON), NULL,
     "The name of the species that it happens to, or a list of names. By default all."},
    {SK_FIELD(event_settings, ids, SK_JSON), NULL,
     "For `label`, `kill` and `alter`: the ids of the creatures that it happens to. By default "
     "all."},
    {SK_FIELD(event_settings, set, SK_JSON), NULL, "Paths of keys, with their new values."},
    {SK_FIELD(event_settings, series, SK_JSON), NULL, "A key that follows a column of a table.",
     .fields = sk_series_fields},
    {SK_FIELD(event_settings, ramp, SK_JSON), NULL,
     "Paths of keys, with the numbers that they reach at `until`, in a straight line."},
    {SK_FIELD(event_settings, cycle, SK_JSON), NULL,
     "Names of habitats. Each time, the islands take the next one."},
    {SK_FIELD(event_settings, routes, SK_JSON), NULL, "A list of routes with their new weights.",
     .fields = sk_route_fields},
    {SK_FIELD(event_settings, label, SK_JSON), NULL,
     "A label, from which the creatures' ancestry starts again."},
    {SK_FIELD(event_settings, kill, SK_REAL), NULL, "The share of each species that dies.", 0, 1},
    {SK_FIELD(event_settings, introduce, SK_JSON), NULL,
     "A group of new creatures, as in `founders`, with the name of its `species`.",
     .fields = sk_group_fields},
    {SK_FIELD(event_settings, alter, SK_JSON), NULL,
     "Any part of a creature as `skerry creatures` prints it, to be merged into each."},
    {0}};

const char *const sk_deed_names[SK_DEEDS] = {"set",   "series", "ramp",      "cycle", "routes",
                                             "label", "kill",   "introduce", "alter"};

typedef struct {
    cJSON *from, *to;
    double weight;
} route_settings;

const sk_field sk_route_fields[] = {
    {SK_FIELD(route_settings, from, SK_JSON), NULL, "Name or number of the island that is left."},
    {SK_FIELD(route_settings, to, SK_JSON), NULL, "Name or number of the island that is reached."},
    {SK_FIELD(route_settings, weight, SK_REAL), NULL,
     "Its share of migrants, relative to the other routes out of that island, or its rate if "
     "migration.values is `rates`; 0 closes it.",
     0, SK_HEAVIEST_ROUTE},
    {0}};

static const char *name_of_deed(const sk_event *event)
{
    return event->deed < SK_DEEDS ? sk_deed_names[event->deed] : event->plugin->name;
}

static sk_status read_deed(sk_reader *reader, const cJSON *node, const char *path, sk_event *event)
{
    sk_deed *deed = &event->deed;
    *deed = event->plugin ? SK_DO_PLUGIN : SK_DEEDS;
    for (int i = 0; i < SK_DEEDS; i++) {
        const cJSON *member = sk_json_get(node, sk_deed_names[i]);
        if (member && *deed != SK_DEEDS) {
            return sk_json_fail(reader->error, member,
                                "%s: an event does one thing, so give \"%s\" and \"%s\" one each",
                                path, name_of_deed(event), sk_deed_names[i]);
        }
        *deed = member ? (sk_deed)i : *deed;
    }
    if (*deed == SK_DEEDS) {
        return sk_json_fail(
            reader->error, node,
            "%s: needs one of set, series, ramp, cycle, routes, label, kill, introduce and alter",
            path);
    }
    return SK_OK;
}

static sk_status read_times(sk_reader *reader, const cJSON *node, const event_settings *given,
                            const char *path, sk_event *event)
{
    bool ramps = event->deed == SK_DO_RAMP;
    const char *fault = NULL;
    if (given->at < 0) {
        fault = "needs \"at\", the tick at which it happens";
    } else if (ramps && given->until <= given->at) {
        fault = "a ramp needs an \"until\" that is later than \"at\"";
    } else if (given->until >= 0 && given->until < given->at) {
        fault = "\"until\" is before \"at\"";
    } else if (!sk_event_is_gradual(event) && given->until >= 0 && given->every == 0) {
        fault = "\"until\" ends repeats, so it needs \"every\"; a second event can undo a first";
    } else if (given->every == 0 && cJSON_IsArray(given->cycle) &&
               cJSON_GetArraySize(given->cycle) > 1) {
        fault = "a cycle of several habitats needs \"every\"";
    }
    event->at = given->at;
    event->every = given->every > 0 ? given->every : 1;
    bool repeats = given->every > 0 || event->deed == SK_DO_SERIES;
    event->until = given->until >= 0 ? given->until : (repeats ? SK_MOST_TICKS : given->at);
    return fault ? sk_json_fail(reader->error, node, "%s: %s", path, fault) : SK_OK;
}

/* sk_read_triggers reads the tests themselves. */
static sk_status open_trigger(sk_reader *reader, const cJSON *node, const event_settings *given,
                              const char *path, sk_event *event)
{
    const char *fault = NULL;
    if (!given->when) {
        fault = given->times > 0 ? "\"times\" goes with \"when\"; otherwise \"until\" ends repeats"
                                 : NULL;
    } else if (event->deed == SK_DO_RAMP) {
        fault = "a ramp cannot have \"when\", since it has fixed ticks; use \"set\"";
    } else if (cJSON_IsArray(given->cycle) && cJSON_GetArraySize(given->cycle) > 1) {
        fault = "with \"when\", a cycle can have only one habitat";
    } else {
        event->when = sk_arena_alloc(&reader->config->arena, 1, sizeof *event->when);
        event->when->times = given->times;
    }
    return fault ? sk_json_fail(reader->error, node, "%s: %s", path, fault) : SK_OK;
}

static sk_status read_species_set(sk_reader *reader, const cJSON *node, const char *path,
                                  uint32_t *chosen)
{
    const sk_model *model = &reader->config->plan.model;
    bool is_list = cJSON_IsArray(node);
    *chosen = node ? 0 : UINT32_MAX;
    for (node = node && is_list ? node->child : node; node; node = is_list ? node->next : NULL) {
        int32_t index = 0;
        if (sk_field_pick(node, model->species_names, model->species_count, &index, path,
                          reader->error) != SK_OK) {
            return reader->error->status;
        }
        *chosen |= 1U << index;
    }
    return SK_OK;
}

static sk_status read_ids(sk_reader *reader, const cJSON *list, const char *path, sk_event *event)
{
    if (sk_read_list(reader, list, path) != SK_OK) {
        return reader->error->status;
    }
    int64_t *ids =
        sk_arena_alloc(&reader->config->arena, (size_t)cJSON_GetArraySize(list), sizeof *ids);
    size_t count = 0;
    for (const cJSON *node = list->child; node; node = node->next) {
        double id = cJSON_IsNumber(node) ? node->valuedouble : -1;
        if (id < 0 || id > SK_LARGEST_ID || id != (double)(int64_t)id) {
            return sk_json_fail(reader->error, node,
                                "%s[%zu]: expected an id, a whole number from 0 to 2^53, not %s",
                                path, count, sk_json_describe(node).text);
        }
        ids[count++] = (int64_t)id;
    }
    qsort(ids, count, sizeof *ids, sk_id_order);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || ids[i] != ids[event->id_count - 1]) {
            ids[event->id_count++] = ids[i];
        }
    }
    event->ids = ids;
    return SK_OK;
}

static sk_status read_reach(sk_reader *reader, const event_settings *given, const char *path,
                            sk_event *event)
{
    const cJSON *idle = event->deed == SK_DO_ROUTES ? given->islands : NULL;
    if (given->species && (event->deed == SK_DO_ROUTES || event->deed == SK_DO_CYCLE)) {
        idle = given->species;
    }
    if (given->ids &&
        (event->deed < SK_DO_LABEL || event->deed == SK_DO_INTRODUCE || event->plugin)) {
        idle = given->ids;
    }
    if (idle) {
        return sk_json_fail(reader->error, idle, "%s.%s: this does not go with \"%s\"", path,
                            idle->string, name_of_deed(event));
    }
    if (sk_read_island_list(reader, given->islands, sk_path_join(path, "islands").text,
                            &event->islands) != SK_OK ||
        (given->ids &&
         read_ids(reader, given->ids, sk_path_join(path, "ids").text, event) != SK_OK)) {
        return reader->error->status;
    }
    return read_species_set(reader, given->species, sk_path_join(path, "species").text,
                            &event->species);
}

static sk_status read_cycle(sk_reader *reader, const cJSON *list, const char *path, sk_event *event)
{
    if (!cJSON_IsArray(list) || !list->child) {
        return sk_json_fail(reader->error, list, "%s: expected a list of one or more habitats",
                            path);
    }
    int32_t *habitats =
        sk_arena_alloc(&reader->config->arena, (size_t)cJSON_GetArraySize(list), sizeof *habitats);
    event->habitats = habitats;
    sk_status status = SK_OK;
    for (cJSON *node = list->child; node && status == SK_OK; node = node->next) {
        status = sk_read_habitat_name(reader, node, path, &habitats[event->count++]);
    }
    return status;
}

static sk_status read_route(sk_reader *reader, cJSON *node, const char *path, sk_route *route)
{
    const sk_plan *plan = &reader->config->plan;
    route_settings given = {.weight = -1};
    if (sk_read_fields(reader, sk_route_fields, node, &given, path) != SK_OK) {
        return reader->error->status;
    }
    if (!given.from || !given.to || given.weight < 0) {
        return sk_json_fail(reader->error, node, "%s: needs \"from\", \"to\" and \"weight\"", path);
    }
    route->weight = given.weight;
    if (sk_read_island(reader, given.from, sk_path_join(path, "from").text, &route->from) !=
            SK_OK ||
        sk_read_island(reader, given.to, sk_path_join(path, "to").text, &route->to) != SK_OK) {
        return reader->error->status;
    }
    if (sk_routes_find(&plan->routes, route->from, route->to) < 0) {
        return sk_json_fail(reader->error, node,
                            "%s: the topology has no route from %s to %s; one that opens later "
                            "must be in migration.file's list of routes, with a weight of 0",
                            path, plan->sites[route->from].name, plan->sites[route->to].name);
    }
    return SK_OK;
}

/* Each island then finds its own routes without looking through the others'. */
static void sort_routes(sk_reader *reader, sk_event *event, const sk_route *routes)
{
    sk_place_index index = {0};
    uint32_t *sources = sk_alloc(event->count, sizeof *sources);
    for (uint32_t i = 0; i < event->count; i++) {
        sources[i] = routes[i].from;
        sk_place_index_add(&index, (sk_placed){.place = routes[i].from, .item = i});
    }
    sk_place_index_sort(&index);
    sk_route *sorted = sk_arena_alloc(&reader->config->arena, event->count, sizeof *sorted);
    for (size_t i = 0; i < index.count; i++) {
        sorted[i] = routes[index.entries[i].item];
    }
    event->routes = sorted;
    event->islands = sk_keep_island_set(reader, sources, event->count);
    free(index.entries);
}

static sk_status read_routes(sk_reader *reader, const cJSON *list, const char *path,
                             sk_event *event)
{
    sk_status status = sk_read_list(reader, list, path);
    sk_route *routes = sk_alloc((size_t)cJSON_GetArraySize(list), sizeof *routes);
    for (cJSON *node = list->child; node && status == SK_OK; node = node->next, event->count++) {
        status = read_route(reader, node, sk_path_index(path, (int)event->count).text,
                            &routes[event->count]);
    }
    sort_routes(reader, event, routes);
    free(routes);
    return status;
}

/* An introduction happens only on the islands that both the event and its group allow. */
static void narrow_to_group(sk_reader *reader, sk_event *event)
{
    sk_island_set own = event->group.islands;
    if (!own.members) {
        return;
    }
    uint32_t *both = sk_alloc(own.count, sizeof *both);
    size_t count = 0;
    for (uint32_t i = 0; i < own.count; i++) {
        both[count] = own.members[i];
        count += sk_island_set_has(event->islands, own.members[i]);
    }
    event->islands = sk_keep_island_set(reader, both, count);
}

/* The species may be named in the group or in the event, or be the only one. */
static sk_status read_introduction(sk_reader *reader, cJSON *node, const char *path,
                                   sk_event *event)
{
    cJSON *name = sk_json_get(node, "species");
    uint32_t named = 0;
    if (read_species_set(reader, name, sk_path_join(path, "species").text, &named) != SK_OK) {
        return reader->error->status;
    }
    named &= event->species & UINT32_MAX >> (32 - reader->config->plan.model.species_count);
    if (__builtin_popcount(named) != 1) {
        return sk_json_fail(reader->error, node, "%s: needs the name of one \"species\"", path);
    }
    event->species = named;
    cJSON_DetachItemViaPointer(node, name);
    sk_status status =
        sk_read_group(reader, node, (uint32_t)__builtin_ctz(named), path, &event->group);
    narrow_to_group(reader, event);
    if (name) {
        cJSON_InsertItemInArray(node, 0, name); /* keeps its key */
    }
    return status;
}

static sk_status read_event(sk_reader *reader, cJSON *node, const char *path, sk_event *event)
{
    event_settings given = {.at = -1, .until = -1};
    if (sk_read_event_keys(reader, node, &given, path, event) != SK_OK ||
        read_deed(reader, node, path, event) != SK_OK ||
        read_times(reader, node, &given, path, event) != SK_OK ||
        open_trigger(reader, node, &given, path, event) != SK_OK ||
        read_reach(reader, &given, path, event) != SK_OK) {
        return reader->error->status;
    }
    cJSON *deed = sk_json_get(node, name_of_deed(event));
    sk_path here = sk_path_join(path, deed->string);
    switch (event->deed) {
    case SK_DO_SERIES:
        return sk_read_series(reader, deed, here.text, event);
    case SK_DO_CYCLE:
        return read_cycle(reader, deed, here.text, event);
    case SK_DO_ROUTES:
        return read_routes(reader, deed, here.text, event);
    case SK_DO_LABEL:
        return sk_read_label(reader, deed, here.text, &event->label);
    case SK_DO_KILL:
        event->share = given.kill;
        return SK_OK;
    case SK_DO_INTRODUCE:
        return read_introduction(reader, deed, here.text, event);
    case SK_DO_PLUGIN:
        return sk_read_plugin_event(reader, node, path, event);
    case SK_DO_ALTER: /* left to sk_read_patches */
        return SK_OK;
    default:
        return sk_read_changes(reader, deed, here.text, event);
    }
}

static const char *name_of(const cJSON *event)
{
    return cJSON_GetStringValue(sk_json_get(event, "name"));
}

sk_path sk_event_path(const cJSON *event, size_t index)
{
    return name_of(event) ? sk_path_join("events", name_of(event))
                          : sk_path_index("events", (int)index);
}

/* `names` holds the events that came before. */
static sk_status check_name(sk_reader *reader, cJSON *event, size_t index, sk_text_index *names)
{
    const char *name = name_of(event);
    if (!name) {
        return SK_OK;
    }
    if (!*name || strpbrk(name, ".=")) {
        return sk_json_fail(reader->error, event,
                            "events[%zu].name: a name cannot be empty, or hold . or =", index);
    }
    if (sk_text_index_find(names, name)) {
        return sk_json_fail(reader->error, event, "events[%zu].name: two events are called \"%s\"",
                            index, name);
    }
    sk_text_index_add(names, name, event);
    return SK_OK;
}

sk_status sk_read_events(sk_reader *reader)
{
    const cJSON *list = reader->config->events;
    sk_plan *plan = &reader->config->plan;
    sk_timetable *timetable = &plan->timetable;
    if (sk_read_list(reader, list, "events") != SK_OK) {
        return reader->error->status;
    }
    timetable->events = sk_alloc((size_t)cJSON_GetArraySize(list), sizeof *timetable->events);
    sk_text_index names = {0};
    sk_status status = SK_OK;
    for (cJSON *node = list->child; node && status == SK_OK; node = node->next) {
        size_t i = timetable->event_count++;
        status = check_name(reader, node, i, &names);
        if (status == SK_OK) {
            status = read_event(reader, node, sk_event_path(node, i).text, &timetable->events[i]);
        }
    }
    sk_text_index_free(&names);
    if (status != SK_OK) {
        return status;
    }
    sk_timetable_index(timetable, plan->model.habitat_count);
    return sk_check_rate_events(reader);
}
