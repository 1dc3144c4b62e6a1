/* The events that are still to fall on one island, by tick and then in file order. Those that have
 * yet to start are read from the timetable's index, so only repeating ones take any room. */
#ifndef SK_ARCHIPELAGO_EVENT_QUEUE_H
#define SK_ARCHIPELAGO_EVENT_QUEUE_H

#include "archipelago/timetable.h"

/* One time that an event falls. */
typedef struct {
    int64_t tick;
    const sk_event *event;
} sk_occasion;

typedef bool (*sk_event_filter)(const sk_timetable *timetable, const sk_event *event);

enum { SK_QUEUE_SHARED, SK_QUEUE_OF_HABITAT, SK_QUEUE_OF_ISLAND, SK_QUEUE_LISTS };

typedef struct {
    const sk_timetable *timetable;
    sk_event_filter wanted;
    sk_placed_list unstarted[SK_QUEUE_LISTS];
    sk_occasion *repeats; /* a binary heap, with the next occasion of each that has started */
    size_t repeat_count, repeat_capacity;
} sk_event_queue;

/* For an island that starts in `habitat`. `wanted` is NULL for all events. */
void sk_event_queue_init(sk_event_queue *queue, const sk_timetable *timetable, uint32_t island,
                         int32_t habitat, sk_event_filter wanted);
void sk_event_queue_free(sk_event_queue *queue);

/* The tick of the next occasion, and of the next that is an event's first; or SK_NO_MORE. */
int64_t sk_event_queue_next(sk_event_queue *queue);
int64_t sk_event_queue_next_start(sk_event_queue *queue);

/* Removes the next occasion, of which there must be one. Its event is out until it is pushed. */
sk_occasion sk_event_queue_pop(sk_event_queue *queue);

/* An occasion at SK_NO_MORE is dropped. */
void sk_event_queue_push(sk_event_queue *queue, sk_occasion occasion);

/* The next event that falls at `tick`, or NULL. Earlier occasions are passed over. */
const sk_event *sk_event_queue_take(sk_event_queue *queue, int64_t tick);

/* Moves past `tick`, and visits in order the occasions that decide the settings by then. An event
 * overwrites all that it wrote before, so those are each event's last; and, since a ramp starts
 * from whatever it finds, each ramp's first and the last ones before it. */
void sk_event_queue_skip(sk_event_queue *queue, int64_t tick,
                         void (*visit)(void *context, sk_occasion occasion), void *context);

#endif
