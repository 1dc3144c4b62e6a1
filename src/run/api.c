/* The public calls that bring MPI up and put a run on all of its ranks. */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "build_info.h"
#include "run/repeat.h"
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

static double time_allowed(double max_wall)
{
    double deadline = sk_rank() == 0 ? sk_stop_deadline(max_wall) : 0;
    return deadline > 0 ? fmax(1e-9, deadline - sk_clock()) : 0;
}

sk_status sk_run(const sk_run_options *options, sk_error *error)
{
    sk_team team = sk_team_of(MPI_COMM_WORLD);
    sk_run_options limited = *options;
    limited.max_wall = time_allowed(options->max_wall);
    sk_status status = options->resume ? sk_run_or_resume_on(&team, &limited, error)
                                       : sk_run_on(&team, &limited, NULL, error);
    sk_team_free(&team);
    sk_stop_clear();
    return status;
}

sk_status sk_resume(const sk_resume_options *options, sk_error *error)
{
    sk_team team = sk_team_of(MPI_COMM_WORLD);
    sk_resume_options limited = *options;
    limited.max_wall = time_allowed(options->max_wall);
    sk_status status = sk_resume_on(&team, &limited, error);
    sk_team_free(&team);
    sk_stop_clear();
    return status;
}
