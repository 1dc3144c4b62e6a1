/* Why and when a run should stop early. */
#ifndef SK_RUN_STOP_H
#define SK_RUN_STOP_H

#include <stdbool.h>

typedef enum { SK_GO_ON, SK_STOP_DEADLINE, SK_STOP_FILE, SK_STOP_REQUEST } sk_stop_reason;

/* Whether sk_request_stop has been called on this rank, and forgetting that it has. */
bool sk_stop_requested(void);
void sk_stop_clear(void);

/* The time on sk_clock by which work must have ended: `max_wall` seconds from now (unless that is
 * 0) or the end of the Slurm job, whichever is first. 0 if there is neither. */
double sk_stop_deadline(double max_wall);

const char *sk_stop_describe(sk_stop_reason reason);

#endif
