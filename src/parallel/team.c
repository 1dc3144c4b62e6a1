#include "parallel/team.h"

#include <stdlib.h>
#include <unistd.h>

static bool we_started_mpi;

static void abort_job(void)
{
    int size = 1;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size > 1) {
        MPI_Abort(MPI_COMM_WORLD, SK_FAILED);
    }
}

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

/* With no launcher there is nobody to talk to, so Open MPI need start no daemon and probe no
 * network. A user's own settings win. */
static void prepare_lone_start(void)
{
    static const char *const launched[] = {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"};
    for (size_t i = 0; i < SK_COUNT(launched); i++) {
        if (getenv(launched[i])) {
            return;
        }
    }
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    setenv("OMPI_MCA_pml", "ob1", 0);
    setenv("OMPI_MCA_btl", "self", 0);
    /* Lone processes would otherwise share one scratch folder, and remove it under each other. */
    const char *temporary = getenv("TMPDIR");
    char *scratch =
        sk_format("%s/ompi.skerry.%ld.%ld", temporary && *temporary ? temporary : "/tmp",
                  (long)getuid(), (long)getpid());
    setenv("OMPI_MCA_orte_top_session_dir", scratch, 0);
    free(scratch);
}

/* Plain srun with no PMI either aborts inside MPI_Init, or starts each task as a world of one. */
static sk_status refuse_split_launch(bool alone, sk_error *error)
{
    long tasks = number_in("SLURM_STEP_NUM_TASKS");
    if (alone && tasks > 1 && !getenv("OMPI_COMM_WORLD_SIZE")) {
        return sk_fail(
            error, SK_BAD_INPUT,
            "srun started %ld tasks that cannot see each other; use `srun --mpi=pmix` or "
            "mpirun",
            tasks);
    }
    return SK_OK;
}

sk_status sk_mpi_start(sk_error *error)
{
    int started = 0;
    MPI_Initialized(&started);
    if (!started) {
        if (refuse_split_launch(!getenv("PMIX_RANK") && !getenv("PMI_RANK"), error) != SK_OK) {
            return error->status;
        }
        prepare_lone_start();
        MPI_Init(NULL, NULL);
        we_started_mpi = true;
    }
    sk_fatal_set_handler(abort_job);
    int size = 1;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return refuse_split_launch(size == 1, error);
}

void sk_mpi_stop(void)
{
    sk_fatal_set_handler(NULL);
    if (we_started_mpi) {
        we_started_mpi = false;
        MPI_Finalize();
    }
}

static sk_team adopt(MPI_Comm comm)
{
    sk_team team = {comm, -1, 0};
    if (comm != MPI_COMM_NULL) {
        MPI_Comm_rank(comm, &team.rank);
        MPI_Comm_size(comm, &team.size);
    }
    return team;
}

sk_team sk_team_of(MPI_Comm comm)
{
    MPI_Comm own = MPI_COMM_NULL;
    MPI_Comm_dup(comm, &own);
    return adopt(own);
}

sk_team sk_team_split(const sk_team *team, int group)
{
    MPI_Comm own = MPI_COMM_NULL;
    MPI_Comm_split(team->comm, group < 0 ? MPI_UNDEFINED : group, team->rank, &own);
    return adopt(own);
}

void sk_team_free(sk_team *team)
{
    if (team->size > 0) {
        MPI_Comm_free(&team->comm);
    }
    team->size = 0;
}

sk_status sk_team_agree(const sk_team *team, sk_status status, sk_error *error)
{
    int first = status == SK_OK ? team->size : team->rank;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, team->comm);
    if (first == team->size) {
        return status;
    }
    MPI_Bcast(error, sizeof *error, MPI_BYTE, first, team->comm);
    return error->status;
}

void sk_team_share(const sk_team *team, void *data, size_t size)
{
    enum { PIECE = 1 << 30 }; /* MPI counts are ints */
    for (size_t done = 0; done < size; done += PIECE) {
        int piece = size - done < PIECE ? (int)(size - done) : PIECE;
        MPI_Bcast((char *)data + done, piece, MPI_BYTE, 0, team->comm);
    }
}

void sk_team_share_buffer(const sk_team *team, sk_buffer *buffer)
{
    size_t size = buffer->size;
    sk_team_share(team, &size, sizeof size);
    if (!sk_team_leads(team)) {
        buffer->size = 0;
        sk_buffer_extend(buffer, size);
    }
    sk_team_share(team, buffer->data, size);
}
