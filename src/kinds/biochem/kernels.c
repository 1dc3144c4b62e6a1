/* Compiles the vector kernels for each target. */
#include "kinds/biochem/kernels.h"

#include <string.h>

/* One sign of one row, and the same widened for arithmetic. */
typedef uint8_t row_bytes __attribute__((vector_size(SK_BIO_ACTIONS), aligned(1), may_alias));
typedef uint16_t row_words __attribute__((vector_size(2 * SK_BIO_ACTIONS), aligned(1), may_alias));

#define WIDEN(bytes) __builtin_convertvector(bytes, row_words)
#define NARROW(words) __builtin_convertvector(words, row_bytes)

/* (x * retention) >> 16 for bytes held in words, from the retention's high and low parts. */
#define RETAIN(x, high, low) (((x) * (high) + ((x) * (low) >> 8)) >> 8)
#define RETAIN_BY(x, retention) RETAIN(x, (uint16_t)((retention) >> 8), (uint16_t)((retention)&255))

#if defined(__x86_64__)
#include <immintrin.h>

#define KERNEL(name) name##_avx2
#define TARGET SK_TARGET_AVX2
#define LANES 32
#define TABLE(bytes) _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(bytes)))
#define PICK(table, index) _mm256_shuffle_epi8((__m256i)(table), (__m256i)(index))
#define LEAST(a, b) _mm256_min_epu8((__m256i)(a), (__m256i)(b))
#define MOST(a, b) _mm256_max_epu8((__m256i)(a), (__m256i)(b))
#define NONZERO(v) (uint32_t) _mm256_movemask_epi8((__m256i)((v) != 0))
#include "kinds/biochem/kernels_vector.h"

#define KERNEL(name) name##_avx512
#define TARGET SK_TARGET_AVX512
#define LANES 64
#define TABLE(bytes) _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)(bytes)))
#define PICK(table, index) _mm512_shuffle_epi8((__m512i)(table), (__m512i)(index))
#define LEAST(a, b) _mm512_min_epu8((__m512i)(a), (__m512i)(b))
#define MOST(a, b) _mm512_max_epu8((__m512i)(a), (__m512i)(b))
#define NONZERO(v) _mm512_test_epi8_mask((__m512i)(v), (__m512i)(v))
#include "kinds/biochem/kernels_vector.h"

#elif defined(__aarch64__)
#include <arm_neon.h>

static inline uint64_t nonzero_lanes(uint8x16_t v)
{
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bits = vandq_u8(vtstq_u8(v, v), weights);
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

#define KERNEL(name) name##_neon
#define TARGET
#define LANES 16
#define TABLE(bytes) vld1q_u8(bytes)
#define PICK(table, index) vqtbl1q_u8((uint8x16_t)(table), (uint8x16_t)(index))
#define LEAST(a, b) vminq_u8((uint8x16_t)(a), (uint8x16_t)(b))
#define MOST(a, b) vmaxq_u8((uint8x16_t)(a), (uint8x16_t)(b))
#define NONZERO(v) nonzero_lanes((uint8x16_t)(v))
#include "kinds/biochem/kernels_vector.h"
#endif

const sk_bio_kernels *sk_bio_choose_kernels(sk_simd simd)
{
#if defined(__x86_64__)
    if (simd == SK_SIMD_AVX2 || simd == SK_SIMD_AVX512) {
        return simd == SK_SIMD_AVX2 ? &kernels_avx2 : &kernels_avx512;
    }
#elif defined(__aarch64__)
    if (simd == SK_SIMD_NEON) {
        return &kernels_neon;
    }
#endif
    (void)simd;
    return &sk_bio_reference;
}
