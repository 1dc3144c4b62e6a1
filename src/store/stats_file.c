/* The writers' hold on stats.h5: opening it, writing pieces with their checksums, and closing it.
 */
#include <math.h>
#include <stdlib.h>

#include "store/stats.h"

/* So that what a writer gathers does not grow with the ranks. */
enum { MOST_RANKS_A_WRITER = 32 };

int sk_stats_rank_of(const sk_stats *stats, int writer)
{
    return (int)((int64_t)writer * stats->share->team->size / stats->writer_count);
}

int sk_stats_writer_of(const sk_stats *stats, int rank)
{
    return (int)((((int64_t)rank + 1) * stats->writer_count - 1) / stats->share->team->size);
}

static void open_series(sk_stats *stats)
{
    const sk_plan *plan = stats->share->sim.plan;
    stats->series = sk_alloc(sk_series_count(plan), sizeof *stats->series);
    for (size_t v = 0; v < sk_series_count(plan); v++) {
        const char *name = sk_series_at(plan, v).name;
        if (name) {
            hid_t dataset = sk_h5_dataset(&stats->file, name);
            stats->series[v] =
                (sk_open_series){dataset, sk_series_missing_rows(&stats->file, dataset)};
        }
    }
    for (sk_row_set set = 0; set < sk_stats_sets(plan); set++) {
        stats->done[set] = sk_h5_dataset(&stats->file, sk_rows_done_names[set]);
    }
}

void sk_stats_open(sk_stats *stats, const char *path, const sk_share *share, int64_t rows_done,
                   const sk_series_sums *sums, sk_error *faults)
{
    const sk_plan *plan = share->sim.plan;
    *stats = (sk_stats){share, .writer = -1,
                        .rows = {rows_done, sk_rows_among(plan, SK_THINNED_ROWS, rows_done)}};
    stats->sums = sk_alloc(sk_series_count(plan), sizeof *stats->sums);
    for (size_t v = 0; sums && sk_team_leads(share->team) && v < sk_series_count(plan); v++) {
        stats->sums[v].rows = sums[v].rows;
    }
    double islands = plan->model.island_count;
    double busy = fmin(share->team->size, islands);
    stats->writer_count =
        (int)fmin(busy, ceil(fmax(sqrt(islands) / 2, busy / MOST_RANKS_A_WRITER)));
    int nearest = sk_stats_writer_of(stats, share->team->rank);
    stats->writer = sk_stats_rank_of(stats, nearest) == share->team->rank ? nearest : -1;
    stats->writers = sk_team_split(share->team, stats->writer >= 0 ? 0 : -1);
    if (stats->writer >= 0) {
        stats->file = sk_h5_open_to_write(path, &stats->writers, faults);
        open_series(stats);
    }
}

void sk_stats_close(sk_stats *stats)
{
    for (size_t v = 0; stats->series && v < sk_series_count(stats->share->sim.plan); v++) {
        sk_h5_done(&stats->file, stats->series[v].dataset);
    }
    for (sk_row_set set = 0; set < SK_ROW_SETS; set++) {
        sk_h5_done(&stats->file, stats->done[set]);
    }
    sk_h5_close(&stats->file);
    sk_team_free(&stats->writers);
    free(stats->series);
    free(stats->sums);
    *stats = (sk_stats){0};
}

void sk_stats_gather_sums(const sk_stats *stats, sk_buffer *out)
{
    if (!stats->share) {
        return;
    }
    const sk_plan *plan = stats->share->sim.plan;
    size_t size = sk_series_count(plan) * sizeof *stats->sums;
    sk_series_sums *sums = sk_copy(stats->sums, size);
    SK_TEAM_REDUCE(stats->share->team, (uint64_t *)sums, size / sizeof(uint64_t), SK_SUM);
    for (size_t v = 0; v < sk_series_count(plan); v++) {
        sk_series series = sk_series_at(plan, v);
        if (series.name) {
            sums[v].name = sk_series_key(&series);
            sk_buffer_add(out, &sums[v], sizeof *sums);
        }
    }
    free(sums);
}

void sk_stats_write(sk_stats *stats, const sk_piece *piece, char *values)
{
    const sk_plan *plan = stats->share->sim.plan;
    sk_series series = sk_series_at(plan, piece->series);
    size_t before = sk_series_width(plan, piece->series, 0, piece->first);
    size_t count = sk_series_width(plan, piece->series, piece->first, piece->end);
    int64_t closing = sk_rows_until(plan, piece->set, plan->ticks);
    sk_series_sums *sums = &stats->sums[piece->series];
    char *next = values;
    for (int64_t row = piece->row; row < piece->row + piece->rows; row++) {
        if (row < stats->series[piece->series].missing_rows) {
            sk_series_fill_missing(series.type, next, count);
        }
        *(row == closing ? &sums->closing : &sums->rows) +=
            sk_series_sum(series.type, next, count, (size_t)row * sk_box_size(series.row) + before);
        next += count * sk_series_bytes(series.type);
    }
    sk_box box = sk_series_rows(&series, piece->row, piece->rows);
    size_t inner = sk_box_size(series.row) / series.row.count[1];
    box.start[1] = before / inner;
    box.count[1] = count / inner;
    sk_h5_write(&stats->file, stats->series[piece->series].dataset, series.type, box, values);
}

void sk_stats_raise_rows_done(sk_stats *stats)
{
    sk_h5_flush(&stats->file);
    sk_team_wait(&stats->writers); /* a writer that failed never gets here */
    for (sk_row_set set = 0; stats->writer == 0 && set < SK_ROW_SETS; set++) {
        if (stats->done[set] > 0) {
            sk_h5_write(&stats->file, stats->done[set], SK_I64, (sk_box){0}, &stats->rows[set]);
        }
    }
    sk_h5_flush(&stats->file);
}
