/* The walk over an island's counts since the previous sample. They are packed by name, so that a
 * release can add, drop or reorder them and still read older checkpoints. */
#ifndef SK_WORLD_COUNTS_H
#define SK_WORLD_COUNTS_H

#include "world/island.h"

/* The island must have been visited first. Reading needs counts that are all 0. */
void sk_island_visit_tallies(sk_island *island, sk_codec *codec);

/* A list of counts whose length may differ when it is read. */
void sk_visit_counts(sk_codec *codec, const char *name, int64_t *counts, size_t count);

#endif
