/* What a run says as it starts. */
#include <stdlib.h>

#include "run/run.h"
#include "run/threads.h"

/* Costs are guesses, so only a large gain is worth a word. */
static const double WORTH_ADVISING = 1.5;

/* How long a tick takes as the islands are placed, against the best on the same cores. */
static double slowness(const sk_workload *work, const sk_share *share, int cores)
{
    int *owners = sk_alloc(work->count, sizeof *owners);
    double best = sk_heaviest_load(work, &(sk_ranks){1, &cores}, owners);
    free(owners);
    return sk_heaviest_load(work, &share->ranks, share->owners) / best;
}

static void advise(sk_running *run)
{
    const sk_share *share = &run->share;
    int cores = 0;
    for (int rank = 0; rank < share->ranks.count; rank++) {
        cores += share->ranks.threads[rank];
    }
    sk_workload work = sk_workload_of(&run->config.plan, NULL, NULL);
    int usable = sk_workload_layout(&work).cores;
    if (usable > cores && cores == run->team->size && sk_threads_are_bound(cores)) {
        sk_journal_say(&run->journal, SK_NOTE,
                       "mpirun has bound each rank to one core; with --bind-to none, threads would "
                       "use the idle ones");
    } else if (cores > run->team->size && cores > WORTH_ADVISING * usable) {
        sk_journal_say(&run->journal, SK_NOTE,
                       "the islands can keep about %d of the %d threads busy%s", usable, cores,
                       work.lacks_tiles ? "; " SK_TILES_ADVICE : "");
    } else if (!share->measured && slowness(&work, share, cores) > WORTH_ADVISING) {
        sk_journal_say(&run->journal, SK_NOTE,
                       "the largest island holds up the rest; fewer ranks with more threads each "
                       "would be faster");
    }
    sk_workload_free(&work);
}

void sk_running_announce(sk_running *run)
{
    const sk_model *model = &run->config.plan.model;
    sk_journal_release(&run->journal);
    sk_journal_say(&run->journal, SK_NOTE, "%s: %u island%s on %s (%s), ticks %lld to %d",
                   run->folder.root, model->island_count, model->island_count == 1 ? "" : "s",
                   sk_ranks_describe(&run->share.ranks).text, sk_simd_name(model->simd),
                   (long long)run->tick, run->config.plan.ticks);
    const char *job = getenv("SLURM_JOB_ID");
    if (job) { /* by this line of the log, a requeued run.sbatch knows the run for its own */
        sk_journal_say(&run->journal, SK_NOTE, "in Slurm job %s", job);
    }
    if ((uint32_t)run->team->size > model->island_count) {
        sk_journal_say(&run->journal, SK_WARNING,
                       "there are more ranks than islands, so some are idle");
    }
    if (sk_team_leads(run->team)) {
        advise(run);
    }
}
