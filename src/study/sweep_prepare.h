/* A sweep in progress, and getting it ready: reading it, checking that every task is sound and that
 * they fit, and opening its folder. */
#ifndef SK_STUDY_SWEEP_PREPARE_H
#define SK_STUDY_SWEEP_PREPARE_H

#include "study/sweep_check.h"
#include "study/sweep_folder.h"

/* In order of precedence, for when ranks pool what they know. */
enum { SK_TASK_UNFINISHED, SK_TASK_TAKEN, SK_TASK_FAILED, SK_TASK_FINISHED };

typedef struct {
    const sk_sweep_options *options;
    sk_team world, crew;
    int crew_count;
    sk_design design;
    sk_sweep_check check;
    sk_sweep_folder folder;
    char *task_stop; /* STOP-K, which stops only the process that was given task K */
    sk_buffer resolved;
    uint32_t first, end; /* the tasks that were asked for */
    uint8_t *states;     /* for each task */
    bool *doubted;       /* for each task: it had finished, but its records were not whole */
    uint64_t *hashes;    /* for each task: of its config when the sweep began */
    struct {
        double memory, disk;
    } needs;         /* bytes, summed over the unfinished tasks that were asked for */
    double deadline; /* on sk_clock; 0 for none */
    sk_journal journal;
    const sk_task *task; /* in hand */
    bool has_worked, stopped;
    sk_error failure; /* this crew's first */
} sk_sweeping;

/* Collective. It needs the options, the world, the journal and the folder, and fills in the tasks.
 */
sk_status sk_sweep_prepare(sk_sweeping *self, sk_error *error);

bool sk_sweep_asks_for(const sk_sweeping *self, uint32_t number);

/* How many of the tasks that were asked for are in this state. */
uint32_t sk_sweep_count_in(const sk_sweeping *self, int state);

/* Checks a task, and records its state on this rank. */
sk_status sk_sweep_review_task(sk_sweeping *self, uint32_t number, sk_error *error);

/* Collective. Gives every rank the states that any has recorded. */
void sk_sweep_pool_states(sk_sweeping *self);

#endif
