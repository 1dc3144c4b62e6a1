/* What a live simulation (skerry/sim.h) is: a sim of all the islands, the config that it owns, and
 * all that a run would have written so far. Rows of statistics and births stay in the demes.
 * A replay (skerry/replay.h) keeps none of those, and may have only one of the islands. */
#ifndef SK_SIM_LIVE_H
#define SK_SIM_LIVE_H

#include "config/config.h"
#include "sim/pedigree.h"
#include "sim/table.h"

typedef struct {
    int64_t tick;
    sk_table *table; /* an array for each of sk_snapshot_columns */
} sk_kept_snapshot;

/* How much a simulation holds. Zero is everything. */
typedef struct {
    bool is_replay;
    const char *island; /* the name or number of its only one */
    bool empty;         /* it has none */
} sk_extent;

struct sk_simulation {
    sk_config *config;
    const sk_registry *registry; /* for sk_live_configure, as sk_config_unpack_with takes it */
    sk_sim sim;
    int64_t *missing_rows; /* at the start of each variable of the census, and then of `flow` */
    sk_kept_snapshot *snapshots;
    size_t snapshot_count, snapshot_capacity;
    int64_t checked_until; /* the events are known to be sound up to this tick */
    int64_t stretch;       /* ticks, when a step has a limit of time */
    double memory_checked; /* on sk_clock */
    int32_t threads;
    bool shares_threads; /* nobody asked for that many */
    bool broken;
    bool is_replay;
    int64_t exact_until;   /* as sk_replay_exact_until */
    sk_diary *diary;       /* of the creature that a replay follows, or NULL */
    sk_pedigree *pedigree; /* these two may be NULL as well; see sim/observers.h */
    sk_genome_log *genome_log;
};

/* Fills a zeroed simulation with a config from sk_config_pack, and with islands that are ready to
 * be founded or read at `tick`. `ticks` is as for sk_config_unpack. Free is safe after a failure.
 */
sk_status sk_live_configure(sk_simulation *live, const sk_buffer *packed, int32_t ticks,
                            sk_error *error);
sk_status sk_live_add_islands(sk_simulation *live, sk_extent extent, int64_t tick, sk_error *error);
void sk_live_free(sk_simulation *live);

/* Fails for NULL, and for one that a fault has broken. */
sk_status sk_live_check_sound(const sk_simulation *live, sk_error *error);

/* The deme of an island; or NULL, with an error, if there is none or it is not held. */
sk_deme *sk_live_island(const sk_sim *sim, int64_t island, sk_error *error);

/* The extent that it has. The name lasts as long as its config. */
sk_extent sk_live_extent(const sk_simulation *live);

/* Keeps a snapshot of this tick, if one is due and it has none. */
void sk_live_snapshot(sk_simulation *live);
void sk_live_keep_snapshot(sk_simulation *live, int64_t tick, sk_table *table);

/* Checks that the events are sound up to a tick that may be past the config's end. */
sk_status sk_live_check_until(sk_simulation *live, int64_t tick, sk_error *error);

/* Runs one stretch of ticks, which ends at `until` or sooner. */
void sk_live_step(sk_simulation *live, int64_t until);

/* About how many bytes it takes. */
double sk_live_bytes(const sk_simulation *live);

/* live_copy.c: fills a zeroed `copy` with that much of `live`. With an event, that is added to the
 * copy's config, and `notes` gets the lines that are about it. */
sk_status sk_live_copy(sk_simulation *copy, sk_simulation *live, sk_extent extent,
                       const char *event, sk_buffer *notes, sk_error *error);

/* Likewise, fills `next` with the start of a branch of `live`, which has that config. */
sk_status sk_live_branch(sk_simulation *next, sk_simulation *live, sk_config *config,
                         sk_error *error);

#endif
