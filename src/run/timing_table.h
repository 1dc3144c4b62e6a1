/* The table of time per phase that ends a run. */
#ifndef SK_RUN_TIMING_TABLE_H
#define SK_RUN_TIMING_TABLE_H

#include "parallel/share.h"
#include "run/journal.h"
#include "sim/timing.h"

/* Collective. */
void sk_timing_report(const sk_timing *timing, const sk_share *share, sk_journal *journal);

#endif
