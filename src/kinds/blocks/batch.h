/* Brains think in batches, and each stage goes through a whole batch. The loops are then short and
 * their iterations independent, so the CPU overlaps them, and it has few branches to predict. */
#ifndef SK_KINDS_BLOCKS_BATCH_H
#define SK_KINDS_BLOCKS_BATCH_H

#include "kinds/blocks/circuit.h"
#include "world/view.h"

enum { SK_BATCH = SK_VIEW_LANES };
enum { SK_HERE, SK_AHEAD, SK_LEFT, SK_RIGHT, SK_WAYS };

/* What to add to a heading to look that way. */
static inline unsigned sk_way_turn(unsigned way)
{
    return way == SK_LEFT ? SK_DIRECTIONS - 1 : way == SK_RIGHT;
}

/* A large island's circuits come from far away, so each stage asks for a few of their lines. This
 * much is asked for a batch ahead, while sensing. Prefetching never faults, even past the last. */
enum { SK_CIRCUIT_HEAD = 4 * SK_CACHE_LINE };

/* What the senses start from, with a lane for each creature. Spare lanes are 0. */
typedef struct {
    _Alignas(SK_CACHE_LINE) uint32_t cells[SK_BATCH];
    uint32_t headings[SK_BATCH];
    int32_t energies[SK_BATCH], ranges[SK_BATCH];
} sk_facts;

typedef struct {
    _Alignas(SK_CACHE_LINE) uint64_t senses[SK_BATCH];
    uint64_t actions[SK_BATCH];
} sk_luck;

/* Creatures in successive slots. */
typedef struct {
    const sk_population *population;
    const sk_blocks *blocks;
    uint32_t count;
    sk_body *bodies;
    const float *traits;
    unsigned char *minds;
    sk_blocks_intent *intents;
    ptrdiff_t onward; /* in slots, to the next batch */
    const sk_luck *luck;
    float *sheets;
    int64_t reads;
    sk_view view;

    /* A bit for each creature. */
    uint32_t wide, in_fours; /* how its circuit is laid out */
    uint32_t curious;        /* can tell the colour or activity of another */
    uint32_t marking;        /* can sense a mark */
    uint32_t farsighted;     /* sees past the view's border */
    uint32_t felt;           /* has had a meal or a wound */
    uint32_t relaxing;

    sk_facts facts;
    uint32_t deeds[SK_BATCH]; /* as in sk_blocks_intent */
    /* Of the first thing each way, or of the plant here. */
    _Alignas(SK_CACHE_LINE) int32_t contents[SK_WAYS][SK_BATCH];
    float nearness[SK_WAYS][SK_BATCH];
    int32_t cues_shown[SK_BATCH], cues_on[SK_BATCH]; /* by the plant here, if the model has any */
    float readings[SK_READINGS][SK_BATCH];
} sk_batch;

static inline sk_circuit *sk_batch_circuit(const sk_batch *batch, size_t i)
{
    return (sk_circuit *)(batch->minds + i * batch->population->living.mind_size);
}

static inline const float *sk_batch_traits(const sk_batch *batch, size_t i)
{
    return batch->traits + i * batch->population->living.trait_count;
}

/* gather.c: fills in the facts and the bits, and starts each creature's deeds. */
void sk_blocks_gather(sk_batch *batch, sk_simd simd);

/* senses.c */

/* Sets the readings that are the same for a whole tick. */
void sk_blocks_prepare_senses(sk_batch *batch);

/* Sets the others, but for those of plants, which follow from `contents` and `nearness`. */
void sk_blocks_sense(sk_batch *batch, sk_simd simd);

/* niche_senses.c: then, for a species whose feeding matters, clears the `contents` that do not
 * suit. */
void sk_blocks_sense_niches(sk_batch *batch, sk_simd simd);

/* cue_senses.c: and then, in a model with cues, reads those of the plant here. */
void sk_blocks_sense_cues(sk_batch *batch, sk_simd simd);

/* signals.c and wide_avx512.c: each takes its own circuits from the readings to their deeds. */
void sk_blocks_signal(sk_batch *batch, sk_simd simd);
void sk_wide_signal(sk_batch *batch);

#endif
