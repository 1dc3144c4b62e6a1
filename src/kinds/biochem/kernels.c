/* Compiles the vector kernels for each target, from what each must supply:
 *
 *     TABLE(bytes)          sixteen bytes to look up in
 *     PICK(table, index)    for indexes below 16
 *     PICK_LOW              by the low four bits of indexes below 128
 *     PICK_OR_0             0 for indexes above 15
 *     LEAST, MOST, PLUS, MINUS, MEAN_UP     of bytes; the sums saturate
 *     HIGH                  the high half of a product of words
 *     NONZERO(bytes)        a bit for each lane
 *
 * and may supply:
 *
 *     PICK_128(bytes, index)    by the low seven bits, from that many bytes
 *     PACK(bits, bytes)         the lanes whose bits are set, side by side
 *
 * NARROW names the kernel of a target whose vectors are no wider than a row of dendrites. */
#include "kinds/biochem/kernels.h"

#include <string.h>

#include "base/prefetch.h"

/* All ones for as long as the largest lobe, and then zeros for a vector. */
static const uint8_t EDGE[SK_BIO_MOST_CONCEPTS + 64] = {[0 ... SK_BIO_MOST_CONCEPTS - 1] = 255};

#if defined(__x86_64__)
#include <immintrin.h>

#define PICK(table, index) X86(shuffle_epi8, table, index)
#define PICK_LOW PICK
#define PICK_OR_0(table, index) PICK(table, PLUS(index, SPLAT(0x70)))
#define LEAST(a, b) X86(min_epu8, a, b)
#define MOST(a, b) X86(max_epu8, a, b)
#define PLUS(a, b) X86(adds_epu8, a, b)
#define MINUS(a, b) X86(subs_epu8, a, b)
#define MEAN_UP(a, b) X86(avg_epu8, a, b)
#define HIGH(a, b) (WORDS) X86(mulhi_epu16, a, b)
#define NARROW(name) name##_avx2

#define KERNEL(name) name##_avx2
#define TARGET SK_TARGET_AVX2
#define LANES 32
#define X86(name, a, b) ((BYTES)_mm256_##name((__m256i)(a), (__m256i)(b)))
#define TABLE(bytes) (BYTES) _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(bytes)))
#define NONZERO(v) (uint64_t)(uint32_t) ~_mm256_movemask_epi8((__m256i)((v) == 0))
#include "kinds/biochem/vector.h"
#undef X86

#define KERNEL(name) name##_avx512
#define TARGET                                                                                     \
    __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,bmi,bmi2")))
#define LANES 64
#define X86(name, a, b) ((BYTES)_mm512_##name((__m512i)(a), (__m512i)(b)))
#define TABLE(bytes) (BYTES) _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)(bytes)))
#define NONZERO(v) (uint64_t) _mm512_test_epi8_mask((__m512i)(v), (__m512i)(v))
#define PICK_128(bytes, index)                                                                     \
    (BYTES)                                                                                        \
        _mm512_permutex2var_epi8((__m512i)AT(bytes), (__m512i)(index), (__m512i)AT((bytes) + 64))
#define PACK(bits, v) (BYTES) _mm512_mask_compress_epi8((__m512i)(v), bits, (__m512i)(v))
#include "kinds/biochem/vector.h"

#elif defined(__aarch64__)
#include <arm_neon.h>

static inline uint64_t nonzero_lanes(uint8x16_t v)
{
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bits = vandq_u8(vtstq_u8(v, v), weights);
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

static inline uint16x8_t high_halves(uint16x8_t a, uint16x8_t b)
{
    return vuzp2q_u16(vreinterpretq_u16_u32(vmull_u16(vget_low_u16(a), vget_low_u16(b))),
                      vreinterpretq_u16_u32(vmull_high_u16(a, b)));
}

#define NEON(name, a, b) ((BYTES)name((uint8x16_t)(a), (uint8x16_t)(b)))
#define PICK(table, index) NEON(vqtbl1q_u8, table, index)
#define PICK_LOW(table, index) PICK(table, (index)&15)
#define PICK_OR_0 PICK
#define LEAST(a, b) NEON(vminq_u8, a, b)
#define MOST(a, b) NEON(vmaxq_u8, a, b)
#define PLUS(a, b) NEON(vqaddq_u8, a, b)
#define MINUS(a, b) NEON(vqsubq_u8, a, b)
#define MEAN_UP(a, b) NEON(vrhaddq_u8, a, b)
#define HIGH(a, b) (WORDS) high_halves((uint16x8_t)(a), (uint16x8_t)(b))
#define NARROW(name) name##_neon

#define KERNEL(name) name##_neon
#define TARGET
#define LANES 16
#define TABLE(bytes) (BYTES) vld1q_u8((const uint8_t *)(bytes))
#define NONZERO(v) nonzero_lanes((uint8x16_t)(v))
#include "kinds/biochem/vector.h"
#endif

const sk_bio_kernels *sk_bio_choose_kernels(sk_simd simd)
{
#if defined(__x86_64__)
    if (simd == SK_SIMD_AVX2 || simd == SK_SIMD_AVX512) {
        /* Without its byte permutes, as on Skylake, AVX-512 would gain next to nothing. */
        bool permutes =
            __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2");
        return simd == SK_SIMD_AVX512 && permutes ? &kernels_avx512 : &kernels_avx2;
    }
#elif defined(__aarch64__)
    if (simd == SK_SIMD_NEON) {
        return &kernels_neon;
    }
#endif
    (void)simd;
    return &sk_bio_reference;
}
