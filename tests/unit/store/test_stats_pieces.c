/* Cutting a commit into contiguous writes. */
#include "store/stats_pieces.h"

#include <stdlib.h>

#include "fixture.h"

static int64_t bytes_of(const sk_piece *piece, const sk_plan *plan)
{
    return piece->rows * (int64_t)sk_piece_bytes(piece, plan, piece->first, piece->end);
}

/* Checks the pieces, and returns their bytes. */
static int64_t cut(const sk_plan *plan, int64_t rows_done, int64_t tick, int writers)
{
    sk_pieces pieces = sk_pieces_of(plan, (int64_t[SK_ROW_SETS]){rows_done}, tick, writers);
    int64_t total = 0;
    for (const sk_piece *piece = pieces.items; piece < pieces.items + pieces.count; piece++) {
        CU_ASSERT(piece->row >= rows_done && piece->row + piece->rows <= tick / 10 + 1);
        CU_ASSERT(piece->rows == 1 ||
                  (piece->first == 0 && piece->end == plan->model.island_count));
        CU_ASSERT(piece == pieces.items || piece->writer >= piece[-1].writer);
        CU_ASSERT(piece->writer < writers && bytes_of(piece, plan) <= 4 << 20);
        for (const sk_piece *other = pieces.items; other < piece; other++) {
            CU_ASSERT(other->series != piece->series || other->row + other->rows <= piece->row ||
                      other->end <= piece->first);
        }
        total += bytes_of(piece, plan);
    }
    free(pieces.items);
    return total;
}

TEST(every_new_row_is_written_once_however_many_write_and_however_often)
{
    fixture *world = fixture_open(
        "{'ticks': 1000, 'islands': {'count': 2000}, 'world': {'width': 2, 'height': 2},"
        "'output': {'every': 10}, 'species': {'a': {'kind': 'blocks'}}}");
    const sk_plan *plan = &world->config.plan;
    int64_t row = cut(plan, 0, 0, 1);
    CU_ASSERT(row > 0 && cut(plan, 1, 9, 1) == 0);
    for (int writers = 1; writers <= 9; writers += 4) {
        CU_ASSERT_EQUAL(cut(plan, 0, 1000, writers), 101 * row);
        CU_ASSERT_EQUAL(cut(plan, 40, 1000, writers), 61 * row);
    }
    fixture_close(world);
}
