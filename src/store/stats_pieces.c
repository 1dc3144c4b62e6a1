#include "store/stats_pieces.h"

#include "base/maths.h"

/* A stripe of a parallel file system is seldom larger, so a larger write would gain nothing. */
enum { PIECE_BYTES = 4 << 20 };

size_t sk_piece_bytes(const sk_piece *piece, const sk_plan *plan, uint32_t first, uint32_t end)
{
    first = first > piece->first ? first : piece->first;
    end = end < piece->end ? end : piece->end;
    return first < end
               ? sk_series_width(plan, piece->series, first, end) * sk_series_bytes(piece->type)
               : 0;
}

static int64_t row_bytes(const sk_piece *piece, const sk_plan *plan)
{
    return (int64_t)sk_piece_bytes(piece, plan, piece->first, piece->end);
}

static void add_in_parts(sk_pieces *pieces, const sk_plan *plan, sk_piece whole)
{
    int64_t bytes = row_bytes(&whole, plan);
    if (bytes == 0) {
        return;
    }
    int64_t rows_a_piece = sk_max(1, PIECE_BYTES / bytes);
    int64_t parts_a_row = sk_min((bytes + PIECE_BYTES - 1) / PIECE_BYTES, whole.end);
    for (int64_t row = 0; row < whole.rows; row += rows_a_piece) {
        for (int64_t part = 0; part < parts_a_row; part++) {
            sk_piece piece = whole;
            piece.row += row;
            piece.rows = sk_min(rows_a_piece, whole.rows - row);
            piece.first = (uint32_t)(whole.end * part / parts_a_row);
            piece.end = (uint32_t)(whole.end * (part + 1) / parts_a_row);
            pieces->items =
                sk_reserve(pieces->items, &pieces->capacity, pieces->count + 1, sizeof piece);
            pieces->items[pieces->count++] = piece;
        }
    }
}

/* With the pieces laid end to end, each goes to the writer in whose share its middle falls. */
static void deal(sk_pieces *pieces, const sk_plan *plan, int writers)
{
    int64_t total = 0, before = 0;
    for (size_t p = 0; p < pieces->count; p++) {
        total += pieces->items[p].rows * row_bytes(&pieces->items[p], plan);
    }
    for (size_t p = 0; p < pieces->count; p++) {
        int64_t bytes = pieces->items[p].rows * row_bytes(&pieces->items[p], plan);
        pieces->items[p].writer = (int)((before + bytes / 2) * writers / (total + 1));
        before += bytes;
    }
}

sk_pieces sk_pieces_of(const sk_plan *plan, const int64_t done[SK_ROW_SETS], int64_t tick,
                       int writers)
{
    sk_pieces pieces = {0};
    for (size_t v = 0; v < sk_series_count(plan); v++) {
        sk_series series = sk_series_at(plan, v);
        int64_t first = done[series.set];
        if (series.name) {
            add_in_parts(&pieces, plan,
                         (sk_piece){v, series.set, series.type, first,
                                    sk_rows_taken(plan, series.set, tick) - first,
                                    .end = plan->model.island_count});
        }
    }
    deal(&pieces, plan, writers);
    return pieces;
}

char *sk_piece_pack(const sk_piece *piece, const sk_sim *sim, int64_t dropped, char *to)
{
    for (int64_t row = piece->row; row < piece->row + piece->rows; row++) {
        size_t place = (size_t)(sk_row_place(sim->plan, piece->set, row) - dropped);
        for (const sk_deme *deme = sim->demes; deme < sim->demes + sim->count; deme++) {
            uint32_t island = deme->island.index;
            if (island >= piece->first && island < piece->end) {
                to = sk_series_put(to, sim->plan, piece->series, island,
                                   (const double *)deme->rows.data, place);
            }
        }
    }
    return to;
}
