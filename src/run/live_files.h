/* Between a live simulation and a run folder. Only one thread at a time may be in these, since HDF5
 * need not be built for more. */
#ifndef SK_RUN_LIVE_FILES_H
#define SK_RUN_LIVE_FILES_H

#include "run/journal.h"
#include "sim/live.h"
#include "store/folder.h"
#include "store/lock.h"

/* live_load.c: these fill a zeroed simulation, and refuse one that cannot fit in memory. Their
 * notes are held in the journal. */
sk_status sk_live_create(sk_simulation *live, const sk_config_source *source, sk_extent extent,
                         sk_journal *journal, sk_error *error);
sk_status sk_live_load(sk_simulation *live, const char *run, int64_t tick, sk_extent extent,
                       sk_journal *journal, sk_error *error);

/* Likewise, at tick 0 of another's config. */
sk_status sk_live_restart(sk_simulation *live, sk_simulation *other, sk_extent extent,
                          sk_error *error);

/* Refuses to take this many more bytes if they cannot fit. */
sk_status sk_live_check_memory(double bytes, sk_error *error);

/* live_save.c. What a save holds is the caller's, so that it is let go however the save ends. */
typedef struct {
    sk_folder folder, stage;
    sk_lock lock;
    bool is_new;
} sk_saving;

sk_status sk_live_save(sk_simulation *live, sk_saving *saving, const char *root, bool force,
                       sk_error *error);
void sk_saving_free(sk_saving *saving);

/* Adds the closing row to the demes if this tick has one; and takes it away again. */
void sk_live_close_rows(sk_simulation *live);
void sk_live_reopen_rows(sk_simulation *live);

#endif
