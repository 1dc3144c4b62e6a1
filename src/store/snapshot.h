/* A snapshot: every creature's place and traits, and every cell's ground and plant, at one tick. */
#ifndef SK_STORE_SNAPSHOT_H
#define SK_STORE_SNAPSHOT_H

#include "parallel/share.h"

/* Collective. Every unit must be at the end of `tick`. It changes nothing and draws nothing. */
void sk_snapshot_write(const char *path, const sk_share *share, int64_t tick);

/* About how many bytes one takes with this many creatures. */
double sk_snapshot_size(const sk_plan *plan, double creatures);

#endif
