/* The run's sense of time: when the ranks next sync, what this one requests for then, and progress.
 * Nothing that it decides can change a result. */
#ifndef SK_RUN_SYNC_SCHEDULE_H
#define SK_RUN_SYNC_SCHEDULE_H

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
} sk_sync_schedule;

typedef struct {
    bool commit, checkpoint;
    sk_stop_reason stop;
} sk_orders;

/* It must not move. */
void sk_sync_schedule_init(sk_sync_schedule *schedule, sk_running *run);

/* Collective, at schedule->next_sync: returns what was agreed at the sync before. */
sk_orders sk_sync_schedule_agree(sk_sync_schedule *schedule);

/* Collective, once those orders are carried out: posts this rank's requests for the next sync. */
void sk_sync_schedule_propose(sk_sync_schedule *schedule);

/* Collective, when the run ends or stops: tells the listener how it ended. Returns the
 * creature-steps of all ranks. */
double sk_sync_schedule_finish(sk_sync_schedule *schedule);

#endif
