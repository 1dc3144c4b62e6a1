/* Committing rows. They are gathered to a few writers that each own a range of islands, because
 * scattered writes cost many times more than contiguous ones. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "store/stats.h"

static uint32_t first_island(const sk_stats *stats, int writer)
{
    uint64_t islands = stats->share->plan->model.island_count;
    return (uint32_t)(islands * (uint64_t)writer / (uint64_t)stats->writer_count);
}

/* Spread over the ranks, and so over the nodes. */
static int rank_of(const sk_stats *stats, int writer)
{
    return (int)((int64_t)writer * stats->share->team->size / stats->writer_count);
}

void sk_stats_open(sk_stats *stats, const char *path, const sk_share *share, int64_t rows_done)
{
    const sk_plan *plan = share->plan;
    *stats = (sk_stats){share, .writer = -1, .rows_done = rows_done};
    stats->writer_count = (int)fmin(share->team->size, ceil(sqrt(plan->model.island_count) / 2));
    for (int writer = 0; writer < stats->writer_count; writer++) {
        stats->writer = rank_of(stats, writer) == share->team->rank ? writer : stats->writer;
    }
    stats->writers = sk_team_split(share->team, stats->writer >= 0 ? 0 : -1);
    if (stats->writer < 0) {
        return;
    }
    stats->file = sk_h5_open_to_write(path, &stats->writers);
    size_t count = plan->census.count;
    stats->datasets = sk_alloc(count + 2, sizeof *stats->datasets);
    for (size_t v = 0; v < count; v++) {
        if (!plan->census.variables[v].omitted) {
            stats->datasets[v] = sk_h5_dataset(&stats->file, plan->census.variables[v].name);
        }
    }
    stats->datasets[count] = plan->counts_flow ? sk_h5_dataset(&stats->file, "flow") : 0;
    stats->datasets[count + 1] = sk_h5_dataset(&stats->file, "rows_done");
}

void sk_stats_close(sk_stats *stats)
{
    for (size_t v = 0; stats->datasets && v < stats->share->plan->census.count + 2; v++) {
        sk_h5_done(&stats->file, stats->datasets[v]);
    }
    sk_h5_close(&stats->file);
    sk_team_free(&stats->writers);
    free(stats->datasets);
    *stats = (sk_stats){0};
}

/* A writer's islands with their new rows. */
typedef struct {
    uint32_t first, end;
    size_t rows;
    double *values;
    const double **islands; /* where each one's rows start */
} batch;

/* Turns sizes by rank into MPI's counts and offsets, and returns the total. */
static size_t to_counts(const size_t *sizes, int ranks, int *counts, int *offsets)
{
    size_t total = 0;
    for (int rank = 0; rank < ranks; rank++) {
        if (total + sizes[rank] > INT_MAX) {
            sk_fatal("one commit of statistics is over 17 GB; omit some variables");
        }
        counts[rank] = (int)sizes[rank];
        offsets[rank] = (int)total;
        total += sizes[rank];
    }
    return total;
}

/* Lines up this rank's rows by island, and so by writer, and empties the units. */
static sk_buffer take_rows(const sk_stats *stats, size_t *sizes)
{
    sk_buffer rows = {0};
    int writer = 0;
    for (uint32_t u = 0; u < stats->share->count; u++) {
        sk_unit *unit = &stats->share->units[u];
        while (unit->island.index >= first_island(stats, writer + 1)) {
            writer++;
        }
        sizes[rank_of(stats, writer)] += unit->rows.size / sizeof(double);
        sk_buffer_add(&rows, unit->rows.data, unit->rows.size);
        unit->rows.size = 0;
    }
    return rows;
}

