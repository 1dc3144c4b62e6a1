#include "archipelago/conditions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"

_Static_assert(sizeof(sk_value) == sizeof(uint64_t), "values are kept in sparse arrays");

static void start_in(sk_conditions *conditions, const sk_plan *plan, uint32_t island,
                     int32_t habitat)
{
    *conditions = (sk_conditions){plan, island, -1, habitat, .last_ramp = -1};
    sk_event_queue_init(&conditions->queue, &plan->timetable, island, habitat, NULL);
}

void sk_conditions_init(sk_conditions *conditions, const sk_plan *plan, uint32_t island)
{
    start_in(conditions, plan, island, plan->sites[island].habitat);
}

void sk_conditions_free(sk_conditions *conditions)
{
    sk_event_queue_free(&conditions->queue);
    sk_sparse_free(&conditions->values);
    sk_sparse_free(&conditions->origins);
    free(conditions->weights);
    free(conditions->firings.list);
    *conditions = (sk_conditions){0};
}

/* The island has not followed the changes to habitats that it was never to have. */
void sk_conditions_move(sk_conditions *conditions, int32_t habitat)
{
    sk_conditions moved;
    start_in(&moved, conditions->plan, conditions->island, habitat);
    moved.firings = conditions->firings;
    conditions->firings = (sk_firings){0};
    sk_conditions_skip_to(&moved, conditions->tick);
    moved.habitat = habitat;
    moved.changed = conditions->changed;
    moved.changed.world = true;
    sk_conditions_free(conditions);
    *conditions = moved;
}

