/* The lineage log: who was born to whom, written a segment at a time. */
#ifndef SK_STORE_LINEAGE_H
#define SK_STORE_LINEAGE_H

#include "parallel/share.h"

#define SK_LINEAGE_FORMAT "Skerry lineage"

enum { SK_LINEAGE_ROW_BYTES = 34 }; /* on disk */

/* The bytes of memory that this rank's unwritten rows take. */
double sk_lineage_held(const sk_share *share);

/* Collective. Writes the rows that the islands hold, which are of these ticks. `faults` is as in
 * store/h5.h. */
void sk_lineage_write(const char *path, const sk_share *share, int64_t first_tick,
                      int64_t last_tick, sk_error *faults);

/* Adds a segment's rows to those that the islands hold. The sim must have them all. */
sk_status sk_lineage_read(const char *path, const sk_sim *sim, sk_error *error);

#endif
