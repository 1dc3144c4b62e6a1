#include "run/sync_schedule.h"

#include <math.h>

#include "base/clock.h"
#include "base/maths.h"
#include "formats/file.h"
#include "run/records.h"
#include "store/lineage.h"

/* A stop takes two syncs, and a launcher may allow as little as a second between TERM and KILL. */
static const double SYNC_SECONDS = 0.1;
/* So that cheap ticks, as on empty islands, cannot leave dear ones long without a sync. */
static const double MOST_TICKS_A_SYNC = 128;
/* On a slow disk commits come less often, so that they keep to this share of the time. */
static const double COMMIT_SECONDS = 2, MOST_COMMIT_SECONDS = 30, COMMIT_SHARE = 0.01;
static const double ROW_BYTES_HELD = 8e6;

/* A rank with more islands than its cache holds fetches each anew in every stretch, so its
 * stretches must be long. They are kept to about the time that a checkpoint takes, which any stop
 * needs as well. Likewise it may hold rows in proportion to its islands. */
static const double STATE_BYTES_A_SECOND = 200e6;
static const double CACHE_BYTES = 16e6;
static const double ROW_SHARE_OF_STATE = 1.0 / 16;

/* Until a checkpoint has been timed, assume a busy shared disk. */
static const double SLOW_DISK_BYTES_A_SECOND = 50e6;
static const double SECONDS_TO_EXIT = 1;

void sk_sync_schedule_init(sk_sync_schedule *schedule, sk_running *run)
{
    double now = sk_clock();
    *schedule = (sk_sync_schedule){.run = run, .agreement.team = run->team, .spacing = 1};
    schedule->first_tick = schedule->last_sync = run->tick;
    schedule->started = schedule->synced = schedule->committed = schedule->saved = now;
    schedule->next_sync = run->tick + 1;
}

static void tell(sk_sync_schedule *schedule, const sk_ballot *ballot, int64_t tick)
{
    sk_running *run = schedule->run;
    const sk_listener *listener = &run->journal.listener;
    double seconds = (tick == run->tick ? sk_clock() : schedule->synced) - schedule->started;
    sk_progress progress = {
        .tick = tick,
        .first_tick = schedule->first_tick,
        .last_tick = run->config.plan.ticks,
        .population = (int64_t)ballot->news[SK_NEWS_POPULATION],
        .steps_per_second = ballot->news[SK_NEWS_STEPS] / fmax(seconds, 1e-9),
        .seconds_left = seconds * (double)(run->config.plan.ticks - tick) /
                        (double)sk_max(1, tick - schedule->first_tick),
    };
    if (ballot->news[SK_NEWS_POPULATION] + ballot->news[SK_NEWS_AT_SEA] == 0 &&
        !schedule->told_of_extinction && !run->config.plan.model.has_mainland) {
        schedule->told_of_extinction = true;
        sk_journal_say(&run->journal, SK_WARNING,
                       "no creature is alive at tick %lld; the run goes on to its last tick",
                       (long long)tick);
    }
    if (listener->progress) {
        listener->progress(listener->context, &progress);
    }
}

sk_orders sk_sync_schedule_agree(sk_sync_schedule *schedule)
{
    schedule->lineage_added = sk_lineage_held(&schedule->run->share) - schedule->lineage_bytes;
    bool was_open = schedule->agreement.open;
    sk_ballot ballot = sk_agreement_close(&schedule->agreement);
    if (was_open) {
        /* Growing slowly, since a population that is booming will soon cost more a tick. */
        double wanted = 1 / fmax(ballot.requests[SK_REQUEST_SYNC_RATE], 1e-9);
        schedule->spacing =
            (int64_t)sk_clamp(wanted, 1, fmin(MOST_TICKS_A_SYNC, 2 * (double)schedule->spacing));
        tell(schedule, &ballot, schedule->last_sync);
    }
    return (sk_orders){ballot.requests[SK_REQUEST_COMMIT] > 0,
                       ballot.requests[SK_REQUEST_CHECKPOINT] > 0,
                       (sk_stop_reason)ballot.requests[SK_REQUEST_STOP]};
}

typedef struct {
    double population, at_sea, state_bytes, row_bytes, bytes_a_row, lineage_bytes;
} holdings;

static holdings take_stock(const sk_share *share)
{
    holdings held = {.lineage_bytes = sk_lineage_held(share)};
    for (uint32_t d = 0; d < share->sim.count; d++) {
        const sk_deme *deme = &share->sim.demes[d];
        held.row_bytes += (double)deme->rows.size;
        held.bytes_a_row +=
            (double)(sk_plan_row_width(share->sim.plan, deme->island.index) * sizeof(double));
        held.state_bytes += sk_deme_bytes(deme);
        for (uint32_t s = 0; s < share->sim.plan->model.species_count; s++) {
            const sk_population *population = &deme->island.populations[s];
            held.population += population->living.count;
            held.at_sea += (double)population->at_sea;
        }
    }
    return held;
}

