/* How long this process may work. */
#ifndef SK_CLI_PROCESS_TIME_LIMIT_H
#define SK_CLI_PROCESS_TIME_LIMIT_H

/* The seconds from now: `max_wall` (unless that is 0) or until the Slurm job ends, whichever is
 * less. 0 if there is neither. */
double sk_time_allowed(double max_wall);

#endif
