/* Whether a run folder still holds all that was recorded up to one of its checkpoints. */
#ifndef SK_RUN_AUDIT_H
#define SK_RUN_AUDIT_H

#include "store/checkpoint.h"
#include "store/folder.h"
#include "store/stats_check.h"

typedef struct {
    int64_t rows;         /* that the run has at the checkpoint, without a closing row */
    sk_series_sums *sums; /* of those, for each series */
    bool complete;        /* the checkpoint is at the last tick, and any closing row is sound */
    sk_stats_state stats;
} sk_audit;

/* Collective, and changes nothing. SK_FAILED means that statistics or lineage are missing, foreign
 * or damaged; anything else, that they could not be checked. Free is safe on {0}, and after a
 * failure. */
sk_status sk_audit_take(sk_audit *audit, const sk_folder *folder, const sk_config *config,
                        const sk_checkpoint *checkpoint, const sk_team *team, sk_error *error);
void sk_audit_free(sk_audit *audit);

/* From one rank, and without reading any rows: fails if stats.h5 is gone, foreign or too old. */
sk_status sk_audit_briefly(const sk_folder *folder, const sk_config *config,
                           const sk_checkpoint *checkpoint, sk_error *error);

/* From one rank, for a run that is to start over: fails if stats.h5 is sound, but another run's. */
sk_status sk_audit_start(const sk_folder *folder, const sk_config *config, sk_error *error);

/* How many of the snapshots up to this tick are not there. */
int64_t sk_audit_missing_snapshots(const sk_folder *folder, const sk_config *config, int64_t tick);

#endif
