/* The writes of one commit. Each piece is one contiguous stretch of a series: all of its new rows,
 * unless they are large. Every rank works out the same list.
 *
 * Between ranks, values go as they will be stored, and in the order of the pieces, then of rows,
 * then of islands. So a message needs no index, and joining messages is all that a writer does. */
#ifndef SK_STORE_STATS_PIECES_H
#define SK_STORE_STATS_PIECES_H

#include "sim/sim.h"
#include "store/stats_layout.h"

typedef struct {
    size_t series;
    sk_row_set set;
    sk_number type;
    int64_t row, rows;
    uint32_t first, end; /* its islands: all of them, or else it has one row */
    int writer;
} sk_piece;

typedef struct {
    sk_piece *items; /* by writer */
    size_t count, capacity;
} sk_pieces;

/* Those for the rows after `done`, up to a tick, shared evenly among the writers. */
sk_pieces sk_pieces_of(const sk_plan *plan, const int64_t done[SK_ROW_SETS], int64_t tick,
                       int writers);

/* The bytes that those of its islands from `first` up to `end` have in one of its rows. */
size_t sk_piece_bytes(const sk_piece *piece, const sk_plan *plan, uint32_t first, uint32_t end);

/* Puts the sim's share of it at `to`, and returns the end. The demes lack their first `dropped`
 * rows. */
char *sk_piece_pack(const sk_piece *piece, const sk_sim *sim, int64_t dropped, char *to);

#endif
