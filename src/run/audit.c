#include "run/audit.h"

#include <stdlib.h>

#include "formats/file.h"
#include "store/lineage.h"

static sk_status check_segment(const sk_folder *folder, sk_span span, sk_error *error)
{
    char *path = sk_folder_segment(folder, span.first, span.last);
    sk_h5 file = sk_h5_open_to_read(path, SK_LINEAGE_FORMAT, error);
    sk_h5_close(&file);
    free(path);
    if (file.unreadable) {
        error->status = SK_BAD_INPUT;
    }
    return file.failed ? error->status : SK_OK;
}

static sk_status check_lineage(const sk_folder *folder, const sk_config *config, int64_t tick,
                               sk_error *error)
{
    size_t count = 0;
    sk_span *spans = sk_folder_list_segments(folder, &count);
    int64_t next = config->parent.digest ? config->parent.tick + 1 : 0;
    sk_status status = SK_OK;
    size_t i = 0;
    for (; i < count && status == SK_OK && spans[i].first == next && spans[i].last <= tick; i++) {
        status = check_segment(folder, spans[i], error);
        next = spans[i].last + 1;
    }
    if (status == SK_OK && next <= tick) {
        bool resumes = i < count && spans[i].first > next && spans[i].first <= tick;
        status =
            sk_fail(error, SK_FAILED, "%s lacks the lineage of ticks %lld to %lld", folder->root,
                    (long long)next, (long long)(resumes ? spans[i].first - 1 : tick));
    }
    free(spans);
    return status;
}

sk_status sk_audit_start(const sk_folder *folder, const sk_config *config, sk_error *error)
{
    sk_stats_state state;
    sk_status status = sk_stats_examine(folder->stats, config, NULL, &state, error);
    return state.foreign || status == SK_BAD_INPUT ? status : SK_OK;
}

static bool is_branch_start(const sk_config *config, int64_t tick)
{
    return config->parent.digest && tick == config->parent.tick;
}

static sk_status examine_stats(const sk_folder *folder, const sk_config *config,
                               const sk_checkpoint *checkpoint, sk_stats_state *state,
                               sk_error *error)
{
    int64_t tick = checkpoint->summary.tick;
    if (sk_stats_examine(folder->stats, config, checkpoint->config.data, state, error) != SK_OK) {
        return error->status;
    }
    for (sk_row_set set = 0; set < SK_ROW_SETS; set++) {
        int64_t rows = sk_rows_until(&config->plan, set, tick);
        if (state->rows_done[set] < rows) {
            return sk_fail(
                error, SK_FAILED,
                "%s is older than the checkpoint at tick %lld: it has %lld of its %lld rows",
                folder->stats, (long long)tick, (long long)state->rows_done[set], (long long)rows);
        }
    }
    return SK_OK;
}

static bool needs_stats(const sk_config *config, int64_t tick)
{
    return !is_branch_start(config, tick) && config->output.every > 0;
}

sk_status sk_audit_briefly(const sk_folder *folder, const sk_config *config,
                           const sk_checkpoint *checkpoint, sk_error *error)
{
    sk_stats_state state;
    return needs_stats(config, checkpoint->summary.tick)
               ? examine_stats(folder, config, checkpoint, &state, error)
               : SK_OK;
}

/* All that needs only one rank. */
static sk_status look_over(sk_audit *audit, const sk_folder *folder, const sk_config *config,
                           const sk_checkpoint *checkpoint, sk_error *error)
{
    int64_t tick = checkpoint->summary.tick;
    if (config->output.lineage && check_lineage(folder, config, tick, error) != SK_OK) {
        return error->status;
    }
    if (!needs_stats(config, tick)) {
        return sk_audit_start(folder, config, error);
    }
    if (examine_stats(folder, config, checkpoint, &audit->stats, error) != SK_OK) {
        return error->status;
    }
    /* A file that fits is kept whole, with the ticks of the rows to come. */
    int64_t kept = audit->stats.fits ? -1 : audit->rows;
    if (sk_stats_check_coordinates(folder->stats, config, kept, error) != SK_OK) {
        return error->status;
    }
    bool has_sums = checkpoint->sums.size > 0;
    return has_sums ? SK_OK
                    : sk_stats_check_ledger(folder->stats, &config->plan, audit->rows, error);
}

/* A series that the checkpoint does not know came with a later release. */
static const sk_series_sums *recorded_sums(const sk_checkpoint *checkpoint, const sk_series *series)
{
    const sk_series_sums *all = (const sk_series_sums *)checkpoint->sums.data;
    uint64_t key = sk_series_key(series);
    for (size_t i = 0; i < checkpoint->sums.size / sizeof *all; i++) {
        if (all[i].name == key) {
            return &all[i];
        }
    }
    return NULL;
}

static sk_status compare_sums(sk_audit *audit, const sk_folder *folder, const sk_plan *plan,
                              const sk_checkpoint *checkpoint, sk_error *error)
{
    for (size_t v = 0; v < sk_series_count(plan); v++) {
        sk_series series = sk_series_at(plan, v);
        const sk_series_sums *recorded = series.name ? recorded_sums(checkpoint, &series) : NULL;
        if (recorded && recorded->rows != audit->sums[v].rows) {
            return sk_fail(error, SK_FAILED,
                           "%s is damaged, or from another run: `%s` is not what was written up to "
                           "tick %lld",
                           folder->stats, series.name, (long long)checkpoint->summary.tick);
        }
        audit->complete &= !recorded || recorded->closing == audit->sums[v].closing;
    }
    return SK_OK;
}

sk_status sk_audit_take(sk_audit *audit, const sk_folder *folder, const sk_config *config,
                        const sk_checkpoint *checkpoint, const sk_team *team, sk_error *error)
{
    int64_t tick = checkpoint->summary.tick;
    *audit = (sk_audit){is_branch_start(config, tick) ? 0 : sk_stats_rows(config, tick),
                        sk_alloc(sk_series_count(&config->plan), sizeof *audit->sums)};
    sk_status status =
        sk_team_leads(team) ? look_over(audit, folder, config, checkpoint, error) : SK_OK;
    if (sk_team_agree(team, status, error) != SK_OK) {
        return error->status;
    }
    sk_team_share(team, &audit->stats, sizeof audit->stats);
    audit->complete = tick == config->plan.ticks;
    for (sk_row_set set = 0; set < SK_ROW_SETS; set++) {
        audit->complete &= audit->stats.rows_done[set] == sk_rows_taken(&config->plan, set, tick);
    }
    if (sk_stats_sum(folder->stats, config, audit->rows, audit->complete, team, audit->sums,
                     error) != SK_OK) {
        return error->status;
    }
    return compare_sums(audit, folder, &config->plan, checkpoint, error);
}

void sk_audit_free(sk_audit *audit)
{
    free(audit->sums);
    *audit = (sk_audit){0};
}

int64_t sk_audit_missing_snapshots(const sk_folder *folder, const sk_config *config, int64_t tick)
{
    int64_t period = config->output.snapshots;
    int64_t missing = 0;
    for (int64_t due = 0; period > 0 && due < tick; due += period) {
        char *path = sk_folder_snapshot(folder, due);
        missing += due >= config->parent.tick && !sk_file_exists(path);
        free(path);
    }
    return missing;
}
