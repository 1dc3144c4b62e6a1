/* Starting the ranks of this process's job. launch_mpi.c supplies it, with sk_start, sk_finish and
 * sk_rank, and launch_serial.c stands in where there is no MPI. */
#ifndef SK_CLI_PROCESS_LAUNCH_H
#define SK_CLI_PROCESS_LAUNCH_H

#include "parallel/team.h"

/* Collective. A team of all the job's ranks. */
sk_team sk_launch_world(void);

/* environment.c: what the launcher, if any, said of this process: its rank, and how many it
 * started. */
int sk_launcher_rank(void);
long sk_launcher_tasks(void);

#endif
