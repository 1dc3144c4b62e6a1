/* The brain's arithmetic: a plain reference, and the vector kernels that must match it bit for
 * bit. Every sum adds each row of three sources from the west, then the rows from the north. */
#include <string.h>

#include "kinds/blocks/blocks.h"

static void signal_scalar(const sk_blocks *blocks, void *memory, float *inputs)
{
    sk_blocks_mind mind = sk_blocks_open(blocks, memory);
    for (int32_t pass = 0; pass < blocks->passes; pass++) {
        for (uint32_t block = 0; block < blocks->count; block++) {
            float rows[3] = {0};
            for (unsigned plane = 0; plane < SK_BLOCK_SOURCES; plane++) {
                int32_t source = sk_block_source(blocks, block, plane);
                if (source >= 0) {
                    rows[plane / 3] +=
                        mind.live[plane * blocks->padded + block] * mind.signals[source];
                }
            }
            float sum = rows[0] + rows[1] + rows[2];
            inputs[block] = mind.roles[block] & SK_ROLE_LISTENS ? sk_blocks_limit(sum) : 0;
        }
        for (uint32_t block = 0; block < blocks->count; block++) {
            if (mind.roles[block] & SK_ROLE_NEURON) {
                mind.signals[block] = inputs[block];
            }
        }
    }
    float keep = (float)blocks->activity_memory;
    for (uint32_t block = 0; block < blocks->count; block++) {
        float signal = mind.signals[block];
        mind.sent[block] = sk_blocks_limit(signal + keep * (mind.sent[block] - signal));
        mind.received[block] =
            sk_blocks_limit(inputs[block] + keep * (mind.received[block] - inputs[block]));
    }
}

static void reinforce_scalar(const sk_blocks *blocks, void *memory, float gain)
{
    sk_blocks_mind mind = sk_blocks_open(blocks, memory);
    for (unsigned plane = 0; plane < SK_BLOCK_SOURCES; plane++) {
        for (uint32_t block = 0; block < blocks->count; block++) {
            int32_t source = sk_block_source(blocks, block, plane);
            float *weight = &mind.live[plane * blocks->padded + block];
            if (source >= 0) {
                *weight =
                    sk_blocks_limit(*weight + gain * mind.received[block] * mind.sent[source]);
            }
        }
    }
}

static void relax_scalar(const sk_blocks *blocks, void *memory, float share)
{
    sk_blocks_mind mind = sk_blocks_open(blocks, memory);
    for (size_t i = 0; i < SK_BLOCK_SOURCES * (size_t)blocks->padded; i++) {
        mind.live[i] = sk_blocks_limit(mind.live[i] + share * (mind.innate[i] - mind.live[i]));
    }
}

#if defined(__x86_64__)
#include <immintrin.h>

#define KERNEL(name) name##_avx2
#define TARGET SK_TARGET_AVX2
#define LANES 8
#define CLAMP(v) _mm256_min_ps(_mm256_max_ps(v, _mm256_set1_ps(-1)), _mm256_set1_ps(1))
#define WIDEN(bytes) _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(bytes)))
#define FROM_WEST(v) _mm256_permutevar8x32_ps(v, _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6))
#define FROM_EAST(v) _mm256_permutevar8x32_ps(v, _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 0))
#define ROWS_ABOVE(before, here) (before)
#define ROWS_BELOW(here, after) (after)
#include "kinds/blocks/kernels_vector.h"

#define ALIGN_512(high, low, lanes)                                                                \
    ((__m512)_mm512_alignr_epi32((__m512i)(high), (__m512i)(low), lanes))
#define KERNEL(name) name##_avx512
#define TARGET SK_TARGET_AVX512
#define LANES 16
#define CLAMP(v) _mm512_min_ps(_mm512_max_ps(v, _mm512_set1_ps(-1)), _mm512_set1_ps(1))
#define WIDEN(bytes) _mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)(bytes)))
#define FROM_WEST(v) ALIGN_512(v, v, 15)
#define FROM_EAST(v) ALIGN_512(v, v, 1)
#define ROWS_ABOVE(before, here) ALIGN_512(here, before, 8)
#define ROWS_BELOW(here, after) ALIGN_512(after, here, 8)
#include "kinds/blocks/kernels_vector.h"

#elif defined(__aarch64__)
#include <arm_neon.h>

#define KERNEL(name) name##_neon
#define TARGET
#define LANES 4
#define CLAMP(v) vminq_f32(vmaxq_f32(v, vdupq_n_f32(-1)), vdupq_n_f32(1))
#define WIDEN(bytes) vmovl_u16(vget_low_u16(vmovl_u8(vld1_u8(bytes))))
#include "kinds/blocks/kernels_vector.h"
#endif

sk_blocks_kernels sk_blocks_choose_kernels(const sk_blocks *blocks, sk_simd simd)
{
#if defined(__x86_64__)
    bool standard = blocks->width == 8 && blocks->height == 8;
    if (simd == SK_SIMD_AVX2) {
        return (sk_blocks_kernels){standard ? signal_8x8_avx2 : signal_avx2, reinforce_avx2,
                                   relax_avx2};
    }
    if (simd == SK_SIMD_AVX512) {
        return (sk_blocks_kernels){standard ? signal_8x8_avx512 : signal_avx512, reinforce_avx512,
                                   relax_avx512};
    }
#elif defined(__aarch64__)
    if (simd == SK_SIMD_NEON) {
        return (sk_blocks_kernels){signal_neon, reinforce_neon, relax_neon};
    }
#endif
    (void)blocks;
    (void)simd;
    return (sk_blocks_kernels){signal_scalar, reinforce_scalar, relax_scalar};
}
