/* Choosing vector kernels on the node that runs them, which need not be the one that compiled. */
#ifndef SK_BASE_CPU_H
#define SK_BASE_CPU_H

#include "base/error.h"

typedef enum { SK_SIMD_SCALAR, SK_SIMD_AVX2, SK_SIMD_AVX512, SK_SIMD_NEON, SK_SIMD_COUNT } sk_simd;

/* What to put before a function that holds a kernel for that target. */
#define SK_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2")))
#define SK_TARGET_AVX512 __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,bmi,bmi2")))

#define SK_ALWAYS_INLINE static inline __attribute__((always_inline))

/* Makes gcc keep a pointer in a register, and not work it out afresh for each use. */
#define SK_OPAQUE(pointer) __asm__("" : "+r"(pointer))

/* Defines `void name(type, sk_simd)`, which runs `body` as compiled for that target. It suits
 * code with no vectors wider than the baseline's, which still gains from AVX2's encodings. */
#if defined(__x86_64__)
#define SK_FOR_EACH_CPU(name, body, type)                                                          \
    SK_TARGET_AVX2 __attribute__((flatten)) static void name##_avx2(type batch)                    \
    {                                                                                              \
        body(batch);                                                                               \
    }                                                                                              \
    __attribute__((noinline)) static void name##_plain(type batch)                                 \
    {                                                                                              \
        body(batch);                                                                               \
    }                                                                                              \
    void name(type batch, sk_simd simd)                                                            \
    {                                                                                              \
        (simd == SK_SIMD_SCALAR ? name##_plain : name##_avx2)(batch);                              \
    }
/* The same with a version for AVX-512, for plain loops that the compiler turns into vectors. */
#define SK_FOR_EACH_WIDTH(name, body, type)                                                        \
    SK_TARGET_AVX512 __attribute__((flatten)) static void name##_avx512(type batch)                \
    {                                                                                              \
        body(batch);                                                                               \
    }                                                                                              \
    static void name##_narrow(type batch, sk_simd simd);                                           \
    SK_FOR_EACH_CPU(name##_narrow, body, type)                                                     \
    void name(type batch, sk_simd simd)                                                            \
    {                                                                                              \
        simd == SK_SIMD_AVX512 ? name##_avx512(batch) : name##_narrow(batch, simd);                \
    }
#else
#define SK_FOR_EACH_WIDTH SK_FOR_EACH_CPU
#define SK_FOR_EACH_CPU(name, body, type)                                                          \
    void name(type batch, sk_simd simd)                                                            \
    {                                                                                              \
        (void)simd;                                                                                \
        body(batch);                                                                               \
    }
#endif

const char *sk_simd_name(sk_simd simd);
int sk_simd_available(sk_simd simd);

/* The widest kernel that this CPU runs, or the one that SKERRY_SIMD names. */
sk_status sk_simd_choose(sk_simd *simd, sk_error *error);

#endif
