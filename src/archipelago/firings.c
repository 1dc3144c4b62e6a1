#include "archipelago/firings.h"

#include <string.h>

static sk_firing *last_of(const sk_firings *firings, const sk_event *event)
{
    for (size_t i = firings->count; i-- > 0;) {
        if (firings->list[i].event == event) {
            return &firings->list[i];
        }
    }
    return NULL;
}

bool sk_firings_exhaust(const sk_firings *firings, const sk_event *event)
{
    const sk_firing *last = event->when->times > 0 ? last_of(firings, event) : NULL;
    return last && last->number >= event->when->times;
}

static void append(sk_firings *firings, sk_firing firing)
{
    firings->list =
        sk_reserve(firings->list, &firings->capacity, firings->count + 1, sizeof firing);
    firings->list[firings->count++] = firing;
}

void sk_firings_add(sk_firings *firings, const sk_event *event, int64_t tick, int64_t last_ramp)
{
    if (event->deed >= SK_DO_LABEL && event->when->times == 0) {
        return;
    }
    sk_firing *last = last_of(firings, event);
    sk_firing firing = {tick, event, last ? last->number + 1 : 1};
    if (last && last->tick > last_ramp) {
        firings->count--;
        memmove(last, last + 1, (size_t)(firings->list + firings->count - last) * sizeof *last);
    }
    append(firings, firing);
}

void sk_firings_visit(sk_firings *firings, size_t count, const sk_timetable *timetable,
                      sk_codec *codec)
{
    bool reads = sk_codec_reads(codec);
    sk_firing firing = {0};
    for (size_t i = 0; i < count && !codec->failed; i++) {
        double earliest = (double)firing.tick;
        firing = reads ? firing : firings->list[i];
        uint64_t key = reads ? 0 : firing.event->when->key;
        SK_VISIT(codec, "firing", &firing.tick, earliest, SK_MOST_TICKS);
        SK_VISIT(codec, "number", &firing.number, 1, SK_MOST_TICKS + 1);
        sk_visit_bits(codec, "event", &key, 63);
        const uint64_t *index = reads ? sk_sparse_find(&timetable->by_key, key) : NULL;
        if (index) {
            firing.event = &timetable->events[*index];
            append(firings, firing);
        }
    }
}
