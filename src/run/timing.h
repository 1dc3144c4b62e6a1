/* Where a run's time goes. */
#ifndef SK_RUN_TIMING_H
#define SK_RUN_TIMING_H

#include "parallel/team.h"
#include "run/journal.h"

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

void sk_timing_start(sk_timing *timing);

/* Books the time since the previous call to a phase. */
void sk_timing_book(sk_timing *timing, sk_phase phase);

/* Collective. Says the table of time per phase, across ranks. */
void sk_timing_report(const sk_timing *timing, const sk_team *team, sk_journal *journal);

#endif
