#include "config/event_ticks.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/maths.h"

/* Past the run's end, a look is only a courtesy: a resume to a later tick checks again. It takes in
 * so many repeats of each event, or fewer if there are very many events. */
enum { REPEATS_PAST_THE_END = 256, OCCASIONS_PAST_THE_END = 16384 };

void sk_event_ticks_init(sk_event_ticks *ticks, const sk_plan *plan, uint32_t island,
                         sk_event_filter wanted)
{
    *ticks = (sk_event_ticks){.end = plan->ticks, .period = 1};
    sk_event_queue_init(&ticks->queue, &plan->timetable, island, plan->sites[island].habitat,
                        wanted);
}

void sk_event_ticks_free(sk_event_ticks *ticks)
{
    sk_event_queue_free(&ticks->queue);
}

static bool is_too_far(const sk_event_ticks *ticks, const sk_event *event, int64_t tick)
{
    int64_t share = OCCASIONS_PAST_THE_END / (int64_t)(ticks->queue.repeat_count + 1);
    return tick > ticks->end &&
           (tick - event->at) / event->every >= sk_min(REPEATS_PAST_THE_END, 2 + share);
}

static void pass(sk_event_ticks *ticks, int64_t tick)
{
    for (; sk_event_queue_next(&ticks->queue) <= tick; ticks->passed++) {
        const sk_event *event = sk_event_queue_pop(&ticks->queue).event;
        int64_t next = sk_event_next(event, tick);
        if (next != SK_NO_MORE && is_too_far(ticks, event, next)) {
            next = sk_event_is_gradual(event) ? event->until : SK_NO_MORE;
        }
        if (next == SK_NO_MORE) {
            ticks->unbroken = sk_max(ticks->unbroken, sk_event_last(event, tick));
        }
        sk_event_queue_push(&ticks->queue, (sk_occasion){next, event});
    }
}

/* The ticks on either side of the present one between which nothing breaks a pattern. */
typedef struct {
    int64_t from, to;
} span;

static span narrowed(span wide, int64_t from, int64_t to)
{
    return (span){sk_max(wide.from, from), sk_min(wide.to, to)};
}

/* A cycle comes round only when it has been through all of its habitats. */
static int64_t period_of(const sk_event *event)
{
    int64_t turns = event->deed == SK_DO_CYCLE ? (int64_t)event->count : 1;
    return sk_min(turns * event->every, SK_MOST_TICKS);
}

static int by_period(const void *a, const void *b)
{
    int64_t first = period_of(((const sk_occasion *)a)->event);
    int64_t second = period_of(((const sk_occasion *)b)->event);
    return (first > second) - (first < second);
}

static int64_t common_period(int64_t a, int64_t b)
{
    int64_t divisor = a;
    for (int64_t rest = b; rest > 0;) {
        int64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return a / divisor * b;
}

/* The most frequent events make a pattern. Once it has been seen twice, it holds nothing new until
 * something breaks it; but ramps have moved by then, so its last two rounds are seen too. */
static int64_t skip_repeats(sk_event_ticks *ticks, int64_t tick)
{
    size_t count = ticks->queue.repeat_count;
    sk_occasion *repeats = sk_copy(ticks->queue.repeats, count * sizeof *repeats);
    qsort(repeats, count, sizeof *repeats, by_period);
    span *between = sk_alloc(count + 1, sizeof *between); /* the occasions of repeats[i] onward */
    between[count] =
        (span){ticks->unbroken, sk_min(ticks->end, sk_event_queue_next_start(&ticks->queue))};
    for (size_t i = count; i-- > 0;) {
        between[i] =
            narrowed(between[i + 1], sk_event_last(repeats[i].event, tick), repeats[i].tick);
    }
    int64_t furthest = tick;
    int64_t period = ticks->period;
    span lasts = between[count];
    for (size_t i = 0; i < count && period < ticks->end; i++) {
        period = common_period(period, period_of(repeats[i].event));
        lasts = narrowed(lasts, repeats[i].event->at, repeats[i].event->until);
        span calm = narrowed(lasts, between[i + 1].from, between[i + 1].to);
        if (tick - calm.from >= 2 * period) {
            furthest = sk_max(furthest, calm.to - 2 * period - 1);
        }
    }
    free(between);
    free(repeats);
    return furthest;
}

/* A search goes through all repeating events, so it waits until as many occasions have passed. */
int64_t sk_event_ticks_next(sk_event_ticks *ticks, int64_t tick)
{
    pass(ticks, tick);
    size_t repeating = ticks->queue.repeat_count;
    if (repeating > 0 && ticks->passed >= repeating && tick < ticks->end) {
        pass(ticks, skip_repeats(ticks, tick));
        ticks->passed = 0;
    }
    return sk_event_queue_next(&ticks->queue);
}

bool sk_event_history_is_new(sk_sparse *seen, const sk_plan *plan, uint32_t island,
                             sk_event_filter wanted, uint64_t variant)
{
    const sk_timetable *timetable = &plan->timetable;
    uint64_t hash = sk_hash(&variant, sizeof variant, 0);
    for (sk_placed_list own = sk_place_index_find(&timetable->by_place, island); own.count > 0;) {
        uint32_t e = sk_placed_take(&own);
        hash = wanted(timetable, &timetable->events[e]) ? sk_hash(&e, sizeof e, hash) : hash;
    }
    return (*sk_sparse_at(seen, hash >> 1))++ == 0;
}
