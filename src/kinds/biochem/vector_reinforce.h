/* Susceptibility and reinforcement, for vector.h. These visit only the concepts that fire and the
 * cells that are warm. */

/* (7 a + b) / 8, rounded down, is three means that round down; on inverted bytes they round up. */
TARGET SK_ALWAYS_INLINE void KERNEL(follow)(sk_bio_mind *mind, const sk_bio_pulse *pulse,
                                            size_t winner)
{
    alignas(64) uint8_t inputs[SK_BIO_SIGNS * SK_BIO_ROWS];
    KERNEL(clear)(inputs, sizeof inputs);
    for (uint32_t i = 0, count = pulse->firing_count; i < count; i++) {
        size_t row = pulse->rows[i];
        uint8_t bank = pulse->banks[i], output = pulse->levels[i];
        for (size_t sign = 0; sign < SK_BIO_SIGNS; sign++) {
            uint8_t *attached = &mind->rows[row].bank[sign][winner];
            uint8_t *input = &inputs[sign * SK_BIO_ROWS + row];
            uint8_t listens = -(*attached == bank);
            *input |= output & listens;
            if (__builtin_expect(!(listens | mind->rows[row].weight[sign][winner] |
                                   mind->susceptibility[winner][sign][row]),
                                 0)) {
                *attached = bank;
                *input = output;
            }
        }
    }
    uint8_t *susceptibility = (uint8_t *)&mind->susceptibility[winner];
    for (unsigned i = 0; i < sizeof inputs; i += LANES) {
        BYTES old = ~AT(susceptibility + i);
        AT(susceptibility + i) = ~MEAN_UP(old, MEAN_UP(old, MEAN_UP(old, ~AT(inputs + i))));
    }
}

TARGET SK_ALWAYS_INLINE void KERNEL(raise)(sk_bio_mind *mind, size_t cell, size_t sign,
                                           unsigned chemical)
{
    alignas(64) uint8_t gains[SK_BIO_ROWS];
    uint64_t rows[SK_BIO_ROWS / 64] = {0};
    WORDS factor = SPLAT_WORD(chemical << 8);
    for (unsigned i = 0; i < SK_BIO_ROWS; i += LANES) {
        AT(gains + i) = KERNEL(scale)(AT(mind->susceptibility[cell][sign] + i), factor, factor);
        rows[i / 64] |= NONZERO(AT(gains + i)) << i % 64;
    }
    for (unsigned word = 0; word < SK_BIO_ROWS / 64; word++) {
        mind->unsettled[word] |= rows[word];
        mind->weighted[word] |= rows[word];
        for (uint64_t bits = rows[word]; bits; bits &= bits - 1) {
            size_t row = 64 * word + (unsigned)__builtin_ctzll(bits);
            int32_t raised = (int32_t)sk_min(mind->long_term[row][sign][cell] + gains[row], 255);
            uint8_t *weight = &mind->rows[row].weight[sign][cell];
            int32_t rise = raised - *weight;
            *weight += rise & ~(rise >> 31); /* gcc would branch on a comparison */
        }
    }
}

/* Returns whether any susceptibility is left. */
TARGET SK_ALWAYS_INLINE bool KERNEL(cool)(sk_bio_mind *mind, unsigned cell, uint32_t retention)
{
    uint8_t *susceptibility = (uint8_t *)&mind->susceptibility[cell];
    BYTES left = {0};
    for (unsigned i = 0; i < SK_BIO_SIGNS * SK_BIO_ROWS; i += LANES) {
        AT(susceptibility + i) = KERNEL(retain)(AT(susceptibility + i), retention);
        left |= AT(susceptibility + i);
    }
    return NONZERO(left) != 0;
}

TARGET static void KERNEL(reinforce)(sk_bio_mind *mind, const sk_bio_pulse *pulse, unsigned winner,
                                     uint32_t retention, const uint8_t chemicals[SK_BIO_SIGNS])
{
    unsigned warm = 0;
    if (winner != SK_BIO_NONE) {
        sk_prefetch(mind->susceptibility[winner], sizeof *mind->susceptibility);
        warm = 1U << winner;
    }
    for (unsigned cells = mind->warm & ~warm; cells; cells &= cells - 1) {
        unsigned cell = (unsigned)__builtin_ctz(cells);
        warm |= (unsigned)KERNEL(cool)(mind, cell, retention) << cell;
    }
    if (winner != SK_BIO_NONE) {
        KERNEL(follow)(mind, pulse, winner);
    }
    mind->warm = (uint16_t)warm;
    for (unsigned sign = 0; sign < SK_BIO_SIGNS; sign++) {
        for (unsigned cells = chemicals[sign] ? warm : 0; cells; cells &= cells - 1) {
            KERNEL(raise)(mind, (unsigned)__builtin_ctz(cells), sign, chemicals[sign]);
        }
    }
}
