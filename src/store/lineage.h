/* The lineage log on disk: who was born to whom, written a segment at a time. */
#ifndef SK_STORE_LINEAGE_H
#define SK_STORE_LINEAGE_H

#include "parallel/share.h"
#include "sim/table.h"
#include "store/folder.h"

#define SK_LINEAGE_FORMAT "Skerry lineage"

enum { SK_LINEAGE_ROW_BYTES = 34 }; /* on disk, without breakpoints */

/* What they add to a row on average, on disk as in memory. */
double sk_breakpoint_bytes(const sk_species *species);

/* The bytes of memory that this rank's unwritten rows take. */
double sk_lineage_held(const sk_share *share);

/* Collective. Writes the rows that the islands hold, which are of these ticks. `faults` is as in
 * store/h5.h. */
void sk_lineage_write(const char *path, const sk_share *share, int64_t first_tick,
                      int64_t last_tick, sk_error *faults);

/* A segment in memory. Its rows are in order of island, and then of time. */
typedef struct {
    sk_table *table;
    size_t count;
    const int64_t *id, *mother, *father;
    const uint32_t *tick, *island;
    const uint8_t *species, *origin;
    const int32_t *counts; /* NULL unless the plan logs breakpoints */
    const int64_t *at;
} sk_segment;

/* Reads a segment of a run with this plan, and checks it. Free is safe after a failure. */
sk_status sk_segment_read(sk_segment *segment, const sk_folder *folder, sk_span span,
                          const sk_plan *plan, sk_error *error);
void sk_segment_free(sk_segment *segment);

static inline sk_descent sk_segment_descent(const sk_segment *segment, size_t row)
{
    return (sk_descent){segment->id[row],   segment->mother[row],  segment->father[row],
                        segment->tick[row], segment->species[row], segment->origin[row]};
}

/* `before` is how many the earlier rows have. */
static inline sk_breakpoints sk_segment_breakpoints(const sk_segment *segment, size_t row,
                                                    size_t before)
{
    if (!segment->counts) {
        return (sk_breakpoints){{0}};
    }
    return (sk_breakpoints){{segment->counts[2 * row], segment->counts[2 * row + 1]},
                            segment->at + before};
}

/* Adds a segment's rows to those that the islands hold. The sim must have them all. */
sk_status sk_lineage_read(const sk_folder *folder, sk_span span, const sk_sim *sim,
                          sk_error *error);

#endif
