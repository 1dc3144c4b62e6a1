/* What signals do to a command that runs on every rank. Each asks for a stop with a checkpoint.
 * While there is no work to lose, all but USR1 end the process at once. */
#ifndef SK_CLI_SIGNALS_H
#define SK_CLI_SIGNALS_H

#include <stdbool.h>

/* `resumes` says that `skerry resume` is how to go on, once there is a run folder. */
void sk_signals_catch(bool resumes);

/* Call once MPI has started, which settles who speaks. */
void sk_signals_note_rank(void);

#endif
