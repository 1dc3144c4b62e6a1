/* stats.h5: flat, valid as netCDF-4, and readable whenever the writer is killed.
 *
 * It is laid out in full before the run, so a commit changes no metadata: it writes rows, syncs,
 * and only then raises `rows_done`. */
#ifndef SK_STORE_STATS_H
#define SK_STORE_STATS_H

#include "config/config.h"
#include "parallel/share.h"
#include "store/h5.h"

#define SK_STATS_FORMAT "Skerry statistics"

/* How many rows a run has once it has reached this tick. */
int64_t sk_stats_rows(const sk_config *config, int64_t tick);

/* About how many bytes the whole file takes. */
double sk_stats_size(const sk_config *config);

/* From one rank: writes a new file and renames it into place. The first `kept_rows` are copied
 * from the file that is there now. */
void sk_stats_create(const char *path, const sk_config *config, int64_t kept_rows);

typedef struct {
    int64_t rows_done;
    bool fits; /* it was made for this very config */
} sk_stats_state;

/* From one rank. */
sk_status sk_stats_examine(const char *path, const sk_config *config, sk_stats_state *state,
                           sk_error *error);

/* From one rank, while no team has it open: lowers `rows_done`, durably. */
void sk_stats_rewind(const char *path, int64_t rows);

typedef struct {
    const sk_share *share;
    int writer_count;
    int writer; /* this rank's place among the writers, or -1 */
    sk_team writers;
    sk_h5 file;
    hid_t *datasets; /* for each variable of the census, then flow, then rows_done */
    int64_t rows_done;
} sk_stats;

/* These are collective. Close is safe on {0}. */
void sk_stats_open(sk_stats *stats, const char *path, const sk_share *share, int64_t rows_done);
void sk_stats_close(sk_stats *stats);

/* Stores the rows that the units hold, and empties them. The run then has `rows` in all.
 * Returns the seconds that it waited for other ranks. */
double sk_stats_commit(sk_stats *stats, int64_t rows);

/* The shape of a variable over these rows and islands. */
sk_box sk_stats_box(const sk_census *census, const sk_variable *variable, hsize_t rows,
                    hsize_t islands);

#endif
