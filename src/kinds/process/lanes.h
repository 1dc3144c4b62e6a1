/* Working on four structs at once: each of their 32-bit words becomes a quad, with a lane for each.
 */
#ifndef SK_KINDS_PROCESS_LANES_H
#define SK_KINDS_PROCESS_LANES_H

#include <stddef.h>
#include <string.h>

#include "skerry/kind.h"

typedef uint32_t sk_quad_unsigned __attribute__((vector_size(16)));

SK_ALWAYS_INLINE void sk_quad_transpose(sk_quad_bits to[SK_QUAD], const sk_quad_bits from[SK_QUAD])
{
    sk_quad_bits a = SK_QUAD_PICK(from[0], from[1], 0, 4, 1, 5);
    sk_quad_bits b = SK_QUAD_PICK(from[0], from[1], 2, 6, 3, 7);
    sk_quad_bits c = SK_QUAD_PICK(from[2], from[3], 0, 4, 1, 5);
    sk_quad_bits d = SK_QUAD_PICK(from[2], from[3], 2, 6, 3, 7);
    to[0] = SK_QUAD_PICK(a, c, 0, 1, 4, 5);
    to[1] = SK_QUAD_PICK(a, c, 2, 3, 6, 7);
    to[2] = SK_QUAD_PICK(b, d, 0, 1, 4, 5);
    to[3] = SK_QUAD_PICK(b, d, 2, 3, 6, 7);
}

/* Reads the first `count` 32-bit words (a multiple of four) of four structs, one to a lane. The
 * compiler drops those that are not used. */
SK_ALWAYS_INLINE void sk_quad_load(sk_quad_bits *words, size_t count, void *const structs[SK_QUAD])
{
#pragma GCC unroll 16
    for (size_t first = 0; first < count; first += SK_QUAD) {
        sk_quad_bits rows[SK_QUAD];
#pragma GCC unroll 4
        for (int lane = 0; lane < SK_QUAD; lane++) {
            memcpy(&rows[lane], (const int32_t *)structs[lane] + first, sizeof(sk_quad_bits));
        }
        sk_quad_transpose(words + first, rows);
    }
}

SK_ALWAYS_INLINE void sk_quad_store(const sk_quad_bits *words, size_t count,
                                    void *const structs[SK_QUAD])
{
#pragma GCC unroll 16
    for (size_t first = 0; first < count; first += SK_QUAD) {
        sk_quad_bits rows[SK_QUAD];
        sk_quad_transpose(rows, words + first);
#pragma GCC unroll 4
        for (int lane = 0; lane < SK_QUAD; lane++) {
            memcpy((int32_t *)structs[lane] + first, &rows[lane], sizeof(sk_quad_bits));
        }
    }
}

/* Among such words: the one that holds a member; the member's first bit; and its bits alone. */
#define SK_WORD_OF(words, type, member) (words)[offsetof(type, member) / 4]
#define SK_SHIFT_OF(type, member) (8 * (int)(offsetof(type, member) % 4))
#define SK_BITS_OF(words, type, member)                                                            \
    (SK_WORD_OF(words, type, member) >> SK_SHIFT_OF(type, member) &                                \
     (int32_t)(UINT32_MAX >> (32 - 8 * sizeof((type *)0)->member)))

#endif
