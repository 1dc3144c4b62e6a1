/* Committing rows, in three steps with ticks between them, so that the transfers hide behind those.
 *
 *   1. Each rank sends its islands' values to the writer that serves it.
 *   2. Each writer joins what it got, and passes every piece on to the writer that has it.
 *   3. Each writer joins its pieces, and writes them.
 *
 * Were each to write its own islands, their slices would interleave on disk, and a parallel file
 * system would pass its locks to and fro. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/maths.h"
#include "parallel/transport.h"
#include "store/stats.h"

/* Consecutive islands whose values come in one message. */
typedef struct {
    uint32_t first, end;
    int sender;
} span;

/* The messages that a writer awaits: one from each sender, itself among them. */
typedef struct {
    span *spans;
    size_t span_count, span_capacity;
    int sender_count;
    char **messages;
    char **next; /* in each message */
} inbox;

struct sk_commit {
    sk_pieces pieces;
    bool passed_on;
    inbox inbox;
    sk_arena sent;
    sk_handle *requests;
    size_t request_count, request_capacity;
};

static void add_request(sk_commit *commit, sk_handle request)
{
    commit->requests = sk_reserve(commit->requests, &commit->request_capacity,
                                  commit->request_count + 1, sizeof request);
    commit->requests[commit->request_count++] = request;
}

/* Returns the seconds that it took. */
static double await(sk_commit *commit)
{
    double start = sk_clock();
    for (size_t i = 0; i < commit->request_count; i++) {
        sk_transport_done(commit->requests[i], true);
    }
    commit->request_count = 0;
    sk_arena_free(&commit->sent);
    return sk_clock() - start;
}

/* A message is a whole number of words. */
static char *new_message(size_t size)
{
    char *message = sk_resize(NULL, size / 8 + 1, 8);
    memset(message + size, 0, 8 - size % 8);
    return message;
}

/* Takes the message over. */
static void send_message(sk_commit *commit, const sk_team *team, int to, char *message, size_t size)
{
    sk_arena_keep(&commit->sent, message);
    if (size > 0) {
        add_request(commit,
                    sk_transport_send(team, to, SK_TAG_ROWS, message, sk_round_up(size, 8)));
    }
}

static void add_island(inbox *box, uint32_t island, int sender)
{
    span *last = box->span_count > 0 ? &box->spans[box->span_count - 1] : NULL;
    if (last && last->end == island && last->sender == sender) {
        last->end++;
        return;
    }
    box->spans = sk_reserve(box->spans, &box->span_capacity, box->span_count + 1, sizeof(span));
    box->spans[box->span_count++] = (span){island, island + 1, sender};
}

static void free_inbox(inbox *box)
{
    for (int sender = 0; sender < box->sender_count; sender++) {
        free(box->messages[sender]);
    }
    free(box->messages);
    free(box->next);
    free(box->spans);
    *box = (inbox){0};
}

static size_t share_of(sk_pieces pieces, const sk_plan *plan, uint32_t first, uint32_t end)
{
    size_t size = 0;
    for (size_t p = 0; p < pieces.count; p++) {
        size += (size_t)pieces.items[p].rows * sk_piece_bytes(&pieces.items[p], plan, first, end);
    }
    return size;
}

/* Makes room for the pieces' values, and asks for them. Sender 0 is `first_rank` of the team. */
static void expect(sk_commit *commit, const sk_plan *plan, sk_pieces pieces, const sk_team *team,
                   int first_rank)
{
    inbox *box = &commit->inbox;
    size_t *sizes = sk_alloc((size_t)box->sender_count, sizeof *sizes);
    for (size_t s = 0; s < box->span_count; s++) {
        const span *part = &box->spans[s];
        sizes[part->sender] += share_of(pieces, plan, part->first, part->end);
    }
    box->messages = sk_alloc((size_t)box->sender_count, sizeof *box->messages);
    box->next = sk_alloc((size_t)box->sender_count, sizeof *box->next);
    for (int sender = 0; sender < box->sender_count; sender++) {
        char *message = box->next[sender] = box->messages[sender] = new_message(sizes[sender]);
        if (sizes[sender] > 0 && first_rank + sender != team->rank) {
            add_request(commit, sk_transport_receive(team, first_rank + sender, SK_TAG_ROWS,
                                                     message, sk_round_up(sizes[sender], 8)));
        }
    }
    free(sizes);
}

/* Takes the next piece out of the messages, and returns its end. */
static char *join(inbox *box, const sk_plan *plan, const sk_piece *piece, char *to)
{
    for (int64_t row = 0; row < piece->rows; row++) {
        for (size_t s = 0; s < box->span_count; s++) {
            const span *part = &box->spans[s];
            size_t size = sk_piece_bytes(piece, plan, part->first, part->end);
            memcpy(to, box->next[part->sender], size);
            box->next[part->sender] += size;
            to += size;
        }
    }
    return to;
}

/* A view of those that one writer has. */
static sk_pieces dealt_to(sk_pieces all, int writer)
{
    size_t first = 0;
    while (first < all.count && all.items[first].writer < writer) {
        first++;
    }
    size_t end = first;
    while (end < all.count && all.items[end].writer == writer) {
        end++;
    }
    return (sk_pieces){all.items + first, end - first};
}

static void expect_from_ranks(const sk_stats *stats)
{
    const sk_share *share = stats->share;
    int first = share->team->rank;
    int end = sk_stats_rank_of(stats, stats->writer + 1);
    inbox *box = &stats->commit->inbox;
    *box = (inbox){.sender_count = end - first};
    for (uint32_t i = 0; i < share->sim.plan->model.island_count; i++) {
        if (share->owners[i] >= first && share->owners[i] < end) {
            add_island(box, i, share->owners[i] - first);
        }
    }
    expect(stats->commit, share->sim.plan, stats->commit->pieces, share->team, first);
}

