/* Goes through the events without any creatures, to find before the run what would go wrong in it.
 */
#include <stdlib.h>
#include <string.h>

#include "archipelago/conditions.h"
#include "base/hash.h"
#include "config/cues.h"
#include "config/reader.h"
#include "world/terrain.h"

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
    sk_cues cues;
    sk_cues_init(&cues, plan, island);
    for (int64_t tick = sk_cues_next(&cues, -1); tick != SK_NO_MORE && status == SK_OK;
         tick = sk_cues_next(&cues, tick)) {
        status = rehearse_tick(&conditions, tick, error);
    }
    sk_cues_free(&cues);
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

static void first_world(const sk_plan *plan, uint32_t island, int32_t habitat, sk_world *world)
{
    sk_conditions start;
    sk_conditions_init(&start, plan, island);
    sk_conditions_world(&start, habitat, world);
    sk_conditions_free(&start);
}

/* An island keeps its terrain, so a habitat with other terrain would not be what it says. */
static sk_status check_move(const sk_plan *plan, uint32_t island, int32_t habitat, sk_error *error)
{
    sk_world before;
    sk_world after;
    first_world(plan, island, plan->sites[island].habitat, &before);
    first_world(plan, island, habitat, &after);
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

static bool reaches_any(const sk_plan *plan, const sk_event *event)
{
    const bool *landed = event->deed == SK_DO_INTRODUCE ? event->group.islands : NULL;
    for (uint32_t island = 0; island < plan->model.island_count; island++) {
        if (sk_event_reaches(event, island) && (!landed || landed[island])) {
            return event->species != 0;
        }
    }
    return false;
}

static bool overrides(const sk_plan *plan, int32_t habitat, size_t offset)
{
    return habitat != SK_NO_HABITAT && plan->model.habitats[habitat].given[offset];
}

/* Whether this island, in every habitat that it ever has, has its own value for a field of the
 * world. */
static bool always_overrides(const sk_plan *plan, uint32_t island, size_t offset)
{
    bool always = overrides(plan, plan->sites[island].habitat, offset);
    for (size_t e = 0; always && e < plan->timetable.event_count; e++) {
        const sk_event *event = &plan->timetable.events[e];
        bool moves = event->deed == SK_DO_CYCLE && sk_event_reaches(event, island);
        for (size_t i = 0; moves && i < event->count; i++) {
            always &= overrides(plan, event->habitats[i], offset);
        }
    }
    return always;
}

/* A field of the world that the event changes, and that habitats hide wherever it does; or NULL. */
static const sk_field *hidden_change(const sk_plan *plan, const sk_event *event)
{
    const sk_timetable *timetable = &plan->timetable;
    for (size_t i = 0; event->deed <= SK_DO_RAMP && i < event->count; i++) {
        const sk_change *change = &timetable->changes[event->first_change + i];
        const sk_parameter *parameter = &timetable->parameters[change->parameter];
        bool hidden = parameter->scope == SK_IN_WORLD;
        for (uint32_t island = 0; hidden && island < plan->model.island_count; island++) {
            hidden = !sk_event_reaches(event, island) ||
                     always_overrides(plan, island, parameter->offset);
        }
        if (hidden) {
            return parameter->field;
        }
    }
    return NULL;
}

static void note_idle_events(sk_reader *reader)
{
    const sk_config *config = reader->config;
    size_t i = 0;
    for (const cJSON *node = config->events->child; node; node = node->next, i++) {
        const sk_event *event = &config->plan.timetable.events[i];
        const sk_field *hidden = hidden_change(&config->plan, event);
        if (!reaches_any(&config->plan, event)) {
            sk_read_note(reader, "%s does nothing, since it leaves out every island or species",
                         sk_event_path(node, i).text);
        } else if (hidden) {
            sk_read_note(reader,
                         "%s changes \"%s\" in world, but habitats override it on all of its "
                         "islands; change it under habitats",
                         sk_event_path(node, i).text, hidden->name);
        } else if (event->at > config->plan.ticks) {
            sk_read_note(reader, "%s is at tick %d, after the run ends",
                         sk_event_path(node, i).text, event->at);
        } else if (reader->source->parent && event->deed >= SK_DO_LABEL &&
                   sk_event_next(event, config->parent.tick) == SK_NO_MORE) {
            sk_read_note(reader,
                         "%s is not applied, since the branch starts after tick %d; to apply it, "
                         "put it at tick %d or later",
                         sk_event_path(node, i).text, config->parent.tick, config->parent.tick + 1);
        }
    }
}

static bool same_map(const sk_map *a, const sk_map *b)
{
    if (!a || !b) {
        return a == b;
    }
    return a->width == b->width && a->height == b->height &&
           memcmp(a->ground, b->ground, (size_t)a->width * (size_t)a->height) == 0;
}

/* The first key that would give an island of a branch other terrain than it inherits; or NULL. */
static const char *terrain_difference(const sk_plan *plan, const sk_plan *parent, uint32_t island)
{
    const sk_site *site = &plan->sites[island];
    const sk_site *old_site = &parent->sites[island];
    sk_world world;
    sk_world old_world;
    first_world(plan, island, site->habitat, &world);
    first_world(parent, island, old_site->habitat, &old_world);
    if (!same_map(site->map ? site->map : world.drawn,
                  old_site->map ? old_site->map : old_world.drawn)) {
        return "map";
    }
    const sk_field *field = fixed_difference(sk_world_fields, (char *)&world, (char *)&old_world);
    return field ? field->name : NULL;
}

static void note_idle_terrain(sk_reader *reader)
{
    const sk_plan *plan = &reader->config->plan;
    const sk_config *parent = reader->source->parent;
    for (uint32_t island = 0; parent && island < plan->model.island_count; island++) {
        const char *key = terrain_difference(plan, &parent->plan, island);
        if (key) {
            sk_read_note(
                reader,
                "the new \"%s\" of %s is not used, since a branch keeps its parent's terrain", key,
                plan->sites[island].name);
            return;
        }
    }
}

sk_status sk_rehearse_events(sk_reader *reader)
{
    enum { REMEMBERED = 4093 };
    const sk_plan *plan = &reader->config->plan;
    note_idle_terrain(reader);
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