static void gather(const sk_stats *stats, batch *mine)
{
    const sk_share *share = stats->share;
    size_t ranks = (size_t)share->team->size;
    size_t *sizes = sk_alloc(2 * ranks, sizeof *sizes); /* sent, then received */
    int *counts = sk_alloc(4 * ranks, sizeof *counts);
    int *offsets = counts + 2 * ranks;
    sk_buffer sent = take_rows(stats, sizes);
    for (uint32_t i = mine->first; i < mine->end; i++) {
        sizes[ranks + (size_t)share->owners[i]] += mine->rows * sk_plan_row_width(share->plan, i);
    }
    to_counts(sizes, (int)ranks, counts, offsets);
    size_t total = to_counts(sizes + ranks, (int)ranks, counts + ranks, offsets + ranks);
    mine->values = sk_resize(NULL, total, sizeof(double));
    MPI_Alltoallv(sent.data, counts, offsets, MPI_DOUBLE, mine->values, counts + ranks,
                  offsets + ranks, MPI_DOUBLE, share->team->comm);
    mine->islands = sk_alloc(mine->end - mine->first, sizeof *mine->islands);
    for (uint32_t i = mine->first; i < mine->end; i++) {
        int *next = &offsets[ranks + (size_t)share->owners[i]];
        mine->islands[i - mine->first] = mine->values + *next;
        *next += (int)(mine->rows * sk_plan_row_width(share->plan, i));
    }
    sk_buffer_free(&sent);
    free(sizes);
    free(counts);
}

static void *put_values(void *to, sk_number type, const double *values, size_t count)
{
    if (type == SK_F64) {
        return (double *)memcpy(to, values, count * sizeof *values) + count;
    }
    for (size_t i = 0; i < count; i++) {
        if (type == SK_I32) {
            ((int32_t *)to)[i] = (int32_t)values[i];
        } else {
            ((int64_t *)to)[i] = (int64_t)values[i];
        }
    }
    return (char *)to + count * (type == SK_I32 ? sizeof(int32_t) : sizeof(int64_t));
}

/* Writes one variable of the census; or, for NULL, the flows that follow the census in a row. */
static void write_variable(sk_stats *stats, const batch *mine, const sk_variable *variable,
                           hid_t dataset)
{
    const sk_plan *plan = stats->share->plan;
    sk_box box = {2, {mine->rows, sk_plan_flows(plan, mine->first, mine->end)}};
    if (variable) {
        box = sk_stats_box(&plan->census, variable, mine->rows, mine->end - mine->first);
    }
    box.start[0] = (hsize_t)stats->rows_done;
    box.start[1] = variable ? mine->first : sk_plan_flows(plan, 0, mine->first);
    sk_number type = variable ? variable->type : SK_I64;
    size_t offset = variable ? variable->offset : plan->census.width;
    void *values = sk_resize(NULL, sk_box_size(box), sizeof(double));
    void *next = values;
    for (size_t row = 0; row < mine->rows; row++) {
        for (uint32_t i = mine->first; i < mine->end; i++) {
            size_t width = sk_plan_row_width(plan, i);
            next = put_values(next, type, mine->islands[i - mine->first] + row * width + offset,
                              variable ? variable->width : width - offset);
        }
    }
    sk_h5_write(&stats->file, dataset, type, box, values);
    free(values);
}

static void write_batch(sk_stats *stats, const batch *mine, int64_t rows)
{
    const sk_census *census = &stats->share->plan->census;
    for (size_t v = 0; v <= census->count; v++) {
        if (stats->datasets[v] > 0) {
            write_variable(stats, mine, v < census->count ? &census->variables[v] : NULL,
                           stats->datasets[v]);
        }
    }
    sk_h5_flush(&stats->file);
    MPI_Barrier(stats->writers.comm); /* a writer that failed never gets here */
    if (stats->writer == 0) {
        sk_h5_write(&stats->file, stats->datasets[census->count + 1], SK_I64, (sk_box){0}, &rows);
    }
    sk_h5_flush(&stats->file);
}

void sk_stats_commit(sk_stats *stats, int64_t rows)
{
    if (rows == stats->rows_done) {
        return;
    }
    batch mine = {.rows = (size_t)(rows - stats->rows_done)};
    if (stats->writer >= 0) {
        mine.first = first_island(stats, stats->writer);
        mine.end = first_island(stats, stats->writer + 1);
    }
    gather(stats, &mine);
    if (stats->writer >= 0) {
        write_batch(stats, &mine, rows);
    }
    stats->rows_done = rows;
    free(mine.values);
    free(mine.islands);
}
