/* Driving a rank's islands to the end of the run. A stretch of ticks ends wherever ranks may have
 * to deal with each other. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/maths.h"
#include "formats/file.h"
#include "formats/shell.h"
#include "formats/text.h"
#include "parallel/exchange.h"
#include "run/balance.h"
#include "run/records.h"
#include "run/sync_schedule.h"

typedef struct {
    sk_running *run;
    sk_sync_schedule schedule;
    sk_balance balance;
    sk_records records;
    sk_exchange exchange;
} loop;

static bool falls_on(int64_t tick, int64_t period)
{
    return period > 0 && tick % period == 0;
}

static int64_t end_of_stretch(const loop *self)
{
    const sk_config *config = &self->run->config;
    const int64_t periods[] = {config->plan.migration.interval, config->checkpoint.every_ticks,
                               config->checkpoint.archive, config->output.snapshots};
    int64_t end = sk_min(config->plan.ticks, self->schedule.next_sync);
    for (size_t i = 0; i < SK_COUNT(periods); i++) {
        end = periods[i] > 0 ? sk_min(end, sk_next_multiple(self->run->tick, periods[i])) : end;
    }
    return sk_min(end, sk_exchange_next_landing(&self->exchange));
}

/* Ballots and large messages move only inside MPI calls, and other ranks may be waiting for them.
 */
static void nudge(void *context)
{
    loop *self = context;
    sk_agreement_nudge(&self->schedule.agreement);
    sk_exchange_nudge(&self->exchange);
}

static void weigh(void *context, sk_deme *deme, double seconds)
{
    sk_balance_weigh(&((loop *)context)->balance, deme, seconds);
}

static void forward(void *context, const sk_ticket *ticket, const char *parcel, size_t size)
{
    sk_exchange_load(&((loop *)context)->exchange, ticket, parcel, size);
}

static void exchange(void *context, int64_t tick)
{
    loop *self = context;
    sk_running *run = self->run;
    const sk_migration *migration = &run->config.plan.migration;
    /* A lone rank has nothing to do here that takes as long as reading the clock. */
    sk_timing *timing = run->team->size > 1 ? &run->timing : NULL;
    if (falls_on(tick, migration->interval)) {
        sk_exchange_send(&self->exchange, tick);
        sk_timing_book(timing, SK_PHASE_MIGRATION);
    }
    sk_exchange_receive(&self->exchange, tick - migration->travel_time);
    sk_agreement_nudge(&self->schedule.agreement);
    sk_timing_book(timing, SK_PHASE_WAITING);
}

static void run_stretch(loop *self)
{
    sk_running *run = self->run;
    sk_sim *sim = &run->share.sim;
    int64_t end = end_of_stretch(self);
    double steps = sim->steps;
    sk_balance_begin(&self->balance, end);
    sk_sim_step(sim, end,
                &(sk_driver){self, &run->timing, nudge, self->balance.weight > 0 ? weigh : NULL,
                             forward, exchange});
    self->schedule.steps += sim->steps - steps;
    run->tick = end;
}

/* What a step of a commit spent in waiting for other ranks is no part of its cost. */
static void book_commit(loop *self, double start, double waited)
{
    sk_timing *timing = &self->run->timing;
    sk_timing_book(timing, SK_PHASE_STATISTICS);
    self->schedule.last_commit += sk_clock() - start - waited;
    timing->seconds[SK_PHASE_STATISTICS] -= waited;
    timing->seconds[SK_PHASE_WAITING] += waited;
}

static void advance_commit(loop *self)
{
    sk_running_guard(self->run);
    double start = sk_clock();
    book_commit(self, start, sk_stats_advance(&self->run->stats));
}

/* Statistics and lineage go first, so that no checkpoint is ever ahead of them. */
static void store(loop *self, bool checkpoint)
{
    sk_running *run = self->run;
    if (checkpoint) {
        sk_exchange_receive(&self->exchange, run->tick);
        sk_team_wait(run->team);
    }
    sk_timing_book(&run->timing, SK_PHASE_WAITING);
    sk_running_guard(run);
    double start = sk_clock();
    bool closes = sk_rows_close(&run->config.plan, SK_THINNED_ROWS, run->tick);
    for (uint32_t d = 0; closes && d < run->share.sim.count; d++) {
        sk_deme_add_closing_row(&run->share.sim.demes[d]);
    }
    double waited = sk_stats_commit(&run->stats, run->tick);
    waited += checkpoint ? sk_stats_finish(&run->stats) : 0;
    for (uint32_t d = 0; d < run->share.sim.count; d++) {
        run->share.sim.demes[d].rows.size = 0;
    }
    self->schedule.last_commit = 0;
    book_commit(self, start, waited);
    sk_records_commit(&self->records, checkpoint);
    self->schedule.committed = sk_clock();
    if (checkpoint) {
        sk_running_save(run);
        sk_timing_book(&run->timing, SK_PHASE_CHECKPOINTS);
        self->schedule.saved = sk_clock();
    }
}

