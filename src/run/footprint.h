/* The memory and disk that a run takes, reckoned before it starts and at the population that it
 * starts with. The figures err on the low side, since a run is refused by them. */
#ifndef SK_RUN_FOOTPRINT_H
#define SK_RUN_FOOTPRINT_H

#include "store/checkpoint.h"

/* Bytes over a run's islands. */
typedef struct {
    double total, largest, smallest;
} sk_spread;

typedef struct {
    double island_count;
    sk_spread memory;
    sk_spread address_space; /* with the room that is kept for births */
    sk_spread full;          /* memory, if the largest creatures filled the land */
} sk_footprint;

/* `from` is the checkpoint that it starts from, or NULL for founders. */
sk_footprint sk_footprint_of(const sk_plan *plan, const sk_checkpoint *from);
sk_footprint sk_footprint_of_island(const sk_plan *plan, const sk_checkpoint *from,
                                    uint32_t island);

typedef struct {
    double statistics, snapshots, checkpoint; /* bytes; the last is of one */
    int64_t snapshot_count;
    int64_t checkpoints; /* that are sure to be there at once */
} sk_disk_need;

/* From the tick of `from`, or from founders, to the end. */
sk_disk_need sk_disk_need_of(const sk_config *config, const sk_checkpoint_summary *from);

static inline double sk_disk_need_total(const sk_disk_need *need)
{
    return need->statistics + need->snapshots + need->checkpoint * (double)need->checkpoints;
}

#endif
