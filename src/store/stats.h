/* Writing stats.h5: flat, valid as netCDF-4, and readable whenever the writer is killed.
 *
 * It is laid out in full before the run, so a commit changes no metadata: it writes rows, syncs,
 * and only then raises `rows_done`. */
#ifndef SK_STORE_STATS_H
#define SK_STORE_STATS_H

#include "parallel/share.h"
#include "store/stats_pieces.h"

/* What a new file starts with. */
typedef struct {
    /* Rows to copy from the file that is there now, for a run that is at `tick`. In a series that
     * it lacks, they are marked missing. */
    int64_t kept_rows, tick;
    const int64_t
        *missing_rows; /* or else, for each series: how many of those to come are missing */
} sk_stats_origin;

/* From one rank: writes a new file and renames it into place. `faults` is as in store/h5.h. */
void sk_stats_create(const char *path, const sk_config *config, sk_stats_origin origin,
                     sk_error *faults);

/* From one rank, while no team has it open: lowers `rows_done`, durably. */
void sk_stats_rewind(const char *path, const sk_plan *plan, int64_t rows);

typedef struct {
    hid_t dataset;
    int64_t missing_rows;
} sk_open_series;

typedef struct sk_commit sk_commit;

typedef struct {
    const sk_share *share;
    int writer_count;
    int writer; /* this rank's place among the writers, or -1 */
    sk_team writers;
    sk_h5 file;
    sk_open_series *series;
    hid_t done[SK_ROW_SETS];
    int64_t rows[SK_ROW_SETS]; /* that are done, or on their way */
    sk_commit *commit;         /* the one that is under way, or NULL */
    sk_series_sums *sums;      /* this rank's part, for each series */
} sk_stats;

/* These are collective. `sums` are those of the rows that are done, for each series; NULL if there
 * are no rows. Close is safe on {0}. */
void sk_stats_open(sk_stats *stats, const char *path, const sk_share *share, int64_t rows_done,
                   const sk_series_sums *sums, sk_error *faults);
void sk_stats_close(sk_stats *stats);

/* Begins to store the rows that the demes hold at this tick, with any closing row; the demes may
 * then drop them. They are on disk after two calls to advance, or one to finish, which must come
 * before the sums are gathered, islands move or the file is closed. Alone, a rank stores them at
 * once. Each returns the seconds that it waited for other ranks. */
double sk_stats_commit(sk_stats *stats, int64_t tick);
double sk_stats_advance(sk_stats *stats);
double sk_stats_finish(sk_stats *stats);

/* Adds an sk_series_sums to `out` for each series in the file. Nothing is added for {0}. */
void sk_stats_gather_sums(const sk_stats *stats, sk_buffer *out);

/* The rest is for stats_commit.c. A writer serves the ranks from its own up to the next writer's,
 * which spreads the writers over the nodes. */
int sk_stats_rank_of(const sk_stats *stats, int writer);
int sk_stats_writer_of(const sk_stats *stats, int rank);

/* Writes a piece, and adds it to the sums. */
void sk_stats_write(sk_stats *stats, const sk_piece *piece, char *values);

/* Collective among the writers, once all their pieces are written. */
void sk_stats_raise_rows_done(sk_stats *stats);

#endif
