/* Finds the changes that events make and nothing ever feels.
 *
 * Changes to migration and routes are felt at departures. The rest are felt once a tick's events
 * are over, unless the island's habitat hides them, and a species' also by an introduction. */
#ifndef SK_CONFIG_UNFELT_H
#define SK_CONFIG_UNFELT_H

#include "archipelago/plan.h"

/* What became of one change of a `set` or a `ramp`, of one route, or of a cycle. */
typedef struct {
    bool felt;
    int64_t made_at, replaced_at; /* the first time that it was replaced */
    const sk_event *replaced_by;  /* NULL if it never was */
} sk_fate;

typedef struct {
    sk_fate *fates;
    size_t *first; /* for each event, and one more: where its fates start */
} sk_fates;

/* For a run whose first live tick is `start`. If that takes too long, all count as felt. */
sk_fates sk_fates_find(const sk_plan *plan, int64_t start);
void sk_fates_free(sk_fates *fates);

/* Whether the event's change number `i` is one that only a departure feels. */
bool sk_felt_at_departures(const sk_timetable *timetable, const sk_event *event, size_t i);

#endif
