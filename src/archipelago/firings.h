/* The times that events with a `when` have happened on one island, as far as they still matter.
 *
 * That cannot be worked out from the config, so it is stored. It takes in those that change the
 * island's conditions, and those that may happen only so many times. */
#ifndef SK_ARCHIPELAGO_FIRINGS_H
#define SK_ARCHIPELAGO_FIRINGS_H

#include "archipelago/timetable.h"

typedef struct {
    int64_t tick;
    const sk_event *event;
    int32_t number; /* 1 for its first */
} sk_firing;

/* Starts as {0}. */
typedef struct {
    sk_firing *list; /* in order of time */
    size_t count, capacity;
} sk_firings;

/* Whether the event has happened as many times as it may. */
bool sk_firings_exhaust(const sk_firings *firings, const sk_event *event);

/* An event overwrites all that it wrote before, so this replaces its last firing; unless that was
 * by `last_ramp`, the tick at which a ramp last started from what it found. */
void sk_firings_add(sk_firings *firings, const sk_event *event, int64_t tick, int64_t last_ramp);

/* `count` is how many are stored. Reading drops those whose events the timetable lacks, as a
 * branch's may. */
void sk_firings_visit(sk_firings *firings, size_t count, const sk_timetable *timetable,
                      sk_codec *codec);

#endif
