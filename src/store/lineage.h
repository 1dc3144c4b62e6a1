/* The lineage log: who was born to whom, written a segment at a time. */
#ifndef SK_STORE_LINEAGE_H
#define SK_STORE_LINEAGE_H

#include "parallel/share.h"

#define SK_LINEAGE_FORMAT "Skerry lineage"

enum { SK_LINEAGE_ROW_BYTES = 34 }; /* on disk */

/* The bytes of memory that this rank's unwritten rows take. */
double sk_lineage_held(const sk_share *share);

/* Collective. Writes the rows that the islands hold, which are of these ticks, and empties them. */
void sk_lineage_write(const char *path, const sk_share *share, int64_t first_tick,
                      int64_t last_tick);

#endif
