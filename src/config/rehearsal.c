/* Goes through the events without any creatures, to find before the run what would go wrong in it.
 */
#include <stdlib.h>
#include <string.h>

#include "archipelago/conditions.h"
#include "base/hash.h"
#include "base/maths.h"
#include "config/reader.h"

/* Repeats are all alike, so only their order among other events can bring anything new. */
enum { REPEATS_REHEARSED = 256 };

static bool alters_species(const sk_timetable *timetable, const sk_event *event)
{
    for (size_t i = 0; event->deed <= SK_DO_RAMP && i < event->count; i++) {
        const sk_change *change = &timetable->changes[event->first_change + i];
        sk_scope scope = timetable->parameters[change->parameter].scope;
        if (scope == SK_IN_SPECIES || scope == SK_IN_KIND) {
            return true;
        }
    }
    return false;
}

/* The next tick worth a look. Between two such ticks, all that happens is that ramps move in
 * straight lines. */
static int64_t next_cue(const sk_timetable *timetable, uint32_t island, int64_t tick)
{
    int64_t cue = SK_NO_MORE;
    for (size_t i = 0; i < timetable->event_count; i++) {
        const sk_event *event = &timetable->events[i];
        int64_t next = sk_event_next(event, tick);
        if (next >= cue || !sk_event_reaches(event, island) ||
            (event->deed != SK_DO_INTRODUCE && !alters_species(timetable, event))) {
            continue;
        }
        if ((next - event->at) / event->every < REPEATS_REHEARSED) {
            cue = next;
        } else if (event->deed == SK_DO_RAMP) {
            cue = sk_min(cue, event->until);
        }
    }
    return cue;
}

static sk_status try_species(sk_conditions *conditions, sk_error *error)
{
    const sk_plan *plan = conditions->plan;
    sk_status status = SK_OK;
    for (uint32_t s = 0; s < plan->model.species_count && status == SK_OK; s++) {
        if (conditions->changed.species >> s & 1) {
            sk_species *room = sk_species_room(&plan->model.species[s]);
            status = sk_conditions_species(conditions, s, room, error);
            free(room);
        }
    }
    conditions->changed.species = 0;
    return status == SK_OK
               ? SK_OK
               : sk_error_prefix(error, "events: at tick %lld on %s: ", (long long)conditions->tick,
                                 plan->sites[conditions->island].name);
}

/* As in a run, species must be sound at the end of a tick's events, and at each introduction. */
static sk_status rehearse_tick(sk_conditions *conditions, int64_t tick, sk_error *error)
{
    const sk_timetable *timetable = &conditions->plan->timetable;
    sk_conditions_skip_to(conditions, tick - 1);
    sk_status status = try_species(conditions, error);
    conditions->tick = tick;
    for (size_t i = 0; i < timetable->event_count && status == SK_OK; i++) {
        const sk_event *event = &timetable->events[i];
        if (sk_event_last(event, tick) == tick && sk_event_reaches(event, conditions->island)) {
            sk_conditions_apply(conditions, event, tick);
            status = event->deed == SK_DO_INTRODUCE ? try_species(conditions, error) : SK_OK;
        }
    }
    return status == SK_OK ? try_species(conditions, error) : status;
}

static sk_status rehearse_island(const sk_plan *plan, uint32_t island, sk_error *error)
{
    sk_conditions conditions;
    sk_conditions_init(&conditions, plan, island);
    sk_status status = SK_OK;
    int64_t tick = next_cue(&plan->timetable, island, -1);
    for (; tick != SK_NO_MORE && status == SK_OK; tick = next_cue(&plan->timetable, island, tick)) {
        status = rehearse_tick(&conditions, tick, error);
    }
    sk_conditions_free(&conditions);
    return status;
}