static void expect_from_writers(const sk_stats *stats, inbox *box)
{
    const sk_share *share = stats->share;
    *box = (inbox){.sender_count = stats->writer_count};
    for (uint32_t i = 0; i < share->sim.plan->model.island_count; i++) {
        add_island(box, i, sk_stats_writer_of(stats, share->owners[i]));
    }
    expect(stats->commit, share->sim.plan, dealt_to(stats->commit->pieces, stats->writer),
           &stats->writers, 0);
}

static void send_own(const sk_stats *stats, int64_t dropped)
{
    const sk_share *share = stats->share;
    sk_commit *commit = stats->commit;
    size_t size = 0;
    for (uint32_t d = 0; d < share->sim.count; d++) {
        uint32_t island = share->sim.demes[d].island.index;
        size += share_of(commit->pieces, share->sim.plan, island, island + 1);
    }
    char *message = stats->writer >= 0 ? commit->inbox.messages[0] : new_message(size);
    char *next = message;
    for (size_t p = 0; p < commit->pieces.count; p++) {
        next = sk_piece_pack(&commit->pieces.items[p], &share->sim, dropped, next);
    }
    if (stats->writer < 0) {
        int to = sk_stats_rank_of(stats, sk_stats_writer_of(stats, share->team->rank));
        send_message(commit, share->team, to, message, size);
    }
}

/* What the writer has gathered of another's pieces, or of its own. */
static char *join_for(const sk_stats *stats, int writer, size_t *size)
{
    const sk_plan *plan = stats->share->sim.plan;
    inbox *box = &stats->commit->inbox;
    sk_pieces pieces = dealt_to(stats->commit->pieces, writer);
    *size = 0;
    for (size_t s = 0; s < box->span_count; s++) {
        *size += share_of(pieces, plan, box->spans[s].first, box->spans[s].end);
    }
    char *message = new_message(*size);
    char *next = message;
    for (size_t p = 0; p < pieces.count; p++) {
        next = join(box, plan, &pieces.items[p], next);
    }
    return message;
}

/* One inbox goes before the next comes, so a writer holds its share only twice. */
static void pass_on(const sk_stats *stats)
{
    sk_commit *commit = stats->commit;
    char *own = NULL;
    for (int writer = 0; writer < stats->writer_count; writer++) {
        size_t size = 0;
        char *message = join_for(stats, writer, &size);
        if (writer == stats->writer) {
            own = message;
        } else {
            send_message(commit, &stats->writers, writer, message, size);
        }
    }
    free_inbox(&commit->inbox);
    expect_from_writers(stats, &commit->inbox);
    free(commit->inbox.messages[stats->writer]);
    commit->inbox.next[stats->writer] = commit->inbox.messages[stats->writer] = own;
}

/* The values come from the inbox or, if there is none, from demes that lack `dropped` rows. */
static void write_pieces(sk_stats *stats, sk_pieces pieces, inbox *box, int64_t dropped)
{
    const sk_sim *sim = &stats->share->sim;
    for (size_t p = 0; p < pieces.count; p++) {
        const sk_piece *piece = &pieces.items[p];
        char *values = sk_resize(NULL, (size_t)piece->rows,
                                 sk_piece_bytes(piece, sim->plan, piece->first, piece->end));
        char *end =
            box ? join(box, sim->plan, piece, values) : sk_piece_pack(piece, sim, dropped, values);
        if (end > values) {
            sk_stats_write(stats, piece, values);
        }
        free(values);
    }
    sk_stats_raise_rows_done(stats);
}

double sk_stats_advance(sk_stats *stats)
{
    sk_commit *commit = stats->commit;
    if (!commit) {
        return 0;
    }
    double waited = await(commit);
    if (stats->writer >= 0 && !commit->passed_on) {
        pass_on(stats);
        commit->passed_on = true;
        return waited;
    }
    if (stats->writer >= 0) {
        write_pieces(stats, dealt_to(commit->pieces, stats->writer), &commit->inbox, 0);
    }
    free_inbox(&commit->inbox);
    free(commit->pieces.items);
    free(commit->requests);
    free(commit);
    stats->commit = NULL;
    return waited;
}

double sk_stats_finish(sk_stats *stats)
{
    double waited = 0;
    while (stats->commit) {
        waited += sk_stats_advance(stats);
    }
    return waited;
}

double sk_stats_commit(sk_stats *stats, int64_t tick)
{
    const sk_plan *plan = stats->share->sim.plan;
    const int64_t rows[SK_ROW_SETS] = {sk_rows_taken(plan, SK_ALL_ROWS, tick),
                                       sk_rows_taken(plan, SK_THINNED_ROWS, tick)};
    double waited = sk_stats_finish(stats);
    if (memcmp(rows, stats->rows, sizeof rows) == 0) {
        return waited;
    }
    sk_pieces pieces = sk_pieces_of(plan, stats->rows, tick, stats->writer_count);
    int64_t dropped = stats->rows[SK_ALL_ROWS];
    memcpy(stats->rows, rows, sizeof rows);
    if (stats->share->team->size == 1) {
        write_pieces(stats, pieces, NULL, dropped);
        free(pieces.items);
        return waited;
    }
    stats->commit = sk_alloc(1, sizeof *stats->commit);
    stats->commit->pieces = pieces;
    if (stats->writer >= 0) {
        expect_from_ranks(stats);
    }
    send_own(stats, dropped);
    return waited;
}
