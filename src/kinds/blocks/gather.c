/* Gathering what a batch needs from bodies, traits and circuits. Words are copied into lanes as
 * they are, and then picked apart for all at once. */
#include <string.h>

#include "base/prefetch.h"
#include "kinds/blocks/batch.h"

typedef struct {
    _Alignas(SK_CACHE_LINE) uint32_t ages[SK_BATCH];
    uint32_t feelings[SK_BATCH], states[SK_BATCH];
    float sights[SK_BATCH], speeds[SK_BATCH];
} words;

_Static_assert(offsetof(sk_body, wound) == offsetof(sk_body, meal) + sizeof(int16_t),
               "a meal and a wound are read as one word");

SK_ALWAYS_INLINE void copy_words(sk_batch *restrict batch, words *restrict copied)
{
    const sk_pool *pool = &batch->population->living;
    const size_t mind_size = pool->mind_size, trait_count = pool->trait_count;
    const sk_body *body = batch->bodies;
    const unsigned char *mind = batch->minds;
    const float *traits = batch->traits;
    /* Prefetching never faults, so these may be past the last. */
    sk_prefetch(body + batch->onward, sizeof(sk_body[SK_BATCH]));
    sk_prefetch(traits + batch->onward * (ptrdiff_t)trait_count,
                sizeof(float[SK_BATCH][SK_RELAXATION + 1]));
    sk_facts *facts = &batch->facts;
    for (size_t i = 0, count = batch->count; i < count; i++, body++) {
        facts->cells[i] = body->cell;
        facts->headings[i] = body->heading;
        facts->energies[i] = body->energy;
        copied->ages[i] = body->age;
        memcpy(&copied->feelings[i], (const char *)body + offsetof(sk_body, meal),
               sizeof(uint32_t));
        const sk_circuit *circuit = (const sk_circuit *)mind;
        copied->states[i] = circuit->state;
        sk_prefetch(mind + circuit->tail_at, SK_CIRCUIT_TAIL);
        copied->sights[i] = traits[SK_SIGHT];
        copied->speeds[i] = traits[SK_SPEED];
        mind += mind_size;
        traits += trait_count;
    }
}

/* Rounds a trait up or down, by 16 random bits, so that its fraction counts too. */
SK_ALWAYS_INLINE uint32_t whole(float trait, uint32_t luck)
{
    return ((uint32_t)(int32_t)(trait * 65536) + (luck & UINT16_MAX)) >> 16;
}

SK_ALWAYS_INLINE uint32_t two_bits(size_t i, bool low, bool high)
{
    return sk_lane_bit(i, low) | sk_lane_bit(i, high) << SK_BATCH;
}

SK_ALWAYS_INLINE void pick_apart(sk_batch *restrict batch, const words *restrict copied)
{
    uint32_t lucks[SK_BATCH];
    SK_EACH_LANE
    {
        lucks[i] = (uint32_t)(batch->luck->senses[i] >> 16);
    }
    uint32_t circuits = 0, senses = 0, learners = 0,
             reads = 0; /* with two sets of bits in a word */
    SK_EACH_LANE
    {
        uint32_t state = copied->states[i];
        int32_t range = batch->facts.ranges[i] = (int32_t)whole(copied->sights[i], lucks[i]);
        batch->deeds[i] = (state & SK_HEALING) | whole(copied->speeds[i], lucks[i] >> 16)
                                                     << SK_STEPS_AT;
        circuits |= two_bits(i, state & SK_IS_WIDE, state & SK_IS_CURIOUS);
        senses |= two_bits(i, state & SK_SENSES_MARKS, range > SK_VIEW_BORDER);
        learners |=
            two_bits(i, copied->feelings[i], (copied->ages[i] + 1) % SK_BLOCKS_RELAX_TICKS == 0);
        reads += state >> SK_WORKING_SENSORS_AT;
    }
    batch->wide = circuits & UINT16_MAX;
    batch->in_fours = ((1U << batch->count) - 1) & ~batch->wide;
    batch->curious = circuits >> SK_BATCH;
    batch->marking = senses & UINT16_MAX;
    batch->farsighted = senses >> SK_BATCH;
    batch->felt = learners & UINT16_MAX;
    batch->relaxing = learners >> SK_BATCH;
    batch->reads += reads;
}

SK_ALWAYS_INLINE void gather(sk_batch *batch)
{
    words copied;
    if (batch->count < SK_BATCH) {
        copied = (words){0};
        batch->facts = (sk_facts){0};
    }
    copy_words(batch, &copied);
    pick_apart(batch, &copied);
}

SK_FOR_EACH_WIDTH(sk_blocks_gather, gather, sk_batch *)
