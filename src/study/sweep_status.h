/* How far each task of a sweep folder has got. It reads the folder, and changes nothing. */
#ifndef SK_STUDY_SWEEP_STATUS_H
#define SK_STUDY_SWEEP_STATUS_H

#include <stdbool.h>
#include <stdint.h>

#include "skerry/error.h"
#include "skerry/listener.h"

typedef enum {
    SK_TASK_FINISHED, /* with all of its records */
    SK_TASK_RUNNING,
    SK_TASK_STOPPED,
    SK_TASK_INTERRUPTED, /* or damaged since */
    SK_TASK_NOT_STARTED,
    SK_TASK_STATES
} sk_task_state;

/* Whether a sweep, and no run, has this folder for its output. */
bool sk_is_sweep_folder(const char *root);

/* Release *states with free(). The listener is warned of each task that is damaged. */
sk_status sk_sweep_status(const char *root, const sk_listener *listener, sk_task_state **states,
                          uint32_t *count, sk_error *error);

#endif
