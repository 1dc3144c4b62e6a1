/* The public calls that bring MPI up and put a run on all of its ranks. */
#include <stdlib.h>

#include "build_info.h"
#include "run/run.h"
#include "run/stop.h"

const char *sk_version(void)
{
    return SK_VERSION;
}

sk_status sk_start(sk_error *error)
{
    return sk_mpi_start(error);
}

void sk_finish(void)
{
    sk_mpi_stop();
}

int sk_rank(void)
{
    int started = 0;
    int ended = 0;
    int rank = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (started && !ended) {
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        return rank;
    }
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

sk_status sk_run(const sk_run_options *options, sk_error *error)
{
    sk_team team = sk_team_of(MPI_COMM_WORLD);
    sk_status status = sk_run_on(&team, options, NULL, error);
    sk_team_free(&team);
    sk_stop_clear();
    return status;
}

sk_status sk_resume(const sk_resume_options *options, sk_error *error)
{
    sk_team team = sk_team_of(MPI_COMM_WORLD);
    sk_status status = sk_resume_on(&team, options, error);
    sk_team_free(&team);
    sk_stop_clear();
    return status;
}
