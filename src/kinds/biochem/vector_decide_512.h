/* The decision lobe's contest in AVX-512, for vector.h. A row's 32 weights widen to one vector of
 * words, and the sixteen cells then compete in another. */

TARGET static unsigned KERNEL(decide)(sk_bio_mind *mind, const sk_bio_pulse *pulse, uint32_t spin)
{
    typedef int32_t cells __attribute__((vector_size(64)));
    WORDS sums = {0};
    for (size_t i = 0, count = pulse->firing_count; i < count; i++) {
        const __m256i *row = (const __m256i *)&mind->rows[pulse->rows[i]];
        __mmask32 listens = _mm256_cmpeq_epi8_mask(row[0], _mm256_set1_epi8((char)pulse->banks[i]));
        WORDS level = (WORDS)_mm512_maskz_set1_epi8(UINT64_MAX / 3 * 2, (char)pulse->levels[i]);
        sums += HIGH(_mm512_maskz_cvtepu8_epi16(listens, row[1]), level);
    }
    cells inputs = (cells)_mm512_cvtepu16_epi32(_mm512_castsi512_si256((__m512i)sums)) -
                   (cells)_mm512_cvtepu16_epi32(_mm512_extracti64x4_epi64((__m512i)sums, 1));
    __m128i *states = (__m128i *)sk_bio_states(mind, SK_BIO_DECISION);
    __mmask16 real = (__mmask16)((1U << mind->on.sizes[SK_BIO_DECISION]) - 1);
    cells totals = (cells)_mm512_cvtepu8_epi32(*states) +
                   inputs * (mind->on.lobes[SK_BIO_DECISION].gain + 1) / 256;
    __m128i kept =
        _mm512_cvtusepi32_epi8(_mm512_max_epi32((__m512i)totals, _mm512_setzero_si512()));
    *states = _mm_mask_mov_epi8(*states, real, kept);
    cells scores = totals * SK_BIO_LOBE_ROOM +
                   ((cells){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} ^ (int32_t)spin);
    int32_t best = _mm512_reduce_max_epi32(_mm512_maskz_mov_epi32(real, (__m512i)scores));
    return sk_bio_winner(mind, SK_BIO_DECISION, best, spin);
}
