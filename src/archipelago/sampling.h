/* At which ticks a run has rows of statistics.
 *
 * There are two sets of rows. One has every multiple of output.every. The thinned set has all of
 * those at first, and then only some; see sk_variable.is_thinned. Each set may end with a closing
 * row at the run's last tick, which a resume to a later tick drops. */
#ifndef SK_ARCHIPELAGO_SAMPLING_H
#define SK_ARCHIPELAGO_SAMPLING_H

#include "archipelago/plan.h"

typedef enum { SK_ALL_ROWS, SK_THINNED_ROWS, SK_ROW_SETS } sk_row_set;

/* How many rows a run has passed once it has reached this tick, without any closing row. */
int64_t sk_rows_until(const sk_plan *plan, sk_row_set set, int64_t tick);

/* How many of the set are among the first `rows` of all. */
int64_t sk_rows_among(const sk_plan *plan, sk_row_set set, int64_t rows);

/* Whether this tick has a row, other than a closing one. */
bool sk_rows_include(const sk_plan *plan, sk_row_set set, int64_t tick);

/* Whether it has a closing row. If any set has, the thinned one has. */
bool sk_rows_close(const sk_plan *plan, sk_row_set set, int64_t tick);

/* As sk_rows_until, with any closing row. */
int64_t sk_rows_taken(const sk_plan *plan, sk_row_set set, int64_t tick);

/* Whether the run is long enough for the two sets to differ. */
bool sk_rows_are_thinned(const sk_plan *plan);

int64_t sk_row_tick(const sk_plan *plan, sk_row_set set, int64_t row);

/* Which of the rows that a deme takes holds this one. Its closing row serves both sets. */
int64_t sk_row_place(const sk_plan *plan, sk_row_set set, int64_t row);

#endif
