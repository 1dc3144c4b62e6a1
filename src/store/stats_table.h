/* Between stats.h5 and the rows that a live simulation holds. */
#ifndef SK_STORE_STATS_TABLE_H
#define SK_STORE_STATS_TABLE_H

#include "sim/live.h"

/* What the file would hold, from the rows that the demes have, with any closing row. */
sk_table *sk_stats_table(const sk_simulation *live);

/* Gives the demes the first `rows` of the file. Those of a series that it lacks are missing, and
 * with no `path` all are. */
sk_status sk_stats_read_rows(sk_simulation *live, const char *path, int64_t rows, sk_error *error);

#endif