/* The first field that an event could not change and that differs between two structs; or NULL. */
static const sk_field *fixed_difference(const sk_field *fields, const char *a, const char *b)
{
    for (const sk_field *field = fields; field->name; field++) {
        const char *ours = a + field->offset;
        const char *theirs = b + field->offset;
        if (field->type == SK_GROUP ? fixed_difference(field->fields, ours, theirs) != NULL
                                    : field->type != SK_JSON && !(field->flags & SK_LIVE) &&
                                          memcmp(ours, theirs, sk_field_size(field)) != 0) {
            return field;
        }
    }
    return NULL;
}

/* An island keeps its terrain, so a habitat with other terrain would not be what it says. */
static sk_status check_move(const sk_plan *plan, uint32_t island, int32_t habitat, sk_error *error)
{
    sk_conditions start;
    sk_conditions_init(&start, plan, island);
    sk_world before;
    sk_world after;
    sk_conditions_world(&start, start.habitat, &before);
    sk_conditions_world(&start, habitat, &after);
    sk_conditions_free(&start);
    const sk_field *field = fixed_difference(sk_world_fields, (char *)&before, (char *)&after);
    if (!field && (before.drawn == after.drawn || plan->sites[island].map)) {
        return SK_OK;
    }
    return sk_fail(error, SK_BAD_INPUT,
                   "the habitat %s would give %s another \"%s\", which cannot change during a run",
                   plan->model.habitats[habitat].name, plan->sites[island].name,
                   field ? field->name : "map");
}

static sk_status check_cycles(sk_reader *reader, uint32_t island)
{
    const sk_plan *plan = &reader->config->plan;
    const sk_event *event = plan->timetable.events;
    for (const cJSON *node = reader->config->events->child; node; node = node->next, event++) {
        bool moves = event->deed == SK_DO_CYCLE && sk_event_reaches(event, island);
        for (size_t i = 0; moves && i < event->count; i++) {
            if (check_move(plan, island, event->habitats[i], reader->error) != SK_OK) {
                sk_path path = sk_event_path(node, (size_t)(event - plan->timetable.events));
                return sk_read_blame(reader, node, path.text);
            }
        }
    }
    return SK_OK;
}

/* Islands that start alike and have the same events have the same history. */
static uint64_t history_of(const sk_plan *plan, uint32_t island)
{
    const sk_site *site = &plan->sites[island];
    uint64_t hash = sk_hash(&site->habitat, sizeof site->habitat, site->map != NULL);
    for (size_t i = 0; i < plan->timetable.event_count; i++) {
        const sk_event *event = &plan->timetable.events[i];
        hash = event->islands && event->islands[island] ? sk_hash(&i, sizeof i, hash) : hash;
    }
    return hash | 1;
}

static void note_idle_events(sk_reader *reader)
{
    const sk_config *config = reader->config;
    size_t i = 0;
    for (const cJSON *node = config->events->child; node; node = node->next, i++) {
        const sk_event *event = &config->plan.timetable.events[i];
        if (event->at > config->plan.ticks) {
            sk_read_note(reader, "%s is at tick %d, after the run ends",
                         sk_event_path(node, i).text, event->at);
        } else if (reader->source->parent && event->deed >= SK_DO_LABEL &&
                   sk_event_next(event, config->parent.tick) == SK_NO_MORE) {
            sk_read_note(reader, "%s is not applied, since the branch starts after tick %d",
                         sk_event_path(node, i).text, config->parent.tick);
        }
    }
}

sk_status sk_rehearse_events(sk_reader *reader)
{
    enum { REMEMBERED = 4093 };
    const sk_plan *plan = &reader->config->plan;
    if (plan->timetable.event_count == 0) {
        return SK_OK;
    }
    uint64_t *rehearsed = sk_arena_alloc(&reader->config->arena, REMEMBERED, sizeof *rehearsed);
    for (uint32_t island = 0; island < plan->model.island_count; island++) {
        uint64_t history = history_of(plan, island);
        if (rehearsed[history % REMEMBERED] != history &&
            (check_cycles(reader, island) != SK_OK ||
             rehearse_island(plan, island, reader->error) != SK_OK)) {
            return reader->error->status;
        }
        rehearsed[history % REMEMBERED] = history;
    }
    note_idle_events(reader);
    return SK_OK;
}
