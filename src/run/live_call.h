/* What the public calls on a live simulation share. They are in the files that end in _api.c. Each
 * does its work under sk_try, so that no fault ends the process. */
#ifndef SK_RUN_LIVE_CALL_H
#define SK_RUN_LIVE_CALL_H

#include "sim/live.h"

/* Less than this is not worth the reading of the machine's limits. */
#define SK_BYTES_WORTH_CHECKING 32e6

/* As sk_try, but it refuses a simulation that is NULL or broken. */
sk_status sk_live_try(const sk_simulation *live, sk_work *work, void *context, sk_error *error);

/* Fails for a replay. */
sk_status sk_live_require_records(const sk_simulation *live, sk_error *error);

/* The rest end a call, and return its `status`. */

/* Takes away the closing row, which a call that failed part-way may have left in place. */
sk_status sk_live_with_rows_reopened(sk_simulation *live, sk_status status);

/* Hand what was made to the caller; or, after a failure, free it and hand over NULL. */
sk_status sk_give_table(sk_status status, sk_table *const *made, sk_table **table);
sk_status sk_give_text(sk_status status, sk_buffer *made, char **text);

#endif
