/* Committing rows. They are gathered to a few writers that each own a range of islands, because
 * scattered writes cost many times more than contiguous ones. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "parallel/transport.h"
#include "store/stats.h"

/* So that a writer's messages and memory do not grow with the ranks. */
enum { MOST_RANKS_A_WRITER = 32 };

static uint32_t first_island(const sk_stats *stats, int writer)
{
    uint64_t islands = stats->share->sim.plan->model.island_count;
    return (uint32_t)(islands * (uint64_t)writer / (uint64_t)stats->writer_count);
}

/* Spread over the ranks, and so over the nodes. */
static int rank_of(const sk_stats *stats, int writer)
{
    return (int)((int64_t)writer * stats->share->team->size / stats->writer_count);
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
    stats->done = sk_h5_dataset(&stats->file, "rows_done");
}

void sk_stats_open(sk_stats *stats, const char *path, const sk_share *share, int64_t rows_done,
                   const sk_series_sums *sums, sk_error *faults)
{
    const sk_plan *plan = share->sim.plan;
    *stats = (sk_stats){share, .writer = -1, .rows_done = rows_done};
    stats->sums = sk_alloc(sk_series_count(plan), sizeof *stats->sums);
    for (size_t v = 0; sums && sk_team_leads(share->team) && v < sk_series_count(plan); v++) {
        stats->sums[v].rows = sums[v].rows;
    }
    double islands = plan->model.island_count;
    double busy = fmin(share->team->size, islands);
    stats->writer_count =
        (int)fmin(busy, ceil(fmax(sqrt(islands) / 2, busy / MOST_RANKS_A_WRITER)));
    for (int writer = 0; writer < stats->writer_count; writer++) {
        stats->writer = rank_of(stats, writer) == share->team->rank ? writer : stats->writer;
    }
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
    sk_h5_done(&stats->file, stats->done);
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

/* A writer's islands with their new rows. */
typedef struct {
    uint32_t first, end;
    size_t rows;
    bool closes; /* the last of them is the closing row */
    double *received;
    const double **islands; /* where each one's rows start */
} batch;

/* One commit's messages, to and from this rank. */
typedef struct {
    sk_handle *requests;
    size_t count, capacity;
    sk_buffer sent;
} post;

static void add_request(post *mail, sk_handle request)
{
    mail->requests = sk_reserve(mail->requests, &mail->capacity, mail->count + 1, sizeof request);
    mail->requests[mail->count++] = request;
}

/* Each other writer gets one message, of this rank's islands in its range, if there are any. */
static void send_rows(const sk_stats *stats, const batch *mine, post *mail)
{
    const sk_share *share = stats->share;
    for (uint32_t u = 0; u < share->sim.count; u++) {
        const sk_deme *deme = &share->sim.demes[u];
        if (deme->island.index < mine->first || deme->island.index >= mine->end) {
            sk_buffer_add(&mail->sent, deme->rows.data, deme->rows.size);
        }
    }
    size_t offset = 0;
    for (uint32_t u = 0, writer = 0; u < share->sim.count; writer++) {
        size_t size = 0;
        uint32_t end = first_island(stats, (int)writer + 1);
        for (; u < share->sim.count && share->sim.demes[u].island.index < end; u++) {
            size += share->sim.demes[u].rows.size;
        }
        if (size > 0 && (int)writer != stats->writer) {
            add_request(mail, sk_transport_send(share->team, rank_of(stats, (int)writer),
                                                SK_TAG_ROWS, mail->sent.data + offset, size));
            offset += size;
        }
    }
}

static int by_value(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a;
    uint64_t y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* A writer's own rows stay where they are. */
static void expect_rows(const sk_stats *stats, batch *mine, post *mail)
{
    const sk_share *share = stats->share;
    uint64_t *foreign = sk_alloc(mine->end - mine->first, sizeof *foreign); /* rank, then island */
    mine->islands = sk_alloc(mine->end - mine->first, sizeof *mine->islands);
    size_t count = 0, total = 0;
    for (uint32_t i = mine->first; i < mine->end; i++) {
        if (share->owners[i] == share->team->rank) {
            mine->islands[i - mine->first] = (const double *)sk_sim_deme(&share->sim, i)->rows.data;
        } else {
            foreign[count++] = (uint64_t)share->owners[i] << 32 | i;
            total += mine->rows * sk_plan_row_width(share->sim.plan, i);
        }
    }
    qsort(foreign, count, sizeof *foreign, by_value);
    double *next = mine->received = sk_resize(NULL, total, sizeof(double));
    for (size_t i = 0; i < count;) {
        double *start = next;
        uint64_t rank = foreign[i] >> 32;
        for (; i < count && foreign[i] >> 32 == rank; i++) {
            uint32_t island = (uint32_t)foreign[i];
            mine->islands[island - mine->first] = next;
            next += mine->rows * sk_plan_row_width(share->sim.plan, island);
        }
        add_request(mail, sk_transport_receive(share->team, (int)rank, SK_TAG_ROWS, start,
                                               (size_t)(next - start) * sizeof *next));
    }
    free(foreign);
}

/* Returns the seconds that it waited. */
static double gather(const sk_stats *stats, batch *mine)
{
    post mail = {0};
    expect_rows(stats, mine, &mail);
    send_rows(stats, mine, &mail);
    double start = sk_clock();
    for (size_t i = 0; i < mail.count; i++) {
        sk_transport_done(mail.requests[i], true);
    }
    free(mail.requests);
    sk_buffer_free(&mail.sent);
    return sk_clock() - start;
}

static void write_series(sk_stats *stats, const batch *mine, size_t index)
{
    const sk_plan *plan = stats->share->sim.plan;
    const sk_variable *variable =
        index < plan->census.count ? &plan->census.variables[index] : NULL;
    sk_series series = sk_series_at(plan, index);
    sk_box box = sk_series_rows(&series, stats->rows_done, (int64_t)mine->rows);
    box.start[1] = variable ? mine->first : sk_plan_flows(plan, 0, mine->first);
    box.count[1] = variable ? mine->end - mine->first : sk_plan_flows(plan, mine->first, mine->end);
    size_t before = box.start[1] * (variable ? variable->width : 1);
    size_t count = sk_box_size(box) / mine->rows;
    void *values = sk_resize(NULL, sk_box_size(box), sizeof(double));
    void *next = values;
    for (size_t row = 0; row < mine->rows; row++) {
        void *start = next;
        for (uint32_t i = mine->first; i < mine->end; i++) {
            next = sk_series_put(next, plan, index, i, mine->islands[i - mine->first], row);
        }
        size_t number = box.start[0] + row;
        if ((int64_t)number < stats->series[index].missing_rows) {
            sk_series_fill_missing(series.type, start, count);
        }
        sk_series_sums *sums = &stats->sums[index];
        *(mine->closes && row + 1 == mine->rows ? &sums->closing : &sums->rows) +=
            sk_series_sum(series.type, start, count, number * sk_box_size(series.row) + before);
    }
    sk_h5_write(&stats->file, stats->series[index].dataset, series.type, box, values);
    free(values);
}

static void write_batch(sk_stats *stats, const batch *mine, int64_t rows)
{
    for (size_t v = 0; v < sk_series_count(stats->share->sim.plan); v++) {
        if (stats->series[v].dataset > 0) {
            write_series(stats, mine, v);
        }
    }
    sk_h5_flush(&stats->file);
    sk_team_wait(&stats->writers); /* a writer that failed never gets here */
    if (stats->writer == 0) {
        sk_h5_write(&stats->file, stats->done, SK_I64, (sk_box){0}, &rows);
    }
    sk_h5_flush(&stats->file);
}

double sk_stats_commit(sk_stats *stats, int64_t rows, bool closes)
{
    rows += closes;
    if (rows == stats->rows_done) {
        return 0;
    }
    batch mine = {.rows = (size_t)(rows - stats->rows_done), .closes = closes};
    if (stats->writer >= 0) {
        mine.first = first_island(stats, stats->writer);
        mine.end = first_island(stats, stats->writer + 1);
    }
    double waited = gather(stats, &mine);
    if (stats->writer >= 0) {
        write_batch(stats, &mine, rows);
    }
    stats->rows_done = rows;
    free(mine.received);
    free(mine.islands);
    return waited;
}
