/* Committing rows. They are first gathered to a few writers that each own a range of islands. */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "parallel/transport.h"
#include "store/stats_write.h"

/* So that a writer's messages and memory do not grow with the ranks. */
enum { MOST_RANKS_A_WRITER = 32 };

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
static void send_rows(const sk_stats *stats, const sk_gathered_rows *mine, post *mail)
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
        uint32_t end = sk_stats_first_island(stats, (int)writer + 1);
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

/* A writer's own rows stay where they are. Returns the room for the others. */
static double *expect_rows(const sk_stats *stats, sk_gathered_rows *mine, post *mail)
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
    double *received = sk_resize(NULL, total, sizeof(double));
    double *next = received;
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
    return received;
}

/* Returns the seconds that it waited. */
static double gather(const sk_stats *stats, sk_gathered_rows *mine, double **received)
{
    post mail = {0};
    *received = expect_rows(stats, mine, &mail);
    send_rows(stats, mine, &mail);
    double start = sk_clock();
    for (size_t i = 0; i < mail.count; i++) {
        sk_transport_done(mail.requests[i], true);
    }
    free(mail.requests);
    sk_buffer_free(&mail.sent);
    return sk_clock() - start;
}

static void write_durably(sk_stats *stats, const sk_gathered_rows *mine, int64_t rows)
{
    sk_stats_write(stats, mine);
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
    sk_gathered_rows mine = {.rows = (size_t)(rows - stats->rows_done), .closes = closes};
    if (stats->writer >= 0) {
        mine.first = sk_stats_first_island(stats, stats->writer);
        mine.end = sk_stats_first_island(stats, stats->writer + 1);
    }
    double *received = NULL;
    double waited = gather(stats, &mine, &received);
    if (stats->writer >= 0) {
        write_durably(stats, &mine, rows);
    }
    stats->rows_done = rows;
    free(received);
    free(mine.islands);
    return waited;
}
