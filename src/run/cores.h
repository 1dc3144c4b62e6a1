/* Which cores a process may use, and sharing them among the processes of a node. */
#ifndef SK_RUN_CORES_H
#define SK_RUN_CORES_H

#include <sched.h>

/* The CPUs that this process may run on. */
cpu_set_t sk_own_cpus(void);

/* Those that mpirun itself may run on, if it started this process; otherwise none. */
cpu_set_t sk_launcher_cpus(void);

/* One CPU for each core in a set: the core's first, whether or not the set has it. `root` is as for
 * sk_limit_of_node. */
cpu_set_t sk_cores_of(const cpu_set_t *cpus, const char *root);

/* Gives each CPU to one of the processes whose set has it, as evenly as it can. Returns how many
 * process `own` gets, which may be none. */
int sk_deal_cpus(const cpu_set_t *sets, int count, int own);

#endif
