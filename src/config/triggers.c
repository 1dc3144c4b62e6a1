/* Reads each event's `when`, once the statistics that it may name are known. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "config/reader.h"

typedef struct {
    double below, above;
    cJSON *species, *plant, *label;
} test_settings;

const sk_field sk_test_fields[] = {
    {SK_FIELD(test_settings, below, SK_REAL), NULL, "The statistic must be less than this.", -1e18,
     1e18},
    {SK_FIELD(test_settings, above, SK_REAL), NULL, "It must be greater than this.", -1e18, 1e18},
    {SK_FIELD(test_settings, species, SK_JSON), NULL,
     "The species whose statistic it is, or several to add up. By default the event's."},
    {SK_FIELD(test_settings, plant, SK_JSON), NULL, "Likewise for plants. By default all."},
    {SK_FIELD(test_settings, label, SK_JSON), NULL, "For `ancestry`: the label."},
    {0}};

/* A count covers the time since the previous row, so it would tie the run to output.every. */
static const char *why_untestable(const sk_variable *variable)
{
    if (variable->is_count) {
        return "this is counted from one row of statistics to the next, so it would depend on "
               "output.every; test a state, such as population";
    }
    bool is_list = variable->axes[1] != SK_AXIS_NONE && variable->axes[1] != SK_AXIS_LABEL;
    return is_list ? "this is a list for each species; test a single number" : NULL;
}

static sk_status find_variable(sk_reader *reader, const cJSON *node, const char *path,
                               size_t *found)
{
    const sk_census *census = &reader->config->plan.census;
    for (*found = 0; *found < census->count; ++*found) {
        if (strcmp(census->variables[*found].name, node->string) == 0) {
            const char *fault = why_untestable(&census->variables[*found]);
            return fault ? sk_json_fail(reader->error, node, "%s: %s", path, fault) : SK_OK;
        }
    }
    const char **names = sk_alloc(census->count, sizeof *names);
    size_t count = 0;
    for (size_t v = 0; v < census->count; v++) {
        names[count] = census->variables[v].name;
        count += !why_untestable(&census->variables[v]);
    }
    sk_status status = sk_json_fail(reader->error, node, "%s: the run has no such statistic", path);
    sk_error_suggest(reader->error, node->string, names, count);
    free(names);
    return status;
}

typedef struct {
    sk_axis axis;
    const char *key;
    const cJSON *given;
    const char *const *names;
    uint32_t count;
    uint64_t places; /* by default */
} choice;

static sk_status read_names(sk_reader *reader, choice *along, const char *path)
{
    bool is_list = cJSON_IsArray(along->given);
    along->places = 0;
    for (const cJSON *node = is_list ? along->given->child : along->given; node;
         node = is_list ? node->next : NULL) {
        int32_t index = 0;
        if (sk_field_pick(node, along->names, along->count, &index,
                          sk_path_join(path, along->key).text, reader->error) != SK_OK) {
            return reader->error->status;
        }
        along->places |= UINT64_C(1) << index;
    }
    return SK_OK;
}

/* Means and the like cannot be added up. */
static sk_status read_places(sk_reader *reader, const cJSON *node, choice along, const char *path,
                             sk_test *test)
{
    const sk_variable *variable = &reader->config->plan.census.variables[test->variable];
    int side = variable->axes[1] == along.axis;
    if (variable->axes[side] != along.axis) {
        return along.given
                   ? sk_json_fail(reader->error, along.given, "%s.%s: this statistic is not by %s",
                                  path, along.key, along.key)
                   : SK_OK;
    }
    if (along.given && read_names(reader, &along, path) != SK_OK) {
        return reader->error->status;
    }
    test->places[side] =
        along.places & (along.count < 64 ? (UINT64_C(1) << along.count) - 1 : UINT64_MAX);
    bool adds_up = variable->type != SK_F64 && test->variable != SK_VAR_LAST_ALIVE;
    if (!adds_up && __builtin_popcountll(test->places[side]) != 1) {
        return sk_json_fail(reader->error, node, "%s: needs the name of one \"%s\"", path,
                            along.key);
    }
    return SK_OK;
}

