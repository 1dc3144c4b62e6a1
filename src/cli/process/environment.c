/* What a launcher leaves in the environment of the processes that it starts. */
#include <stdlib.h>

#include "cli/process/launch.h"

int sk_launcher_rank(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                            "SLURM_PROCID"};
    for (size_t i = 0; i < SK_COUNT(variables); i++) {
        const char *text = getenv(variables[i]);
        if (text) {
            return (int)strtol(text, NULL, 10);
        }
    }
    return 0;
}

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

/* mpirun's own count comes first, since it may have used srun to start its daemons. */
long sk_launcher_tasks(void)
{
    long tasks = number_in("OMPI_COMM_WORLD_SIZE");
    tasks = tasks ? tasks : number_in("PMI_SIZE");
    return tasks ? tasks : number_in("SLURM_STEP_NUM_TASKS");
}
