/* Keeping a full disk from HDF5, in a process that must outlive it.
 *
 * HDF5 survives a failed write of a dataset's values, but not one of its own metadata: the file
 * then cannot be closed, and the library crashes at exit. So metadata goes to a file in memory that
 * stands in for the real one, and is copied to disk afterwards by code that can fail cleanly. */
#ifndef SK_STORE_STAND_IN_H
#define SK_STORE_STAND_IN_H

#include <stdbool.h>

/* Makes HDF5's `descriptor` one of a file in memory: a copy of what it was, or else empty. Returns
 * another descriptor of that file, or -1 with errno. */
int sk_stand_in_begin(int descriptor, bool copies);

/* Closes that one, after writing its contents to `path` unless that is NULL. False sets errno. */
bool sk_stand_in_end(int stand_in, const char *path);

#endif
