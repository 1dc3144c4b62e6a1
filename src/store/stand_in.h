/* Keeping a full disk from HDF5, in a process that must outlive it.
 *
 * HDF5 survives a failed write of a dataset's values, but not one of its own metadata: the file
 * then cannot be closed, and the library crashes at exit. So metadata goes to a file in memory that
 * stands in for the real one, and is copied to disk afterwards by code that can fail cleanly. */
#ifndef SK_STORE_STAND_IN_H
#define SK_STORE_STAND_IN_H

#include <stdbool.h>

typedef struct {
    bool active;
    int real, memory; /* descriptors */
} sk_stand_in;

/* Makes HDF5's `descriptor` one of a file in memory: a copy of what it was, or else empty. The real
 * file stays open, since HDF5 would take any other that got its inode for it. False sets errno. */
bool sk_stand_in_begin(sk_stand_in *stand_in, int descriptor, bool copies);

/* Closes both, after copying the one in memory to the real one if it `writes`. False sets errno.
 * Safe on {0}. */
bool sk_stand_in_end(sk_stand_in *stand_in, bool writes);

#endif
