/* Catches a failed write in the middle of a collective HDF5 call.
 *
 * HDF5 writes metadata from one rank while it flushes or closes a file. If that fails, the rank
 * skips a barrier that the others enter, and the call may never return. */
#ifndef SK_STORE_WRITE_WATCH_H
#define SK_STORE_WRITE_WATCH_H

/* Makes this thread's failed MPI-IO writes fatal, as faults of `path`. NULL ends the watch. */
void sk_watch_writes(const char *path);

/* For the hook on MPI's writes, which belongs to the process (see cli/process/launch_mpi.c). */
const char *sk_watched_file(void);

#endif
