#include "parallel/team.h"

#include <stdlib.h>
#include <unistd.h>

#ifdef MPICH_VERSION
static const char SRUN[] = "srun --mpi=pmi2";
#else
static const char SRUN[] = "srun --mpi=pmix";
#endif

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

static void init_mpi(void)
{
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    we_started_mpi = true;
}

/* If it saw that this is a step of srun's, Open MPI 4 would abort for want of Slurm's PMI. */
static void start_alone(void)
{
    prepare_lone_start();
    const char *step = getenv("SLURM_STEP_ID");
    char *hidden = step ? sk_copy_text(step) : NULL;
    unsetenv("SLURM_STEP_ID");
    init_mpi();
    if (hidden) {
        setenv("SLURM_STEP_ID", hidden, 1);
    }
    free(hidden);
}

/* A launcher that MPI cannot talk to either aborts MPI_Init, or starts each task as a world of one.
 * mpirun's own count comes first, since it may have used srun to start its daemons. */
static sk_status refuse_split_launch(sk_error *error)
{
    long by_mpirun = number_in("OMPI_COMM_WORLD_SIZE");
    long tasks = by_mpirun ? by_mpirun : number_in("PMI_SIZE");
    tasks = tasks ? tasks : number_in("SLURM_STEP_NUM_TASKS");
    if (tasks > 1) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%ld tasks were started that cannot see each other; use `%s`, or the mpirun "
                       "of the MPI that Skerry was built with",
                       tasks, SRUN);
    }
    return SK_OK;
}

sk_status sk_mpi_start(sk_error *error)
{
    int started = 0;
    MPI_Initialized(&started);
    if (!started) {
        bool alone = !getenv("OMPI_COMM_WORLD_SIZE") && !getenv("PMIX_RANK") && !getenv("PMI_RANK");
        if (alone && refuse_split_launch(error) != SK_OK) {
            return error->status;
        }
        if (alone) {
            start_alone();
        } else {
            init_mpi();
        }
    }
    sk_fatal_set_handler(abort_job);
    int size = 1;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return size == 1 ? refuse_split_launch(error) : SK_OK;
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