/* Writes the values that events have given into the struct that they belong to. */
static void overlay(const sk_conditions *conditions, sk_scope scope, uint32_t owner, void *target)
{
    const sk_timetable *timetable = &conditions->plan->timetable;
    for (uint32_t i = sk_timetable_first(timetable, scope, owner); i != SK_NO_PARAMETER;
         i = timetable->parameters[i].next) {
        const sk_parameter *parameter = &timetable->parameters[i];
        const uint64_t *value = sk_sparse_find(&conditions->values, i);
        if (value) {
            memcpy((char *)target + parameter->offset, value, sk_field_size(parameter->field));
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

void sk_conditions_first_sea(const sk_plan *plan, uint32_t island, sk_world *world)
{
    sk_conditions conditions;
    sk_world first;
    sk_conditions_init(&conditions, plan, island);
    sk_conditions_skip_to(&conditions, 0);
    sk_conditions_world(&conditions, conditions.habitat, &first);
    sk_conditions_free(&conditions);
    world->sea_level = first.sea_level;
    world->uplift = first.uplift;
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
    const uint64_t *given = sk_sparse_find(&conditions->values, index);
    if (given) {
        sk_value value;
        return number_at(parameter->field, memcpy(&value, given, sizeof value));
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
    uint64_t *given = sk_sparse_find(&conditions->values, index);
    if (given && memcmp(given, &value, sk_field_size(parameter->field)) == 0) {
        return;
    }
    memcpy(given ? given : sk_sparse_at(&conditions->values, index), &value, sizeof value);
    if (parameter->scope == SK_IN_SPECIES || parameter->scope == SK_IN_KIND) {
        conditions->changed.species |= 1U << parameter->owner;
    } else if (parameter->scope == SK_IN_MIGRATION) {
        conditions->changed.migration = true;
    } else {
        conditions->changed.world = true;
    }
}

static sk_value value_of(const sk_field *field, double number)
{
    sk_value value = {.real = number};
    if (field->type == SK_FLAG) {
        value.flag = number != 0;
    } else if (field->type != SK_REAL) {
        value.whole = (int32_t)floor(number + 0.5);
    }
    return value;
}

static sk_value ramped(sk_conditions *conditions, const sk_event *event, size_t index, int64_t tick)
{
    const sk_timetable *timetable = &conditions->plan->timetable;
    const sk_change *change = &timetable->changes[index];
    const sk_field *field = timetable->parameters[change->parameter].field;
    if (tick == event->until) {
        return change->value;
    }
    double origin = 0;
    if (tick == event->at) {
        conditions->last_ramp = tick;
        origin = present_number(conditions, change->parameter);
        memcpy(sk_sparse_at(&conditions->origins, index), &origin, sizeof origin);
    } else {
        memcpy(&origin, sk_sparse_at(&conditions->origins, index), sizeof origin);
    }
    double progress = (double)(tick - event->at) / (event->until - event->at);
    return value_of(field, origin + (number_at(field, &change->value) - origin) * progress);
}

static void apply_changes(sk_conditions *conditions, const sk_event *event, int64_t tick)
{
    const sk_timetable *timetable = &conditions->plan->timetable;
    for (size_t i = event->first_change; i < event->first_change + event->count; i++) {
        const sk_change *change = &timetable->changes[i];
        sk_value value = change->value;
        if (event->deed == SK_DO_RAMP) {
            value = ramped(conditions, event, i, tick);
        } else if (event->deed == SK_DO_SERIES) {
            value = value_of(timetable->parameters[change->parameter].field,
                             sk_curve_value(event->series, (double)(tick - event->at)));
        }
        set(conditions, change->parameter, value);
    }
}

/* The routes out of an island are in the order of their destinations. */
static uint32_t place_among_routes_out(const sk_routes *routes, sk_route route)
{
    uint32_t low = 0;
    for (uint32_t high = sk_routes_out_count(routes, route.from); low < high;) {
        uint32_t middle = (low + high) / 2;
        if (sk_routes_out(routes, route.from, middle).to < route.to) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void reweigh(sk_conditions *conditions, sk_route route)
{
    const sk_routes *routes = &conditions->plan->routes;
    if (!conditions->weights) {
        uint32_t count = sk_routes_out_count(routes, route.from);
        conditions->weights = sk_alloc(count, sizeof *conditions->weights);
        for (uint32_t i = 0; i < count; i++) {
            conditions->weights[i] = sk_routes_out(routes, route.from, i).weight;
        }
    }
    conditions->weights[place_among_routes_out(routes, route)] = route.weight;
    conditions->changed.routes = true;
}

void sk_conditions_apply(sk_conditions *conditions, const sk_event *event, int64_t tick)
{
    if (event->deed <= SK_DO_RAMP) {
        apply_changes(conditions, event, tick);
    } else if (event->deed == SK_DO_CYCLE) {
        conditions->habitat = sk_event_habitat(event, tick);
        conditions->changed.world = true;
    } else if (event->deed == SK_DO_ROUTES) {
        size_t first = 0;
        size_t count = sk_event_routes_from(event, conditions->island, &first);
        for (size_t i = first; i < first + count; i++) {
            reweigh(conditions, event->routes[i]);
        }
    }
}

static void apply_occasion(void *context, sk_occasion occasion)
{
    sk_conditions *conditions = context;
    if (!occasion.event->when || conditions->hopeful) {
        sk_conditions_apply(conditions, occasion.event, occasion.tick);
    }
}

static void skip(sk_conditions *conditions, int64_t tick)
{
    sk_event_queue_skip(&conditions->queue, tick, apply_occasion, conditions);
    conditions->tick = sk_max(conditions->tick, tick);
}

/* Goes through the whole tick of `first`, so that its firings take their places among the rest. */
static void replay_tick(sk_conditions *conditions, const sk_firing *first)
{
    const sk_firing *end = conditions->firings.list + conditions->firings.count;
    int64_t tick = first->tick;
    skip(conditions, tick - 1);
    conditions->tick = tick;
    for (const sk_event *event; (event = sk_event_queue_take(&conditions->queue, tick));) {
        bool happened = !event->when;
        for (const sk_firing *at = first; !happened && at < end && at->tick == tick; at++) {
            happened = at->event == event;
        }
        if (happened) {
            sk_conditions_apply(conditions, event, tick);
        }
    }
}

void sk_conditions_skip_to(sk_conditions *conditions, int64_t tick)
{
    for (size_t i = 0; i < conditions->firings.count; i++) {
        const sk_firing *firing = &conditions->firings.list[i];
        if (firing->tick > conditions->tick && firing->tick <= tick) {
            replay_tick(conditions, firing);
        }
    }
    skip(conditions, tick);
}
