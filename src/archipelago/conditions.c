#include "archipelago/conditions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"

void sk_conditions_init(sk_conditions *conditions, const sk_plan *plan, uint32_t island)
{
    *conditions = (sk_conditions){plan, island, -1, plan->sites[island].habitat};
}

void sk_conditions_free(sk_conditions *conditions)
{
    free(conditions->values);
    free(conditions->given);
    free(conditions->origins);
    free(conditions->weights);
    *conditions = (sk_conditions){0};
}

/* Writes the values that events have given into the struct that they belong to. */
static void overlay(const sk_conditions *conditions, sk_scope scope, uint32_t owner, void *target)
{
    const sk_timetable *timetable = &conditions->plan->timetable;
    for (size_t i = 0; conditions->given && i < timetable->parameter_count; i++) {
        const sk_parameter *parameter = &timetable->parameters[i];
        if (conditions->given[i] && parameter->scope == scope && parameter->owner == owner) {
            memcpy((char *)target + parameter->offset, &conditions->values[i],
                   sk_field_size(parameter->field));
        }
    }
}

void sk_conditions_world(const sk_conditions *conditions, int32_t habitat, sk_world *world)
{
    const sk_model *model = &conditions->plan->model;
    *world = model->world;
    overlay(conditions, SK_IN_WORLD, 0, world);
    if (habitat != SK_NO_HABITAT) {
        sk_habitat_apply(&model->habitats[habitat], world);
        overlay(conditions, SK_IN_HABITAT, (uint32_t)habitat, world);
    }
}

sk_migration sk_conditions_migration(const sk_conditions *conditions, uint32_t species)
{
    sk_migration migration = conditions->plan->migration;
    overlay(conditions, SK_IN_MIGRATION, species, &migration);
    return migration;
}

static size_t settings_offset(void)
{
    return sk_round_up(sizeof(sk_species), SK_CACHE_LINE);
}

sk_species *sk_species_room(const sk_species *species)
{
    return sk_alloc_aligned(1, settings_offset() + species->kind->settings_size);
}

sk_status sk_conditions_species(const sk_conditions *conditions, uint32_t species, sk_species *room,
                                sk_error *error)
{
    const sk_model *model = &conditions->plan->model;
    const sk_species *shared = &model->species[species];
    *room = *shared;
    room->settings =
        memcpy((char *)room + settings_offset(), shared->settings, shared->kind->settings_size);
    overlay(conditions, SK_IN_SPECIES, species, room);
    overlay(conditions, SK_IN_KIND, species, room->settings);
    if (sk_species_configure(room, model, error) != SK_OK) {
        return sk_error_prefix(error, "species.%s.", shared->name);
    }
    if (room->mind_size != shared->mind_size || room->statistic_count != shared->statistic_count) {
        return sk_fail(error, SK_BAD_INPUT,
                       "species.%s: the size of its minds and its list of statistics cannot "
                       "change during a run",
                       shared->name);
    }
    return SK_OK;
}

static double number_at(const sk_field *field, const void *member)
{
    return field->type == SK_INT ? *(const int32_t *)member : *(const double *)member;
}

static double present_number(const sk_conditions *conditions, uint32_t index)
{
    const sk_plan *plan = conditions->plan;
    const sk_parameter *parameter = &plan->timetable.parameters[index];
    if (conditions->given[index]) {
        return number_at(parameter->field, &conditions->values[index]);
    }
    sk_world world;
    const void *holder = &plan->migration;
    if (parameter->scope == SK_IN_WORLD || parameter->scope == SK_IN_HABITAT) {
        bool in_habitat = parameter->scope == SK_IN_HABITAT;
        sk_conditions_world(conditions, in_habitat ? (int32_t)parameter->owner : SK_NO_HABITAT,
                            &world);
        holder = &world;
    } else if (parameter->scope != SK_IN_MIGRATION) {
        const sk_species *species = &plan->model.species[parameter->owner];
        holder = parameter->scope == SK_IN_KIND ? species->settings : (const void *)species;
    }
    return number_at(parameter->field, (const char *)holder + parameter->offset);
}

static void set(sk_conditions *conditions, uint32_t index, sk_value value)
{
    const sk_parameter *parameter = &conditions->plan->timetable.parameters[index];
    if (conditions->given[index] &&
        memcmp(&conditions->values[index], &value, sk_field_size(parameter->field)) == 0) {
        return;
    }
    conditions->given[index] = true;
    conditions->values[index] = value;
    if (parameter->scope == SK_IN_SPECIES || parameter->scope == SK_IN_KIND) {
        conditions->changed.species |= 1U << parameter->owner;
    } else if (parameter->scope == SK_IN_MIGRATION) {
        conditions->changed.migration = true;
    } else {
        conditions->changed.world = true;
    }
}