static double seconds_a_sync(const sk_sync_schedule *schedule, const holdings *held)
{
    uint32_t islands = schedule->run->share.sim.count;
    bool takes_turns = islands > 1 && held->state_bytes < islands * CACHE_BYTES;
    return fmax(SYNC_SECONDS, takes_turns ? held->state_bytes / STATE_BYTES_A_SECOND : 0);
}

static double row_bytes_allowed(const holdings *held)
{
    return fmax(ROW_BYTES_HELD, ROW_SHARE_OF_STATE * held->state_bytes);
}

/* Waiting one more sync to ask for a stop puts the stop two syncs from now. */
static sk_stop_reason reason_to_stop(const sk_sync_schedule *schedule, const holdings *held,
                                     double sync_seconds)
{
    const sk_running *run = schedule->run;
    if (sk_stop_requested()) {
        return SK_STOP_REQUEST;
    }
    if (!sk_team_leads(run->team)) {
        return SK_GO_ON;
    }
    if (sk_file_exists(run->folder.stop)) {
        return SK_STOP_FILE;
    }
    if (sk_stop_requested_by_job()) {
        return SK_STOP_REQUEST;
    }
    double checkpoint = run->timing.last_checkpoint > 0
                            ? run->timing.last_checkpoint
                            : held->state_bytes * run->team->size / SLOW_DISK_BYTES_A_SECOND;
    /* The spacing may double at each of the next two syncs. */
    double longest = fmin(seconds_a_sync(schedule, held), 4 * sync_seconds);
    double margin =
        2 * checkpoint + 3 * fmax(fmax(sync_seconds, longest), SYNC_SECONDS) + SECONDS_TO_EXIT;
    return run->deadline > 0 && sk_clock() + margin >= run->deadline ? SK_STOP_DEADLINE : SK_GO_ON;
}

static sk_ballot news_of(const sk_sync_schedule *schedule, const holdings *held)
{
    return (sk_ballot){.news = {[SK_NEWS_POPULATION] = held->population,
                                [SK_NEWS_AT_SEA] = held->at_sea,
                                [SK_NEWS_STEPS] = schedule->steps}};
}

/* Syncs a tick: enough to answer a stop soon, and to keep what waits for the disk within bounds. */
static double sync_rate(const sk_sync_schedule *schedule, const holdings *held, double now)
{
    const sk_running *run = schedule->run;
    double ticks = (double)(run->tick - schedule->last_sync);
    double rate = (now - schedule->synced) / ticks / seconds_a_sync(schedule, held);
    if (run->config.output.every > 0) {
        rate = fmax(rate, held->bytes_a_row / run->config.output.every / row_bytes_allowed(held));
    }
    return fmax(rate, schedule->lineage_added / ticks / (SK_LINEAGE_BYTES_HELD / 4));
}

/* Rank 0 always writes, so it knows what a commit costs. */
static bool commit_is_due(const sk_sync_schedule *schedule, double now)
{
    double period =
        sk_clamp(schedule->last_commit / COMMIT_SHARE, COMMIT_SECONDS, MOST_COMMIT_SECONDS);
    return sk_team_leads(schedule->run->team) && now - schedule->committed >= period;
}

void sk_sync_schedule_propose(sk_sync_schedule *schedule)
{
    const sk_running *run = schedule->run;
    const sk_config *config = &run->config;
    double now = sk_clock();
    const double *seconds = run->timing.seconds;
    double busy = seconds[SK_PHASE_ISLANDS] + seconds[SK_PHASE_MIGRATION] +
                  seconds[SK_PHASE_WAITING] + seconds[SK_PHASE_STATISTICS] +
                  seconds[SK_PHASE_RECORDS];
    holdings held = take_stock(&run->share);
    sk_ballot ballot = news_of(schedule, &held);
    double period = config->checkpoint.every_seconds;
    ballot.requests[SK_REQUEST_SYNC_RATE] = sync_rate(schedule, &held, now);
    ballot.requests[SK_REQUEST_COMMIT] = commit_is_due(schedule, now) ||
                                         held.row_bytes >= row_bytes_allowed(&held) ||
                                         held.lineage_bytes >= SK_LINEAGE_BYTES_HELD;
    ballot.requests[SK_REQUEST_CHECKPOINT] = period > 0 && now - schedule->saved >= period;
    ballot.requests[SK_REQUEST_STOP] = reason_to_stop(schedule, &held, busy - schedule->busy);
    sk_agreement_post(&schedule->agreement, &ballot);
    schedule->busy = busy;
    schedule->lineage_bytes = held.lineage_bytes;
    schedule->synced = now;
    schedule->last_sync = run->tick;
    schedule->next_sync = run->tick + schedule->spacing;
}

double sk_sync_schedule_finish(sk_sync_schedule *schedule)
{
    sk_agreement_close(&schedule->agreement);
    holdings held = take_stock(&schedule->run->share);
    sk_ballot ballot = news_of(schedule, &held);
    sk_agreement_post(&schedule->agreement, &ballot);
    ballot = sk_agreement_close(&schedule->agreement);
    tell(schedule, &ballot, schedule->run->tick);
    return ballot.news[SK_NEWS_STEPS];
}
