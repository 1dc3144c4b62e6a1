/* Where the time of a run goes. */
#ifndef SK_SIM_TIMING_H
#define SK_SIM_TIMING_H

#include "base/clock.h"

typedef enum {
    SK_PHASE_SETUP,
    SK_PHASE_ISLANDS,
    SK_PHASE_MIGRATION,
    SK_PHASE_WAITING,
    SK_PHASE_STATISTICS,
    SK_PHASE_RECORDS, /* snapshots and lineage */
    SK_PHASE_CHECKPOINTS,
    SK_PHASES
} sk_phase;

typedef struct {
    double seconds[SK_PHASES];
    double mark;
    double last_checkpoint; /* how long it took; 0 before the first */
} sk_timing;

static inline void sk_timing_start(sk_timing *timing)
{
    *timing = (sk_timing){.mark = sk_clock()};
}

/* Books the time since the previous call to a phase. Does nothing for NULL. */
static inline void sk_timing_book(sk_timing *timing, sk_phase phase)
{
    if (timing) {
        double now = sk_clock();
        timing->seconds[phase] += now - timing->mark;
        timing->mark = now;
    }
}

#endif