/* Just after a checkpoint nobody is between ranks, so the exchange can start afresh. */
static void rebalance(loop *self)
{
    sk_running *run = self->run;
    if (sk_balance_review(&self->balance)) {
        sk_exchange_free(&self->exchange);
        sk_exchange_init(&self->exchange, &run->share, run->tick);
    }
    sk_timing_book(&run->timing, SK_PHASE_CHECKPOINTS);
}

/* Returns at the last tick, or at a stop, with the checkpoint there still to be written. */
static sk_stop_reason run_stretches(loop *self)
{
    sk_running *run = self->run;
    const sk_checkpointing *checkpoint = &run->config.checkpoint;
    while (run->tick < run->config.plan.ticks) {
        run_stretch(self);
        sk_records_snapshot(&self->records);
        if (run->tick == run->config.plan.ticks) {
            break;
        }
        bool syncs = run->tick == self->schedule.next_sync;
        sk_orders orders = syncs ? sk_sync_schedule_agree(&self->schedule) : (sk_orders){0};
        sk_timing_book(&run->timing, SK_PHASE_WAITING);
        if (orders.stop != SK_GO_ON) {
            return orders.stop;
        }
        orders.checkpoint |= falls_on(run->tick, checkpoint->every_ticks) ||
                             falls_on(run->tick, checkpoint->archive);
        if (orders.commit || orders.checkpoint) {
            store(self, orders.checkpoint);
        } else if (syncs && run->stats.commit) {
            advance_commit(self);
        }
        if (orders.checkpoint) {
            rebalance(self);
        }
        if (syncs) {
            sk_sync_schedule_propose(&self->schedule);
        }
    }
    return SK_GO_ON;
}

/* A STOP file is used up by the stop that it causes, so that a resume goes on. It is given as the
 * reason even if another came first, since it alone means that nobody should requeue. */
static sk_status leave_stopped(const sk_running *run, sk_stop_reason reason, sk_error *error)
{
    const char *why = sk_stop_describe(sk_file_exists(run->folder.stop) ? SK_STOP_FILE : reason);
    if (sk_team_leads(run->team) &&
        (sk_file_write(run->folder.stopped, why, strlen(why), error) != SK_OK ||
         sk_file_remove(run->folder.stop, error) != SK_OK)) {
        sk_fatal("%s", error->message);
    }
    return sk_fail(error, SK_STOPPED, "stopped %s at tick %lld of %d; to go on: skerry resume %s",
                   why, (long long)run->tick, run->config.plan.ticks,
                   sk_shell_path(run->folder.root).text);
}

sk_status sk_running_advance(sk_running *run, int64_t rows_done, const sk_series_sums *sums,
                             sk_error *error)
{
    sk_quit_forbid();
    sk_running_announce(run);
    loop self = {run};
    sk_running_open_stats(run, rows_done, sums);
    sk_exchange_init(&self.exchange, &run->share, run->tick);
    sk_timing_book(&run->timing, SK_PHASE_SETUP);
    sk_records_init(&self.records, run);
    sk_balance_init(&self.balance, run);
    sk_sync_schedule_init(&self.schedule, run);
    if (!*run->saved.digest && run->config.plan.ticks > 0 && run->config.checkpoint.archive > 0) {
        store(&self, true);
    }
    sk_stop_reason reason = run_stretches(&self);
    double steps = sk_sync_schedule_finish(&self.schedule);
    double seconds = sk_clock() - self.schedule.started;
    store(&self, true);
    sk_exchange_free(&self.exchange);
    sk_stats_close(&run->stats);
    sk_timing_report(&run->timing, &run->share, &run->journal);
    sk_journal_say(&run->journal, SK_NOTE,
                   "%s at tick %lld with %lld creatures, after %.4g million creature-steps in %s; "
                   "digest %s",
                   reason == SK_GO_ON ? "finished" : "stopped", (long long)run->tick,
                   (long long)run->saved.population, steps / 1e6, sk_text_of_seconds(seconds).text,
                   run->saved.digest);
    return reason == SK_GO_ON ? SK_OK : leave_stopped(run, reason, error);
}
