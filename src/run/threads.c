#include "run/threads.h"

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/maths.h"
#include "formats/text.h"
#include "run/cores.h"
#include "run/machine.h"

/* A rank's share of its node. */
typedef struct {
    int cpus, cores; /* a core may have several CPUs, which are slower together */
    int ranks;       /* that share the node */
} allowance;

typedef struct {
    int count;          /* 0 if nothing names one */
    const char *source; /* for messages */
    bool is_default;    /* it was meant for any program, and so yields to the allowance */
} request;

/* The number that a variable starts with, as in "4,2" or "8(x3)"; 0 if there is none. */
static int leading_number(const char *variable)
{
    const char *text = getenv(variable);
    return text ? (int)sk_clamp((double)strtol(text, NULL, 10), 0, INT32_MAX) : 0;
}

static bool forked;

/* They start again when they are next needed. LLVM's library looks after its own. */
static void end_threads(void)
{
#if SK_THREADS_SURVIVE_FORKS && !defined(KMP_VERSION_MAJOR)
    omp_pause_resource_all(omp_pause_soft);
#endif
}

static void note_fork(void)
{
    forked = true;
}

static void watch_for_forks(void)
{
    pthread_atfork(end_threads, NULL, note_fork);
}

bool sk_threads_forked(void)
{
    return forked;
}

bool sk_threads_are_named(void)
{
    const char *text = getenv("SKERRY_THREADS");
    return text && *text;
}

static sk_status read_request(int32_t asked, request *found, sk_error *error)
{
    const char *text = getenv("SKERRY_THREADS");
    double number = asked;
    bool named = asked == 0 && sk_threads_are_named();
    if (named && (!sk_text_to_number(text, &number) || number != floor(number) || number < 1 ||
                  number > SK_MOST_THREADS)) {
        return sk_fail(error, SK_BAD_INPUT,
                       "SKERRY_THREADS: expected a whole number from 1 to %d, not \"%s\"",
                       SK_MOST_THREADS, text);
    }
    if (asked < 0 || asked > SK_MOST_THREADS) {
        return sk_fail(error, SK_BAD_INPUT, "threads: expected a whole number from 1 to %d, not %d",
                       SK_MOST_THREADS, asked);
    }
    int slurm = leading_number("SLURM_CPUS_PER_TASK");
    int openmp = leading_number("OMP_NUM_THREADS");
    if (number > 0) {
        *found = (request){(int)number, named ? "SKERRY_THREADS" : "--threads"};
    } else if (openmp > 0 && (slurm == 0 || openmp < slurm)) {
        *found = (request){openmp, "OMP_NUM_THREADS", true};
    } else {
        *found = (request){slurm, "--cpus-per-task", true};
    }
    return SK_OK;
}

static int deal(const sk_team *node, cpu_set_t own)
{
    cpu_set_t *sets = sk_alloc((size_t)node->size, sizeof *sets);
    sets[node->rank] = own;
    SK_TEAM_REDUCE(node, (uint8_t *)sets, (size_t)node->size * sizeof *sets, SK_BITWISE_OR);
    int count = sk_deal_cpus(sets, node->size, node->rank);
    free(sets);
    return count;
}

/* A launcher's tasks may each work alone, as Python's do, and then only it knows of the others. */
static int launched_here(void)
{
    int tasks = leading_number("OMPI_COMM_WORLD_LOCAL_SIZE");
    tasks = tasks ? tasks : leading_number("MPI_LOCALNRANKS");
    return tasks ? tasks : leading_number("SLURM_STEP_TASKS_PER_NODE");
}

/* Neither a control group's quota nor a job's CPUs need show in a process's affinity. */
static int cpus_of_job(void)
{
    double cpus = fmin((double)sysconf(_SC_NPROCESSORS_ONLN), sk_cpu_quota(""));
    int slurm = leading_number("SLURM_CPUS_ON_NODE");
    return (int)(slurm > 0 ? fmin(cpus, slurm) : cpus);
}

/* Each further thread reserves a stack and a heap of its own, and OpenMP ends the process if it
 * cannot start one. So under `ulimit -v` they get a quarter of what is left. */
