#include "config/cues.h"

#include <stdlib.h>

#include "base/maths.h"

/* Past the run's end, a look is only a courtesy: a resume to a later tick rehearses again. */
enum { REPEATS_PAST_THE_END = 256 };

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

static int by_period(const void *a, const void *b)
{
    int32_t first = (*(const sk_event *const *)a)->every;
    int32_t second = (*(const sk_event *const *)b)->every;
    return (first > second) - (first < second);
}

void sk_cues_init(sk_cues *cues, const sk_plan *plan, uint32_t island)
{
    const sk_timetable *timetable = &plan->timetable;
    *cues = (sk_cues){sk_alloc(timetable->event_count, sizeof(void *)), .end = plan->ticks};
    for (size_t i = 0; i < timetable->event_count; i++) {
        const sk_event *event = &timetable->events[i];
        if (sk_event_reaches(event, island) &&
            (event->deed == SK_DO_INTRODUCE || alters_species(timetable, event))) {
            cues->events[cues->count++] = event;
        }
    }
    qsort(cues->events, cues->count, sizeof(void *), by_period);
}

void sk_cues_free(sk_cues *cues)
{
    free(cues->events);
    *cues = (sk_cues){0};
}

static bool is_repeating(const sk_event *event, int64_t tick)
{
    return event->at <= tick && tick < event->until;
}

/* The ticks on either side of the present one between which nothing breaks a pattern. */
typedef struct {
    int64_t from, to;
} calm;

static calm calm_around(const sk_cues *cues, int64_t tick, size_t in_pattern)
{
    calm span = {0, cues->end};
    for (size_t i = 0; i < cues->count; i++) {
        const sk_event *event = cues->events[i];
        bool belongs = i < in_pattern && is_repeating(event, tick);
        span.from = sk_max(span.from, belongs ? event->at : sk_event_last(event, tick));
        span.to = sk_min(span.to, belongs ? event->until : sk_event_next(event, tick));
    }
    return span;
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
static int64_t skip_repeats(const sk_cues *cues, int64_t tick)
{
    int64_t furthest = tick;
    int64_t period = 1;
    for (size_t i = 0; i < cues->count && period < cues->end; i++) {
        if (is_repeating(cues->events[i], tick)) {
            period = common_period(period, cues->events[i]->every);
            calm span = calm_around(cues, tick, i + 1);
            if (tick - span.from >= 2 * period) {
                furthest = sk_max(furthest, span.to - 2 * period - 1);
            }
        }
    }
    return furthest;
}

int64_t sk_cues_next(const sk_cues *cues, int64_t tick)
{
    tick = skip_repeats(cues, tick);
    int64_t cue = SK_NO_MORE;
    for (size_t i = 0; i < cues->count; i++) {
        const sk_event *event = cues->events[i];
        int64_t next = sk_event_next(event, tick);
        if (next >= cue) {
            continue;
        }
        if (next <= cues->end || (next - event->at) / event->every < REPEATS_PAST_THE_END) {
            cue = next;
        } else if (event->deed == SK_DO_RAMP) {
            cue = sk_min(cue, event->until);
        }
    }
    return cue;
}
