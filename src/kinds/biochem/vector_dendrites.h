/* The decision lobe's dendrites a row at a time, for vector.h. These visit only the concepts that
 * fire, and the rows that are unsettled or have weight to lose. */

#define ROW_VECTORS (SK_BIO_SIGNS * SK_BIO_ACTIONS / LANES)

TARGET SK_ALWAYS_INLINE void KERNEL(sum)(const sk_bio_mind *mind, const sk_bio_pulse *pulse,
                                         int32_t inputs[SK_BIO_ACTIONS])
{
    WORDS even[ROW_VECTORS] = {{0}}, odd[ROW_VECTORS] = {{0}};
    for (uint32_t i = 0; i < pulse->firing_count; i++) {
        const sk_bio_row *row = &mind->rows[pulse->rows[i]];
        WORDS output = SPLAT_WORD(pulse->levels[i]);
        for (unsigned v = 0; v < ROW_VECTORS; v++) {
            BYTES listens = (BYTES)(AT(row->bank[v]) == pulse->banks[i]);
            WORDS weights = (WORDS)(AT(row->weight[v]) & listens);
            even[v] += HIGH(weights << 8, output);
            odd[v] += HIGH(weights & 0xff00, output);
        }
    }
    uint16_t sums[2][SK_BIO_SIGNS][SK_BIO_ACTIONS / 2];
    memcpy(sums[0], even, sizeof even);
    memcpy(sums[1], odd, sizeof odd);
#pragma GCC unroll 1
    for (unsigned pair = 0; pair < SK_BIO_ACTIONS / 2; pair++) {
        inputs[2 * pair] = sums[0][SK_BIO_EXCITATORY][pair] - sums[0][SK_BIO_INHIBITORY][pair];
        inputs[2 * pair + 1] = sums[1][SK_BIO_EXCITATORY][pair] - sums[1][SK_BIO_INHIBITORY][pair];
    }
}

/* All sixteen cells compete, which the compiler turns into vectors; those past the size then lose
 * their scores and get their states back. */
TARGET static unsigned KERNEL(decide)(sk_bio_mind *mind, const sk_bio_pulse *pulse, uint32_t spin)
{
    int32_t inputs[SK_BIO_ACTIONS], best = 0;
    KERNEL(sum)(mind, pulse, inputs);
    uint8_t *states = sk_bio_states(mind, SK_BIO_DECISION);
    int32_t size = mind->on.sizes[SK_BIO_DECISION], gain = mind->on.lobes[SK_BIO_DECISION].gain + 1;
#pragma GCC unroll 1
    for (int32_t cell = 0; cell < SK_BIO_ACTIONS; cell++) {
        int32_t real = -(cell < size);
        int32_t input = inputs[cell] * gain / 256 & real;
        int32_t score = sk_bio_compete(states, (unsigned)cell, input, spin) & real;
        best = score > best ? score : best;
    }
    return sk_bio_winner(mind, SK_BIO_DECISION, best, spin);
}

/* A row's fading, for each of its vectors: what is retained, and where all is. */
typedef struct {
    WORDS factors[ROW_VECTORS];
    BYTES whole[ROW_VECTORS];
} KERNEL(fading);

TARGET SK_ALWAYS_INLINE void KERNEL(drift_rows)(sk_bio_mind *mind, unsigned word,
                                                sk_bio_drift rates, const KERNEL(fading) * fading)
{
    uint64_t rows = fading ? mind->weighted[word] : mind->unsettled[word];
    uint64_t unsettled = 0, weighted = 0;
    for (; rows; rows &= rows - 1) {
        size_t row = 64 * word + (unsigned)__builtin_ctzll(rows);
        BYTES gaps = {0}, weights = {0};
        for (unsigned v = 0; v < ROW_VECTORS; v++) {
            uint8_t *weight = mind->rows[row].weight[v], *long_term = mind->long_term[row][v];
            BYTES relaxed = KERNEL(retain)(AT(weight) - AT(long_term), rates.relaxation);
            BYTES gap = KERNEL(retain)(relaxed, rates.consolidation);
            BYTES kept = AT(long_term) + relaxed - gap;
            if (fading) {
                kept = KERNEL(scale)(kept, fading->factors[v], fading->factors[v]) |
                       (kept & fading->whole[v]);
            }
            AT(long_term) = kept;
            AT(weight) = kept + gap;
            gaps |= gap;
            weights |= kept + gap;
        }
        unsettled |= rows & -rows & -(uint64_t)(NONZERO(gaps) != 0);
        weighted |= rows & -rows & -(uint64_t)(NONZERO(weights) != 0);
    }
    mind->unsettled[word] = unsettled;
    if (fading) {
        mind->weighted[word] = weighted;
    }
}

TARGET static void KERNEL(drift)(sk_bio_mind *mind, const sk_bio_drift *drift)
{
    if (drift->fading[0] & drift->fading[1] & SK_BIO_WHOLE) {
        for (unsigned word = 0; word < SK_BIO_ROWS / 64; word++) {
            KERNEL(drift_rows)(mind, word, *drift, NULL);
        }
        return;
    }
    KERNEL(fading) fading;
    for (unsigned v = 0; v < ROW_VECTORS; v++) {
        BYTES excitatory = KERNEL(lanes_below)(v * LANES, SK_BIO_ACTIONS);
        fading.factors[v] = (WORDS)KERNEL(blend)(excitatory, (BYTES)SPLAT_WORD(drift->fading[0]),
                                                 (BYTES)SPLAT_WORD(drift->fading[1]));
        fading.whole[v] = KERNEL(blend)(excitatory, SPLAT(-(drift->fading[0] == SK_BIO_WHOLE)),
                                        SPLAT(-(drift->fading[1] == SK_BIO_WHOLE)));
    }
    for (unsigned word = 0; word < SK_BIO_ROWS / 64; word++) {
        KERNEL(drift_rows)(mind, word, *drift, &fading);
    }
}
