#include "archipelago/timetable.h"

#include <stdlib.h>

#include "base/maths.h"

int64_t sk_event_last(const sk_event *event, int64_t tick)
{
    if (tick < event->at) {
        return -1;
    }
    if (event->deed == SK_DO_RAMP && tick >= event->until) {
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
    return event->deed == SK_DO_RAMP && tick < event->until ? event->until : SK_NO_MORE;
}

static bool same(const sk_parameter *a, const sk_parameter *b)
{
    return a->scope == b->scope && a->owner == b->owner && a->offset == b->offset;
}

void sk_timetable_add_change(sk_timetable *timetable, sk_parameter parameter, sk_value value)
{
    uint32_t index = 0;
    while (index < timetable->parameter_count && !same(&timetable->parameters[index], &parameter)) {
        index++;
    }
    if (index == timetable->parameter_count) {
        timetable->parameters = sk_reserve(timetable->parameters, &timetable->parameter_capacity,
                                           ++timetable->parameter_count, sizeof parameter);
        timetable->parameters[index] = parameter;
    }
    timetable->changes = sk_reserve(timetable->changes, &timetable->change_capacity,
                                    timetable->change_count + 1, sizeof(sk_change));
    timetable->changes[timetable->change_count++] = (sk_change){index, value};
}

void sk_timetable_free(sk_timetable *timetable)
{
    free(timetable->events);
    free(timetable->parameters);
    free(timetable->changes);
    *timetable = (sk_timetable){0};
}