static sk_status read_test(sk_reader *reader, cJSON *node, const char *path, const sk_event *event,
                           sk_test *test)
{
    const sk_model *model = &reader->config->plan.model;
    test_settings given = {INFINITY, -INFINITY};
    *test = (sk_test){.places = {1, 1}};
    if (find_variable(reader, node, path, &test->variable) != SK_OK ||
        sk_read_fields(reader, sk_test_fields, node, &given, path) != SK_OK) {
        return reader->error->status;
    }
    if (isinf(given.below) && isinf(given.above)) {
        return sk_json_fail(reader->error, node, "%s: needs \"below\" or \"above\"", path);
    }
    if (given.below <= given.above) {
        return sk_json_fail(
            reader->error, node,
            "%s: nothing is both below %g and above %g; for either, give two events", path,
            given.below, given.above);
    }
    test->below = given.below;
    test->above = given.above;
    const choice choices[] = {
        {SK_AXIS_SPECIES, "species", given.species, model->species_names, model->species_count,
         event->species},
        {SK_AXIS_PLANT, "plant", given.plant, model->plant_names, model->plant_count, UINT64_MAX},
        {SK_AXIS_LABEL, "label", given.label, model->label_names, model->label_count, UINT64_MAX}};
    sk_status status = SK_OK;
    for (size_t i = 0; i < SK_COUNT(choices) && status == SK_OK; i++) {
        status = read_places(reader, node, choices[i], path, test);
    }
    return status;
}

/* Events that test the same statistics share one list of variables. */
static void narrow_census(sk_config *config, sk_trigger *trigger, sk_sparse *known)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < trigger->test_count; i++) {
        hash = sk_hash(&trigger->tests[i].variable, sizeof(size_t), hash);
    }
    sk_census *census = &trigger->census;
    *census = config->plan.census;
    uint64_t *shared = sk_sparse_at(known, hash >> 1);
    if (*shared) {
        memcpy(&census->variables, shared, sizeof(void *));
        return;
    }
    census->variables = sk_arena_keep(
        &config->arena, sk_copy(census->variables, census->count * sizeof *census->variables));
    memcpy(shared, &census->variables, sizeof(void *));
    for (size_t v = 0; v < census->count; v++) {
        census->variables[v].omitted = v != SK_VAR_POPULATION;
    }
    for (size_t i = 0; i < trigger->test_count; i++) {
        census->variables[trigger->tests[i].variable].omitted = false;
    }
}

static sk_status read_tests(sk_reader *reader, const cJSON *when, const char *path, sk_event *event)
{
    if (!cJSON_IsObject(when) || !when->child) {
        return sk_json_fail(reader->error, when,
                            "%s: expected statistics with their bounds, such as {\"population\": "
                            "{\"below\": 50}}",
                            path);
    }
    sk_test *tests =
        sk_arena_alloc(&reader->config->arena, (size_t)cJSON_GetArraySize(when), sizeof *tests);
    event->when->tests = tests;
    sk_status status = SK_OK;
    for (cJSON *node = when->child; node && status == SK_OK; node = node->next) {
        status = read_test(reader, node, sk_path_join(path, node->string).text, event,
                           &tests[event->when->test_count++]);
    }
    return status;
}

/* Events that are the same word for word are told apart by their order. */
static void give_key(sk_timetable *timetable, const cJSON *node, size_t index)
{
    char *text = sk_json_canonical(node);
    uint64_t key = sk_hash(text, strlen(text), 0) >> 1;
    while (sk_sparse_find(&timetable->by_key, key)) {
        key = sk_hash(&key, sizeof key, 0) >> 1;
    }
    *sk_sparse_at(&timetable->by_key, key) = index;
    timetable->events[index].when->key = key;
    free(text);
}

sk_status sk_read_triggers(sk_reader *reader)
{
    sk_timetable *timetable = &reader->config->plan.timetable;
    sk_sparse known = {0};
    sk_status status = SK_OK;
    size_t e = 0;
    for (const cJSON *node = reader->config->events->child; node && status == SK_OK;
         node = node->next, e++) {
        sk_event *event = &timetable->events[e];
        if (!event->when) {
            continue;
        }
        sk_path path = sk_path_join(sk_event_path(node, e).text, "when");
        status = read_tests(reader, sk_json_get(node, "when"), path.text, event);
        if (status == SK_OK) {
            narrow_census(reader->config, event->when, &known);
            give_key(timetable, node, e);
            timetable->has_uncertain_conditions |= event->deed < SK_DO_LABEL;
        }
    }
    sk_sparse_free(&known);
    return status;
}
