/* Checking a sweep's tasks, and finding how far each has got. All for one rank on its own. */
#ifndef SK_STUDY_SWEEP_CHECK_H
#define SK_STUDY_SWEEP_CHECK_H

#include "run/source.h"
#include "study/design.h"

typedef struct {
    const sk_design *design;
    sk_design burn_ins; /* {0} unless `from` is a sweep */
    sk_source parent;   /* the burn-in that was last needed */
    char *parent_run;
} sk_sweep_check;

/* It must not move. Free is safe after a failure. */
sk_status sk_sweep_check_init(sk_sweep_check *check, const sk_design *design, sk_error *error);
void sk_sweep_check_free(sk_sweep_check *check);

/* Checks each condition's config, apart from any burn-in, and hashes them all. */
sk_status sk_sweep_check_conditions(const sk_design *design, uint64_t *fingerprint,
                                    sk_error *error);

/* A task as it stands. */
typedef struct {
    bool started, finished;
    bool lost_config; /* it has statistics, but nothing says what they are of */
    bool doubted;     /* it has its last checkpoint, but failed the audit */
    int32_t ticks;    /* to end at */
    uint64_t hash;    /* of its config and the files that it names */
    double memory;    /* bytes */
    double disk;      /* bytes that it will leave, if it has not started */
} sk_standing;

/* Fails if the task's config is bad, or if `folder` holds a run of some other config. Only a later
 * end and the checkpoint settings may differ. A task has finished if it has its last checkpoint
 * and, where this `audits`, which means reading them, all of its records. */
sk_status sk_sweep_check_task(sk_sweep_check *check, const sk_task *task, const char *folder,
                              bool audits, sk_standing *standing, sk_error *error);

/* Says each note of the conditions' configs, once. A setting that has no effect spoils a whole
 * study, so it must not show only in the tasks' logs. */
void sk_sweep_check_say_notes(sk_sweep_check *check, sk_journal *journal);

/* Fails if `run` is a folder, and `source` is short of the tick that it ends at. */
sk_status sk_sweep_check_finished(const sk_source *source, const char *run, sk_error *error);

/* The run that a task branches from, as new text; NULL if it starts from founders. */
char *sk_sweep_check_burn_in(const sk_sweep_check *check, const sk_task *task);

/* Puts the task's number and folder before the message. */
sk_status sk_task_blame(const sk_task *task, sk_error *error);

#endif
