/* One target's vector kernels, which kernels.c includes once for each. They match reference.c bit
 * for bit, but skip whatever cannot change. */

#define BYTES KERNEL(bytes)
#define WORDS KERNEL(words)
#define AT(pointer) (*(BYTES *)(pointer))
#define SPLAT(byte) ((BYTES){0} + (uint8_t)(byte))
#define SPLAT_WORD(word) ((WORDS){0} + (uint16_t)(word))

typedef uint8_t BYTES __attribute__((vector_size(LANES), aligned(1), may_alias));
typedef uint16_t WORDS __attribute__((vector_size(LANES)));

/* (byte x factor) >> 16, with a factor in each word for its even byte, and one for its odd. */
TARGET SK_ALWAYS_INLINE BYTES KERNEL(scale)(BYTES bytes, WORDS even, WORDS odd)
{
    return (BYTES)(HIGH((WORDS)bytes & 255, even) | HIGH((WORDS)bytes >> 8, odd) << 8);
}

TARGET SK_ALWAYS_INLINE BYTES KERNEL(retain)(BYTES bytes, uint32_t retention)
{
    WORDS factor = SPLAT_WORD(retention);
    return retention == SK_BIO_WHOLE ? bytes : KERNEL(scale)(bytes, factor, factor);
}

/* From `yes` where the mask is all ones, and from `no` where it is 0. */
TARGET SK_ALWAYS_INLINE BYTES KERNEL(blend)(BYTES mask, BYTES yes, BYTES no)
{
    return (yes & mask) | (no & ~mask);
}

/* For the vector of elements that starts at `first`, all ones in those below `end`. */
TARGET SK_ALWAYS_INLINE BYTES KERNEL(lanes_below)(size_t first, size_t end)
{
    return AT(EDGE + SK_BIO_MOST_CONCEPTS + first - end);
}

/* From 128 bytes, for indexes below that. */
TARGET SK_ALWAYS_INLINE BYTES KERNEL(look_up)(const uint8_t *bytes, BYTES index)
{
#ifdef PICK_128
    return PICK_128(bytes, index);
#else
    BYTES found = {0};
    for (unsigned first = 0; first < 128; first += 16) {
        found |= PICK_OR_0(TABLE(bytes + first), index ^ SPLAT(first));
    }
    return found;
#endif
}

#include "kinds/biochem/vector_chemistry.h"
#include "kinds/biochem/vector_lobes.h"

#include "kinds/biochem/vector_concepts.h"
#if LANES <= 32
#include "kinds/biochem/vector_dendrites.h"
#else
#include "kinds/biochem/vector_decide_512.h"
#endif
#include "kinds/biochem/vector_reinforce.h"

static const sk_bio_kernels KERNEL(kernels) = {
    KERNEL(emit),     KERNEL(receive), KERNEL(react),         KERNEL(decay),     KERNEL(perceive),
    KERNEL(conceive), KERNEL(decide),  KERNEL(fire_decision), KERNEL(reinforce), NARROW(drift)};

#undef KERNEL
#undef TARGET
#undef LANES
#undef TABLE
#undef NONZERO