static int threads_that_fit(void)
{
    static const double BYTES_A_THREAD = 80e6;
    sk_limit limit = sk_limit_of_process();
    return (int)sk_clamp(1 + (limit.bytes - limit.used) / 4 / BYTES_A_THREAD, 1, SK_MOST_THREADS);
}

static allowance allowance_in(const sk_team *team)
{
    sk_team node = sk_team_split(team, SK_SAME_NODE);
    int ranks = team->size > 1 ? node.size : (int)sk_max(1, launched_here());
    int all = cpus_of_job();
    int most = all / ranks + (team->size > 1 && node.rank < all % ranks);
    cpu_set_t own = sk_own_cpus();
    int cpus = (int)sk_clamp(deal(&node, own), 1, fmax(1, most));
    int cores = (int)sk_clamp(deal(&node, sk_cores_of(&own, "")), 1, cpus);
    sk_team_free(&node);
    return (allowance){cpus, cores, ranks};
}

int sk_free_cores(void)
{
    return allowance_in(&SK_TEAM_OF_ONE).cores;
}

bool sk_threads_are_bound(int ranks)
{
    cpu_set_t own = sk_own_cpus(), theirs = sk_launcher_cpus();
    own = sk_cores_of(&own, "");
    theirs = sk_cores_of(&theirs, "");
    return CPU_COUNT(&own) == 1 && CPU_COUNT(&theirs) >= 2 * ranks;
}

static void name_the_cure(request wanted, allowance allowed, sk_error *warning)
{
    if (sk_threads_are_bound(allowed.ranks)) {
        sk_error_append(warning, "mpirun has bound it to one core, so give mpirun --bind-to none");
    } else if (getenv("SLURM_JOB_ID")) {
        sk_error_append(warning, "give --cpus-per-task=%d to sbatch and also to srun, or ",
                        wanted.count);
        sk_error_append(warning, "use --threads %d", allowed.cpus);
    } else {
        sk_error_append(warning, "use --threads %d%s", allowed.cpus,
                        allowed.ranks > 1 ? ", or fewer ranks on a node" : "");
    }
}

/* Gives a warning the form of an error, so that the ranks can agree on the first. */
static sk_status doubt(request wanted, allowance allowed, sk_error *warning)
{
    int slurm = leading_number("SLURM_CPUS_PER_TASK");
    if (wanted.count > allowed.cpus) {
        sk_error_set(warning, SK_FAILED, "%s asks for %d threads, but %s has %d CPU%s%s, so ",
                     wanted.source, wanted.count, allowed.ranks > 1 ? "a rank" : "this process",
                     allowed.cpus, allowed.cpus == 1 ? "" : "s",
                     allowed.ranks > 1 ? " to itself" : "");
        sk_error_append(warning, wanted.is_default ? "it runs no more; " : "it will be slow; ");
        name_the_cure(wanted, allowed, warning);
        return SK_FAILED;
    }
    if (wanted.is_default && wanted.count < sk_min(slurm, allowed.cores)) {
        return sk_fail(warning, SK_FAILED,
                       "OMP_NUM_THREADS is %d, though --cpus-per-task is %d; unset it, or use "
                       "--threads %d",
                       wanted.count, slurm, (int)sk_min(slurm, allowed.cores));
    }
    return SK_OK;
}

sk_status sk_threads_choose(sk_team *team, sk_thread_options options, const sk_listener *listener,
                            sk_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);
    request wanted = {0};
    if (sk_team_agree(team, read_request(options.asked, &wanted, error), error) != SK_OK) {
        return error->status;
    }
    allowance allowed = allowance_in(team);
    int64_t count = wanted.is_default ? sk_min(wanted.count, allowed.cpus) : wanted.count;
    count = count > 0 ? count : options.modest || forked ? 1 : allowed.cores;
    count = wanted.is_default ? sk_min(count, threads_that_fit()) : count;
    team->threads =
        forked && !SK_THREADS_SURVIVE_FORKS ? 1 : (int)sk_min(count, omp_get_thread_limit());
    sk_error warning;
    if (sk_team_agree(team, doubt(wanted, allowed, &warning), &warning) != SK_OK &&
        sk_team_leads(team) && listener && listener->message) {
        listener->message(listener->context, SK_WARNING, warning.message);
    }
    return SK_OK;
}
