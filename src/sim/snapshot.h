/* A snapshot: every creature's place, traits and genes, and every cell's ground and plant, at one
 * tick. Taking one changes nothing and draws nothing. */
#ifndef SK_SIM_SNAPSHOT_H
#define SK_SIM_SNAPSHOT_H

#include "sim/table.h"

typedef enum {
    SK_OF_CREATURES = 1,
    SK_OF_CELLS = 2,
    SK_OF_GENES = 4, /* of the species that have more than unlinked markers */
    SK_OF_SNAPSHOT = 7,
    SK_OF_ALL_GENES = 8
} sk_snapshot_part;

sk_columns sk_snapshot_columns(const sk_model *model, sk_snapshot_part part, sk_arena *arena);

/* The object of a snapshot's attributes. */
cJSON *sk_snapshot_attributes(const sk_plan *plan, int64_t tick, sk_snapshot_part part);

/* About how many bytes one takes with this many creatures. */
double sk_snapshot_size(const sk_plan *plan, double creatures);

#endif