static sk_value ramped(sk_conditions *conditions, const sk_event *event, size_t index, int64_t tick)
{
    const sk_timetable *timetable = &conditions->plan->timetable;
    const sk_change *change = &timetable->changes[index];
    const sk_field *field = timetable->parameters[change->parameter].field;
    if (tick == event->until) {
        return change->value;
    }
    if (tick == event->at) {
        conditions->origins[index] = present_number(conditions, change->parameter);
    }
    double origin = conditions->origins[index];
    double progress = (double)(tick - event->at) / (event->until - event->at);
    double number = origin + (number_at(field, &change->value) - origin) * progress;
    return field->type == SK_INT ? (sk_value){.whole = (int32_t)floor(number + 0.5)}
                                 : (sk_value){.real = number};
}

static void apply_changes(sk_conditions *conditions, const sk_event *event, int64_t tick)
{
    const sk_timetable *timetable = &conditions->plan->timetable;
    if (!conditions->values) {
        conditions->values = sk_alloc(timetable->parameter_count, sizeof *conditions->values);
        conditions->given = sk_alloc(timetable->parameter_count, sizeof *conditions->given);
    }
    if (event->deed == SK_DO_RAMP && !conditions->origins) {
        conditions->origins = sk_alloc(timetable->change_count, sizeof *conditions->origins);
    }
    for (size_t i = event->first_change; i < event->first_change + event->count; i++) {
        const sk_change *change = &timetable->changes[i];
        set(conditions, change->parameter,
            event->deed == SK_DO_RAMP ? ramped(conditions, event, i, tick) : change->value);
    }
}

static void reweigh(sk_conditions *conditions, sk_route route)
{
    const sk_routes *routes = &conditions->plan->routes;
    uint32_t count = sk_routes_out_count(routes, route.from);
    bool first = !conditions->weights;
    if (first) {
        conditions->weights = sk_alloc(count, sizeof *conditions->weights);
    }
    for (uint32_t i = 0; i < count; i++) {
        sk_route out = sk_routes_out(routes, route.from, i);
        if (out.to == route.to || first) {
            conditions->weights[i] = out.to == route.to ? route.weight : out.weight;
        }
    }
    conditions->changed.routes = true;
}

void sk_conditions_apply(sk_conditions *conditions, const sk_event *event, int64_t tick)
{
    if (event->deed == SK_DO_SET || event->deed == SK_DO_RAMP) {
        apply_changes(conditions, event, tick);
    } else if (event->deed == SK_DO_CYCLE) {
        size_t turn = (size_t)((tick - event->at) / event->every);
        conditions->habitat = event->habitats[turn % event->count];
        conditions->changed.world = true;
    }
    for (size_t i = 0; event->deed == SK_DO_ROUTES && i < event->count; i++) {
        if (event->routes[i].from == conditions->island) {
            reweigh(conditions, event->routes[i]);
        }
    }
}

typedef struct {
    int64_t tick;
    const sk_event *event;
} occasion;

static int by_time(const void *a, const void *b)
{
    const occasion *x = a;
    const occasion *y = b;
    if (x->tick != y->tick) {
        return x->tick < y->tick ? -1 : 1;
    }
    return (x->event > y->event) - (x->event < y->event);
}

/* Each time that an event falls, it overwrites all that it wrote before, so only the last counts.
 */
static void leap(sk_conditions *conditions, int64_t tick, occasion *occasions)
{
    const sk_timetable *timetable = &conditions->plan->timetable;
    size_t count = 0;
    for (size_t i = 0; i < timetable->event_count; i++) {
        const sk_event *event = &timetable->events[i];
        int64_t last = sk_event_last(event, tick);
        if (last > conditions->tick && sk_event_reaches(event, conditions->island)) {
            occasions[count++] = (occasion){last, event};
        }
    }
    qsort(occasions, count, sizeof *occasions, by_time);
    for (size_t i = 0; i < count; i++) {
        sk_conditions_apply(conditions, occasions[i].event, occasions[i].tick);
    }
    conditions->tick = tick;
}

static int64_t next_ramp(const sk_conditions *conditions)
{
    const sk_timetable *timetable = &conditions->plan->timetable;
    int64_t next = SK_NO_MORE;
    for (size_t i = 0; i < timetable->event_count; i++) {
        const sk_event *event = &timetable->events[i];
        if (event->deed == SK_DO_RAMP && event->at > conditions->tick) {
            next = sk_min(next, event->at);
        }
    }
    return next;
}

/* A ramp starts from whatever it finds, so the tick at which one starts is taken on its own. */
void sk_conditions_skip_to(sk_conditions *conditions, int64_t tick)
{
    occasion *occasions = sk_alloc(conditions->plan->timetable.event_count, sizeof *occasions);
    while (conditions->tick < tick) {
        int64_t end = sk_max(conditions->tick + 1, next_ramp(conditions) - 1);
        leap(conditions, sk_min(end, tick), occasions);
    }
    free(occasions);
}
