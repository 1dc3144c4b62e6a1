/* Four floats at a time, in the vectors that every x86-64 and Arm CPU has. Each lane's result is
 * that of the same arithmetic on plain floats. */
#ifndef SK_BASE_QUAD_H
#define SK_BASE_QUAD_H

#include <stdint.h>

#include "base/cpu.h"

#if defined(__x86_64__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

enum { SK_QUAD = 4 };

typedef float sk_quad __attribute__((vector_size(16)));
typedef int32_t sk_quad_bits __attribute__((vector_size(16)));
typedef float sk_loose_quad __attribute__((vector_size(16), aligned(4), may_alias));

/* The four floats from this one on, to read or assign. */
#define SK_QUAD_AT(pointer) (*(sk_loose_quad *)(pointer))

/* Picks lanes 0 to 3 from `a`, and 4 to 7 from `b`. */
#if defined(__clang__)
#define SK_QUAD_PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SK_QUAD_PICK(a, b, ...) __builtin_shuffle(a, b, (sk_quad_bits){__VA_ARGS__})
#endif

/* The lanes whose mask is all ones, and 0 in the others. */
SK_ALWAYS_INLINE sk_quad sk_quad_where(sk_quad_bits mask, sk_quad value)
{
    return (sk_quad)((sk_quad_bits)value & mask);
}

SK_ALWAYS_INLINE sk_quad sk_quad_size(sk_quad value)
{
    return (sk_quad)((sk_quad_bits)value & INT32_MAX);
}

SK_ALWAYS_INLINE sk_quad sk_quad_all(float value)
{
    return (sk_quad){value, value, value, value};
}

SK_ALWAYS_INLINE sk_quad sk_quad_choose(sk_quad_bits mask, sk_quad chosen, sk_quad otherwise)
{
    return (sk_quad)(((sk_quad_bits)chosen & mask) | ((sk_quad_bits)otherwise & ~mask));
}

/* For these two no lane may be NaN, and CPUs differ on which of 0 and -0 they take. */
SK_ALWAYS_INLINE sk_quad sk_quad_min(sk_quad a, sk_quad b)
{
#if defined(__x86_64__)
    return _mm_min_ps(a, b);
#elif defined(__aarch64__)
    return vminq_f32(a, b);
#else
    return sk_quad_choose(a < b, a, b);
#endif
}

SK_ALWAYS_INLINE sk_quad sk_quad_max(sk_quad a, sk_quad b)
{
#if defined(__x86_64__)
    return _mm_max_ps(a, b);
#elif defined(__aarch64__)
    return vmaxq_f32(a, b);
#else
    return sk_quad_choose(a > b, a, b);
#endif
}

/* To within -1 and 1. No lane may be NaN. */
SK_ALWAYS_INLINE sk_quad sk_quad_clamp(sk_quad value)
{
    return sk_quad_min(sk_quad_max(value, sk_quad_all(-1)), sk_quad_all(1));
}

/* This and the next stand in for a builtin that gcc 8, which many clusters have, lacks. */
SK_ALWAYS_INLINE sk_quad sk_quad_of_integers(sk_quad_bits value)
{
#if defined(__x86_64__)
    return _mm_cvtepi32_ps((__m128i)value);
#elif defined(__aarch64__)
    return vcvtq_f32_s32(value);
#else
    return (sk_quad){(float)value[0], (float)value[1], (float)value[2], (float)value[3]};
#endif
}

/* Toward 0. */
SK_ALWAYS_INLINE sk_quad_bits sk_quad_truncate(sk_quad value)
{
#if defined(__x86_64__)
    return (sk_quad_bits)_mm_cvttps_epi32(value);
#elif defined(__aarch64__)
    return vcvtq_s32_f32(value);
#else
    return (sk_quad_bits){(int32_t)value[0], (int32_t)value[1], (int32_t)value[2],
                          (int32_t)value[3]};
#endif
}

/* The bits that any lane has. */
SK_ALWAYS_INLINE int32_t sk_quad_any_bits(sk_quad_bits bits)
{
    bits |= SK_QUAD_PICK(bits, bits, 2, 3, 0, 1);
    return (bits | SK_QUAD_PICK(bits, bits, 1, 0, 3, 2))[0];
}

/* Lane i is the sum of the first three lanes of quads[i], from the first on. */
SK_ALWAYS_INLINE sk_quad sk_quad_sum_threes(const sk_quad quads[SK_QUAD])
{
    sk_quad front_01 = SK_QUAD_PICK(quads[0], quads[1], 0, 4, 1, 5);
    sk_quad front_23 = SK_QUAD_PICK(quads[2], quads[3], 0, 4, 1, 5);
    sk_quad back_01 = SK_QUAD_PICK(quads[0], quads[1], 2, 6, 3, 7);
    sk_quad back_23 = SK_QUAD_PICK(quads[2], quads[3], 2, 6, 3, 7);
    return SK_QUAD_PICK(front_01, front_23, 0, 1, 4, 5) +
           SK_QUAD_PICK(front_01, front_23, 2, 3, 6, 7) +
           SK_QUAD_PICK(back_01, back_23, 0, 1, 4, 5);
}

#endif
