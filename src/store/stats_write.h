/* The second half of a commit, among the writers alone.
 *
 * A writer has gathered a range of islands, which is a slice of every row of every variable.
 * Written as they are, the slices would interleave on disk, and a parallel file system would pass
 * its locks to and fro. So the commit's rows are laid end to end, variable after variable, each
 * writer takes an equal part of that, and they swap slices. A variable then gets one contiguous
 * write, or one more wherever a part ends within it. */
#ifndef SK_STORE_STATS_WRITE_H
#define SK_STORE_STATS_WRITE_H

#include "store/stats.h"

/* A writer's islands with their new rows. */
typedef struct {
    uint32_t first, end;
    size_t rows;
    bool closes;            /* the last of them is the closing row */
    const double **islands; /* where each one's rows start */
} sk_gathered_rows;

/* The first island of a writer's range; for writer_count, the number of islands. */
uint32_t sk_stats_first_island(const sk_stats *stats, int writer);

/* Collective among the writers. Writes the rows after `rows_done`, and adds them to the sums. */
void sk_stats_write(sk_stats *stats, const sk_gathered_rows *mine);

#endif
