/* The run's sense of time: when the ranks next sync, what this one wishes for then, and progress.
 * Nothing that it decides can change a result. */
#ifndef SK_RUN_PACER_H
#define SK_RUN_PACER_H

#include "parallel/agreement.h"
#include "run/run.h"
#include "run/stop.h"

typedef struct {
    sk_running *run;
    sk_agreement agreement;
    int64_t next_sync, last_sync, spacing;
    int64_t first_tick;
    double started, synced, committed, saved; /* on sk_clock */
    double last_commit;                       /* the seconds that it took */
    double busy;                              /* seconds of work up to the last sync */
    double steps;                             /* this rank's creature-steps */
    double lineage_bytes, lineage_added;      /* held at the last sync, and logged since */
    bool told_of_extinction;
} sk_pacer;

typedef struct {
    bool commit, checkpoint;
    sk_stop_reason stop;
} sk_orders;

/* It must not move. */
void sk_pacer_init(sk_pacer *pacer, sk_running *run);

/* Collective, at pacer->next_sync: returns what was agreed at the sync before. */
sk_orders sk_pacer_agree(sk_pacer *pacer);

/* Collective, once those orders are carried out: posts this rank's wishes for the next sync. */
void sk_pacer_propose(sk_pacer *pacer);

/* Collective, when the run ends or stops: tells the listener how it ended. Returns the
 * creature-steps of all ranks. */
double sk_pacer_finish(sk_pacer *pacer);

#endif
