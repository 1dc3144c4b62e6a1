#include "archipelago/timetable.h"

#include <math.h>
#include <stdlib.h>

#include "base/maths.h"

int64_t sk_event_last(const sk_event *event, int64_t tick)
{
    if (tick < event->at) {
        return -1;
    }
    if (sk_event_is_gradual(event) && tick >= event->until) {
        return event->until;
    }
    int64_t end = sk_min(tick, event->until);
    return end - (end - event->at) % event->every;
}

int64_t sk_event_next(const sk_event *event, int64_t tick)
{
    if (tick < event->at) {
        return event->at;
    }
    int64_t next = event->at + sk_next_multiple(tick - event->at, event->every);
    if (next <= event->until) {
        return next;
    }
    return sk_event_is_gradual(event) && tick < event->until ? event->until : SK_NO_MORE;
}

size_t sk_event_routes_from(const sk_event *event, uint32_t island, size_t *first)
{
    *first = 0;
    for (size_t high = event->count; *first < high;) {
        size_t middle = (*first + high) / 2;
        if (event->routes[middle].from < island) {
            *first = middle + 1;
        } else {
            high = middle;
        }
    }
    size_t end = *first;
    while (end < event->count && event->routes[end].from == island) {
        end++;
    }
    return end - *first;
}

static uint64_t owner_key(sk_scope scope, uint32_t owner)
{
    return (uint64_t)scope << 32 | owner;
}

uint32_t sk_timetable_first(const sk_timetable *timetable, sk_scope scope, uint32_t owner)
{
    const uint64_t *first = sk_sparse_find(&timetable->first_parameters, owner_key(scope, owner));
    return first ? (uint32_t)*first : SK_NO_PARAMETER;
}

uint32_t sk_timetable_find(const sk_timetable *timetable, sk_scope scope, uint32_t owner,
                           size_t offset)
{
    uint32_t index = sk_timetable_first(timetable, scope, owner);
    while (index != SK_NO_PARAMETER && timetable->parameters[index].offset != offset) {
        index = timetable->parameters[index].next;
    }
    return index;
}

static void widen(double range[2], double value)
{
    range[0] = fmin(range[0], value);
    range[1] = fmax(range[1], value);
}

static void widen_by_change(const sk_event *event, sk_field_type type, sk_value value,
                            double range[2])
{
    if (!event->series) {
        widen(range, type == SK_REAL ? value.real : (type == SK_FLAG ? value.flag : value.whole));
    }
    for (size_t i = 0; event->series && i < event->series->count; i++) {
        widen(range, event->series->points[i].value);
    }
}

void sk_timetable_widen(const sk_timetable *timetable, uint32_t parameter, double range[2])
{
    for (size_t e = 0; parameter != SK_NO_PARAMETER && e < timetable->event_count; e++) {
        const sk_event *event = &timetable->events[e];
        for (size_t i = 0; event->deed <= SK_DO_RAMP && i < event->count; i++) {
            const sk_change *change = &timetable->changes[event->first_change + i];
            if (change->parameter == parameter) {
                widen_by_change(event, timetable->parameters[parameter].field->type, change->value,
                                range);
            }
        }
    }
}

void sk_timetable_add_change(sk_timetable *timetable, sk_parameter parameter, sk_value value)
{
    uint32_t index =
        sk_timetable_find(timetable, parameter.scope, parameter.owner, parameter.offset);
    if (index == SK_NO_PARAMETER) {
        index = (uint32_t)timetable->parameter_count++;
        parameter.next = sk_timetable_first(timetable, parameter.scope, parameter.owner);
        *sk_sparse_at(&timetable->first_parameters, owner_key(parameter.scope, parameter.owner)) =
            index;
        timetable->parameters = sk_reserve(timetable->parameters, &timetable->parameter_capacity,
                                           timetable->parameter_count, sizeof parameter);
        timetable->parameters[index] = parameter;
    }
    timetable->changes = sk_reserve(timetable->changes, &timetable->change_capacity,
                                    timetable->change_count + 1, sizeof(sk_change));
    timetable->changes[timetable->change_count++] = (sk_change){index, value};
}

/* The habitat, if the event changes one and nothing else; or SK_NO_HABITAT. */
static int32_t only_habitat(const sk_timetable *timetable, const sk_event *event)
{
    int32_t habitat = SK_NO_HABITAT;
    for (size_t i = 0; event->deed <= SK_DO_RAMP && i < event->count; i++) {
        const sk_parameter *parameter = sk_event_parameter(timetable, event, i);
        if (parameter->scope != SK_IN_HABITAT || (i > 0 && (int32_t)parameter->owner != habitat)) {
            return SK_NO_HABITAT;
        }
        habitat = (int32_t)parameter->owner;
    }
    return habitat;
}

/* A change to a habitat that is in no cycle matters only to the islands that start in it. */
void sk_timetable_index(sk_timetable *timetable, uint32_t habitat_count)
{
    bool *cycled = sk_alloc(habitat_count, sizeof *cycled);
    for (size_t e = 0; e < timetable->event_count; e++) {
        const sk_event *event = &timetable->events[e];
        for (size_t i = 0; event->deed == SK_DO_CYCLE && i < event->count; i++) {
            cycled[event->habitats[i]] = true;
        }
    }
    for (uint32_t e = 0; e < timetable->event_count; e++) {
        const sk_event *event = &timetable->events[e];
        int32_t habitat = event->islands.members ? SK_NO_HABITAT : only_habitat(timetable, event);
        if (habitat != SK_NO_HABITAT && !cycled[habitat]) {
            sk_placed entry = {SK_HABITAT_PLACES + (uint32_t)habitat, (uint32_t)event->at, e};
            sk_place_index_add(&timetable->by_place, entry);
        } else {
            sk_place_index_add_on(&timetable->by_place, event->islands, (uint32_t)event->at, e);
        }
    }
    sk_place_index_sort(&timetable->by_place);
    free(cycled);
}

void sk_timetable_free(sk_timetable *timetable)
{
    free(timetable->by_place.entries);
    sk_sparse_free(&timetable->first_parameters);
    sk_sparse_free(&timetable->by_key);
    free(timetable->events);
    free(timetable->parameters);
    free(timetable->changes);
    *timetable = (sk_timetable){0};
}
