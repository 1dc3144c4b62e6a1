/* Vectors of four, which every x86-64 and Arm processor has, so no kernel need be chosen for them.
 * A comparison gives all ones in each lane where it holds: a mask. */
#ifndef SK_BASE_LANES_H
#define SK_BASE_LANES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/cpu.h"

enum { SK_LANES = 4 };

typedef int32_t sk_ints __attribute__((vector_size(SK_LANES * sizeof(int32_t))));
typedef uint32_t sk_uints __attribute__((vector_size(SK_LANES * sizeof(uint32_t))));
typedef float sk_floats __attribute__((vector_size(SK_LANES * sizeof(float))));

#if defined(__clang__)
#define SK_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SK_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (sk_ints){__VA_ARGS__})
#endif

static inline sk_floats sk_lanes_all(float value)
{
    return (sk_floats){value, value, value, value};
}

static inline sk_floats sk_lanes_choose(sk_ints mask, sk_floats chosen, sk_floats otherwise)
{
    return (sk_floats)(((sk_ints)chosen & mask) | ((sk_ints)otherwise & ~mask));
}

static inline sk_floats sk_lanes_min(sk_floats a, sk_floats b)
{
    return sk_lanes_choose(a < b, a, b);
}

static inline sk_floats sk_lanes_max(sk_floats a, sk_floats b)
{
    return sk_lanes_choose(a > b, a, b);
}

SK_ALWAYS_INLINE void sk_lanes_transpose(sk_ints to[SK_LANES], const sk_ints from[SK_LANES])
{
    sk_ints a = SK_SHUFFLE(from[0], from[1], 0, 4, 1, 5);
    sk_ints b = SK_SHUFFLE(from[0], from[1], 2, 6, 3, 7);
    sk_ints c = SK_SHUFFLE(from[2], from[3], 0, 4, 1, 5);
    sk_ints d = SK_SHUFFLE(from[2], from[3], 2, 6, 3, 7);
    to[0] = SK_SHUFFLE(a, c, 0, 1, 4, 5);
    to[1] = SK_SHUFFLE(a, c, 2, 3, 6, 7);
    to[2] = SK_SHUFFLE(b, d, 0, 1, 4, 5);
    to[3] = SK_SHUFFLE(b, d, 2, 3, 6, 7);
}

/* Reads the first `count` 32-bit words (a multiple of four) of four structs, one to a lane. The
 * compiler drops those that are not used. */
SK_ALWAYS_INLINE void sk_lanes_load(sk_ints *words, size_t count, void *const structs[SK_LANES])
{
#pragma GCC unroll 16
    for (size_t first = 0; first < count; first += SK_LANES) {
        sk_ints rows[SK_LANES];
#pragma GCC unroll 4
        for (int lane = 0; lane < SK_LANES; lane++) {
            memcpy(&rows[lane], (const int32_t *)structs[lane] + first, sizeof(sk_ints));
        }
        sk_lanes_transpose(words + first, rows);
    }
}

SK_ALWAYS_INLINE void sk_lanes_store(const sk_ints *words, size_t count,
                                     void *const structs[SK_LANES])
{
#pragma GCC unroll 16
    for (size_t first = 0; first < count; first += SK_LANES) {
        sk_ints rows[SK_LANES];
        sk_lanes_transpose(rows, words + first);
#pragma GCC unroll 4
        for (int lane = 0; lane < SK_LANES; lane++) {
            memcpy((int32_t *)structs[lane] + first, &rows[lane], sizeof(sk_ints));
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
