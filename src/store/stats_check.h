/* Checking that a stats.h5 is a run's own, and holds the rows that the run wrote. It changes
 * nothing. SK_FAILED means that the file is lost, foreign or damaged; SK_BAD_INPUT, that it cannot
 * be read just now, or by this release, and may be sound. */
#ifndef SK_STORE_STATS_CHECK_H
#define SK_STORE_STATS_CHECK_H

#include "store/stats_layout.h"

typedef struct {
    int64_t rows_done[SK_ROW_SETS];
    bool foreign;     /* its config is that of another run */
    bool fits;        /* it is as sk_stats_create would lay it out for this very config */
    char absent[256]; /* the series that it lacks, for a message */
} sk_stats_state;

/* From one rank. `stored` is the config as a checkpoint printed it, or NULL. */
sk_status sk_stats_examine(const char *path, const sk_config *config, const char *stored,
                           sk_stats_state *state, sk_error *error);

/* Collective; each rank reads a part. Fills in `sums` for each series, from the first `rows` and,
 * if the run is `complete`, any closing row after them. */
sk_status sk_stats_sum(const char *path, const sk_config *config, int64_t rows, bool complete,
                       const sk_team *team, sk_series_sums *sums, sk_error *error);

/* From one rank. Checks the coordinates of the first `rows`, or of all if that is negative. */
sk_status sk_stats_check_coordinates(const char *path, const sk_config *config, int64_t rows,
                                     sk_error *error);

/* From one rank. Checks that births, deaths and migrants account for the population in the first
 * `rows`, unless any of them is omitted. */
sk_status sk_stats_check_ledger(const char *path, const sk_plan *plan, int64_t rows,
                                sk_error *error);

#endif
