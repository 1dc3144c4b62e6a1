#include "world/occupants.h"

#include "base/maths.h"
#include "base/prefetch.h"
#include "world/senses.h"

#ifdef __x86_64__
#include <immintrin.h>

enum { LANES = 16 };

SK_TARGET_AVX512 static size_t run_avx512(const uint8_t *content, const uint32_t *occupant,
                                          size_t cells, uint32_t *list)
{
    size_t count = 0;
    for (size_t i = 0; i < cells; i += LANES) {
        __mmask16 inside =
            (__mmask16)_bzhi_u32(UINT16_MAX, (unsigned)sk_min(LANES, (int64_t)(cells - i)));
        __mmask16 full = _mm_movepi8_mask(_mm_maskz_loadu_epi8(inside, content + i));
        if (list) {
            __m512i refs = _mm512_maskz_loadu_epi32(full, occupant + i);
            _mm512_storeu_si512(list + count, _mm512_mask_compress_epi32(refs, full, refs));
        }
        count += (size_t)__builtin_popcount(full);
    }
    return count;
}
#endif

/* Eight cells at a time, with no branch on which of them are full. */
static inline size_t run_plain(const uint8_t *content, const uint32_t *occupant, size_t cells,
                               uint32_t *list)
{
    size_t count = 0;
    for (size_t i = 0; i < cells; i += 8) {
        uint64_t full = 0;
        memcpy(&full, content + i, sizeof full);
        size_t inside = (size_t)sk_min(8, (int64_t)(cells - i));
        full = full / SK_CREATURE & sk_every_byte(1) >> 8 * (8 - inside);
        for (size_t k = 0, at = count; list && full && k < inside; k++) {
            list[at] = occupant[i + k];
            at += content[i + k] / SK_CREATURE;
        }
        count += full * sk_every_byte(1) >> 56;
    }
    return count;
}

typedef size_t run_lister(const uint8_t *content, const uint32_t *occupant, size_t cells,
                          uint32_t *list);

SK_ALWAYS_INLINE uint32_t scan(const sk_grid *grid, sk_span across, sk_span down, uint32_t *list,
                               run_lister *run)
{
    const uint8_t *content = grid->content;
    const uint32_t *occupant = grid->occupant;
    size_t stride = (size_t)grid->stride, cell_count = grid->cell_count, count = 0;
    size_t before_seam = (size_t)sk_min(across.count, grid->stride - (int64_t)across.first);
    for (size_t i = 0, row = down.first * stride; i < down.count; i++) {
        if (!list) { /* rows are too short for the processor to fetch them ahead by itself */
            sk_prefetch(occupant + row + across.first, (before_seam + 15) * sizeof *occupant);
        }
        count += run(content + row + across.first, occupant + row + across.first, before_seam,
                     list ? list + count : NULL);
        count += run(content + row, occupant + row, across.count - before_seam,
                     list ? list + count : NULL);
        row = row + stride < cell_count ? row + stride : 0;
    }
    return (uint32_t)count;
}

#ifdef __x86_64__
SK_TARGET_AVX512 __attribute__((flatten)) static uint32_t
scan_avx512(const sk_grid *grid, sk_span across, sk_span down, uint32_t *list)
{
    return list ? scan(grid, across, down, list, run_avx512)
                : scan(grid, across, down, NULL, run_avx512);
}
#endif

uint32_t sk_occupants(const sk_grid *grid, sk_span across, sk_span down, uint32_t *list,
                      sk_simd simd)
{
#ifdef __x86_64__
    if (simd == SK_SIMD_AVX512) {
        return scan_avx512(grid, across, down, list);
    }
#else
    (void)simd;
#endif
    return list ? scan(grid, across, down, list, run_plain)
                : scan(grid, across, down, NULL, run_plain);
}
