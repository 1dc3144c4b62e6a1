/* Reading a stored run's samples and lineage log, for sk_tree_sequence in skerry/sim.h. */
#ifndef SK_RUN_TREE_SEQUENCE_H
#define SK_RUN_TREE_SEQUENCE_H

#include "run/source.h"
#include "sim/genealogy.h"
#include "store/lineage.h"

/* All that the work holds, so that it can be freed after a lack of memory too. Set `options`, and
 * zero the rest. */
typedef struct {
    const sk_tree_options *options;
    sk_table *table; /* the result, which free leaves alone */

    int64_t tick;
    int32_t species;
    sk_genealogy genealogy;
    sk_folder folder; /* the run, and then each of its parents in turn */
    sk_source source; /* the config of that folder */
    sk_segment segment;
    sk_buffer batches;
} sk_tracing;

/* An sk_work, whose context is an sk_tracing. */
sk_status sk_tracing_perform(void *context, sk_error *error);

void sk_tracing_free(sk_tracing *tracing);

#endif
