/* What started this process. A launcher's variables reach every descendant of a task, so a rank
 * number alone does not show that another process is doing the same thing. */
#ifndef SK_CLI_LAUNCHER_H
#define SK_CLI_LAUNCHER_H

#include <stdbool.h>

/* Whether mpirun is known to have given rank 0, another process, this very command line.
 * `program` is argv[0]. */
bool sk_launcher_repeats_rank_0(const char *program);

/* Whether this is one of the later tasks of srun or MPICH's mpiexec, and not a child of one. It may
 * have other arguments than the first task, since a shell can exec a command. */
bool sk_launcher_is_later_task(void);

#endif
