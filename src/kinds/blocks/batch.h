/* Brains think in batches, and each stage goes through a whole batch. The loops are then short and
 * their iterations independent, so the CPU overlaps them, and it has few branches to predict. */
#ifndef SK_KINDS_BLOCKS_BATCH_H
#define SK_KINDS_BLOCKS_BATCH_H

#include "kinds/blocks/circuit.h"
#include "world/view.h"

enum { SK_BATCH = SK_VIEW_LANES };

/* Creatures in successive slots. */
typedef struct {
    const sk_population *population;
    const sk_blocks *blocks;
    uint32_t count;
    sk_body *bodies;
    const float *traits;
    unsigned char *minds;
    sk_blocks_intent *intents;
    ptrdiff_t onward; /* from a mind to the one that takes its place in the next batch */
    float *sheets;
    uint64_t sense_luck[SK_BATCH], action_luck[SK_BATCH];

    int64_t reads;
    sk_view view;
    _Alignas(SK_CACHE_LINE) float readings[SK_READINGS][SK_BATCH];
} sk_batch;

static inline sk_circuit *sk_batch_circuit(const sk_batch *batch, size_t i)
{
    return (sk_circuit *)(batch->minds + i * batch->population->living.mind_size);
}

static inline const float *sk_batch_traits(const sk_batch *batch, size_t i)
{
    return batch->traits + i * batch->population->living.trait_count;
}

/* senses.c */

/* Sets the readings that are the same for a whole tick. The others start as 0. */
void sk_blocks_prepare_senses(sk_batch *batch);

/* Reads the sensors, lays their signals on the sheets, and starts each creature's intent. */
void sk_blocks_sense(sk_batch *batch, sk_simd simd);

/* signals.c: runs the passes, and completes the intents. */
void sk_blocks_signal(sk_batch *batch, sk_simd simd);

#endif
