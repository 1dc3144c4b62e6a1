#include "run/balance.h"

#include <math.h>
#include <stdlib.h>

#include "base/maths.h"
#include "parallel/placement.h"
#include "store/lineage.h"

/* The clock of work is a system call, so of short stretches only one in this many ticks is timed.
 */
enum { TICKS_A_WEIGHING = 7 };

/* Less than this may be an error of measurement. */
static const double LEAST_GAIN = 0.04;

static void describe(sk_running *run)
{
    const sk_share *share = &run->share;
    int held[] = {-(int)share->sim.count, (int)share->sim.count};
    SK_TEAM_REDUCE(run->team, held, 2, SK_MAXIMUM);
    sk_journal_say(&run->journal, SK_NOTE, "placed by measured cost: %d to %d islands a rank",
                   -held[0], held[1]);
}

void sk_balance_init(sk_balance *balance, sk_running *run)
{
    *balance = (sk_balance){run, run->tick, run->tick, run->tick};
    if (run->share.measured && run->team->size > 1) {
        describe(run);
    }
}

/* A cost is a moving mean over about the last quarter of the time between checkpoints: long enough
 * to smooth over seasons, and short enough for the next checkpoint to see a change. */
void sk_balance_begin(sk_balance *balance, int64_t end)
{
    int64_t start = balance->run->tick;
    balance->weight = 0;
    if (end - balance->weighed >= TICKS_A_WEIGHING) {
        double fresh = (double)(end - balance->weighed);
        double memory = (double)sk_max(balance->weighed - balance->saved, balance->saving_interval);
        balance->weight = fresh / (fresh + memory / 4);
        balance->ticks = (double)(end - start);
        balance->weighed = end;
    }
}

void sk_balance_weigh(const sk_balance *balance, sk_deme *deme, double seconds)
{
    double cost = seconds / balance->ticks;
    deme->cost = deme->cost > 0 ? deme->cost + balance->weight * (cost - deme->cost) : cost;
}

typedef struct {
    uint32_t moved;
    double gain; /* the share of a tick's time that it would save */
} proposal;

/* The gain is trusted to last as long as the present placement has, and moving to take as long as
 * the checkpoint did. Moves nothing unless it pays. */
static proposal propose(const sk_balance *balance, const double *costs)
{
    const sk_running *run = balance->run;
    uint32_t count = run->config.plan.model.island_count;
    if (!sk_costs_are_sound(costs, count)) {
        return (proposal){0};
    }
    const sk_ranks *ranks = &run->share.ranks;
    sk_workload work = sk_workload_of(&run->config.plan, costs, NULL);
    int *owners = sk_alloc(count, sizeof *owners);
    sk_place_islands(&work, ranks, owners);
    double before = sk_heaviest_load(&work, ranks, run->share.owners);
    double saving = before - sk_heaviest_load(&work, ranks, owners);
    int64_t ticks = sk_min(run->config.plan.ticks - run->tick, run->tick - balance->placed);
    proposal move = {0};
    if (saving > LEAST_GAIN * before && saving * (double)ticks > run->timing.last_checkpoint) {
        move.gain = saving / before;
        for (uint32_t i = 0; i < count; i++) {
            move.moved += owners[i] != run->share.owners[i];
        }
    }
    free(owners);
    sk_workload_free(&work);
    return move;
}

/* The old demes go first, so that memory does not rise. If reading fails, a resume recovers. */
static void reload(sk_running *run)
{
    char *path = sk_folder_checkpoint(&run->folder, run->tick);
    sk_share_free(&run->share);
    sk_checkpoint checkpoint;
    sk_error error;
    if (sk_checkpoint_open(&checkpoint, path, &error) != SK_OK ||
        sk_checkpoint_load(&checkpoint, &run->share, &run->config.plan, run->team, &error) !=
            SK_OK) {
        sk_fatal("%s", error.message);
    }
    sk_checkpoint_close(&checkpoint);
    free(path);
    if (run->config.output.lineage) {
        sk_sim_log_descent(&run->share.sim);
    }
}

bool sk_balance_review(sk_balance *balance)
{
    sk_running *run = balance->run;
    balance->saving_interval = run->tick - balance->saved;
    balance->saved = run->tick;
    if (run->team->size == 1) {
        return false;
    }
    /* Rank 0 decides, and has by then given the checkpoint its name. */
    double *costs = sk_share_costs(&run->share);
    proposal move = sk_team_leads(run->team) ? propose(balance, costs) : (proposal){0};
    free(costs);
    sk_team_share(run->team, &move, sizeof move);
    if (move.moved == 0) {
        return false;
    }
    double start = sk_clock();
    reload(run);
    balance->placed = run->tick;
    sk_journal_say(
        &run->journal, SK_NOTE,
        "moved %u island%s between ranks at tick %lld in %.3f s, to save about %.0f%% of the time",
        move.moved, move.moved == 1 ? "" : "s", (long long)run->tick, sk_clock() - start,
        100 * move.gain);
    return true;
}
