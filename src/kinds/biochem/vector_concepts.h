/* The concept lobe, for vector.h. Few of its cells have inputs that all fire, so those are listed,
 * and the list is kept for as long as the same perception cells fire. */

#ifdef PACK
/* Lists them in columns with room to spare, which are then cut into blocks. */
TARGET SK_ALWAYS_INLINE void KERNEL(list_matches)(sk_bio_mind *mind, const sk_bio_pulse *pulse)
{
    enum { ROWS = SK_BIO_CONCEPT_INPUTS, BANKS, COLUMNS };
    alignas(64) uint8_t columns[COLUMNS][SK_BIO_MOST_CONCEPTS + 64];
    BYTES lanes = {0};
    for (unsigned i = 0; i < LANES; i++) {
        lanes[i] = (uint8_t)i;
    }
    size_t count = 0;
    for (size_t i = 0, size = mind->on.sizes[SK_BIO_CONCEPT]; i < size; i += 64) {
        BYTES least = KERNEL(lanes_below)(i, size);
        for (unsigned k = 0; k < SK_BIO_CONCEPT_INPUTS; k++) {
            least = LEAST(least, PICK_128(pulse->outputs, AT(mind->inputs[k] + i)));
        }
        uint64_t bits = NONZERO(least);
        for (unsigned k = 0; k < SK_BIO_CONCEPT_INPUTS; k++) {
            AT(columns[k] + count) = PACK(bits, AT(mind->inputs[k] + i));
        }
        AT(columns[ROWS] + count) = PACK(bits, lanes + (uint8_t)(i % SK_BIO_ROWS));
        AT(columns[BANKS] + count) = SPLAT(i / SK_BIO_ROWS);
        mind->recent[i % SK_BIO_ROWS / 64] |= bits;
        count += (size_t)__builtin_popcountll(bits);
    }
    mind->match_count = (uint16_t)count;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&mind->rows[columns[ROWS][i]]);
    }
    for (size_t first = 0; first < count; first += 64) {
        sk_bio_matches *block = &mind->matches[first / 64];
        for (unsigned k = 0; k < SK_BIO_CONCEPT_INPUTS; k++) {
            AT(block->inputs[k]) = AT(columns[k] + first);
        }
        AT(block->rows) = AT(columns[ROWS] + first);
        AT(block->banks) = AT(columns[BANKS] + first);
    }
}
#else
/* A bit for each of 64 concept cells whose inputs all fire. Bit g of byte i of `firing` stands for
 * perception cell 16 g + i, so that one look-up serves all 128. */
TARGET SK_ALWAYS_INLINE uint64_t KERNEL(match)(const sk_bio_mind *mind, BYTES firing, size_t first)
{
    static const uint8_t BITS[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t matched = 0;
    for (unsigned i = 0; i < 64; i += LANES) {
        BYTES all = SPLAT(255);
        for (unsigned k = 0; k < SK_BIO_CONCEPT_INPUTS; k++) {
            BYTES input = AT(mind->inputs[k] + first + i);
            all = LEAST(all, PICK_LOW(firing, input) & PICK(TABLE(BITS), input >> 4));
        }
        matched |= NONZERO(all) << i;
    }
    return matched;
}

/* Lists the cells of a word's bits. The first few are written whether or not they are there, which
 * is cheaper than a mispredicted branch. */
TARGET SK_ALWAYS_INLINE uint16_t *KERNEL(list)(uint16_t *cells, size_t first, uint64_t bits)
{
    uint16_t *end = cells + __builtin_popcountll(bits);
    do {
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++, bits &= bits - 1) {
            *cells++ = (uint16_t)(first + (bits ? (unsigned)__builtin_ctzll(bits) : 64));
        }
    } while (bits);
    return end;
}

TARGET SK_ALWAYS_INLINE void KERNEL(list_matches)(sk_bio_mind *mind, const sk_bio_pulse *pulse)
{
    BYTES firing = {0};
    for (unsigned group = 0; group < SK_BIO_MOST_PERCEPTS / 16; group++) {
        firing |= (BYTES)(TABLE(pulse->outputs + 16 * group) != 0) & SPLAT(1 << group);
    }
    uint16_t cells[SK_BIO_MOST_CONCEPTS + 4], *end = cells;
    for (size_t i = 0, size = mind->on.sizes[SK_BIO_CONCEPT]; i < size; i += 64) {
        uint64_t bits = KERNEL(match)(mind, firing, i);
        if (__builtin_expect(size - i < 64, 0)) {
            bits &= (UINT64_C(1) << (size - i)) - 1;
        }
        mind->recent[i % SK_BIO_ROWS / 64] |= bits;
        end = KERNEL(list)(end, i, bits);
    }
    size_t count = mind->match_count = (uint16_t)(end - cells);
    for (size_t first = 0; first < count; first += 64) {
        sk_bio_matches *block = &mind->matches[first / 64];
        for (size_t i = 0, left = (size_t)sk_min(count - first, 64); i < left; i++) {
            size_t cell = cells[first + i];
            __builtin_prefetch(&mind->rows[cell % SK_BIO_ROWS]);
            for (unsigned k = 0; k < SK_BIO_CONCEPT_INPUTS; k++) {
                block->inputs[k][i] = mind->inputs[k][cell];
            }
            block->rows[i] = (uint8_t)(cell % SK_BIO_ROWS);
            block->banks[i] = (uint8_t)(cell / SK_BIO_ROWS);
        }
    }
}
#endif

TARGET static void KERNEL(find_matches)(sk_bio_mind *mind, const sk_bio_pulse *pulse)
{
    if (mind->clock % 64 < 2) {
        memset(mind->recent, 0, sizeof mind->recent);
    }
    KERNEL(list_matches)(mind, pulse);
}

/* Lists the matches in the pulse, each with the least of its inputs after gain, less `threshold`.
 * Returns whether any is left at 0. */
TARGET SK_ALWAYS_INLINE bool KERNEL(weigh_matches)(const sk_bio_mind *mind, sk_bio_pulse *pulse,
                                                   uint8_t threshold)
{
    uint32_t count = pulse->firing_count = mind->match_count;
    uint32_t gain = (mind->on.lobes[SK_BIO_CONCEPT].gain + 1U) << 8;
    BYTES silent = {0};
    for (uint32_t i = 0; i < count; i += LANES) {
        const sk_bio_matches *block = &mind->matches[i / 64];
        BYTES least = SPLAT(255);
        for (unsigned k = 0; k < SK_BIO_CONCEPT_INPUTS; k++) {
            least = LEAST(least, KERNEL(look_up)(pulse->outputs, AT(block->inputs[k] + i % 64)));
        }
        BYTES level = MINUS(KERNEL(retain)(least, gain), SPLAT(threshold));
        silent |= (BYTES)(level == 0) & KERNEL(lanes_below)(i, count);
        AT(pulse->levels + i) = level;
        AT(pulse->rows + i) = AT(block->rows + i % 64);
        AT(pulse->banks + i) = AT(block->banks + i % 64);
    }
    return NONZERO(silent) != 0;
}

TARGET static void KERNEL(drop_silent)(sk_bio_pulse *pulse)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < pulse->firing_count; i++) {
        pulse->rows[count] = pulse->rows[i];
        pulse->banks[count] = pulse->banks[i];
        pulse->levels[count] = pulse->levels[i];
        count += pulse->levels[i] != 0;
    }
    pulse->firing_count = count;
}

TARGET static void KERNEL(conceive_with_states)(sk_bio_mind *mind, sk_bio_pulse *pulse)
{
    KERNEL(weigh_matches)(mind, pulse, 0);
    uint8_t *states = sk_bio_states(mind, SK_BIO_CONCEPT);
    for (uint32_t i = 0; i < pulse->firing_count; i++) {
        uint8_t *state = &states[pulse->banks[i] * SK_BIO_ROWS + pulse->rows[i]];
        *state = (uint8_t)sk_max(*state, pulse->levels[i]);
    }
    alignas(64) uint8_t outputs[SK_BIO_MOST_CONCEPTS];
    KERNEL(fire)(mind, SK_BIO_CONCEPT, SK_BIO_MOST_CONCEPTS, outputs, NULL);
    uint32_t count = 0;
    for (uint32_t i = 0; i < mind->on.sizes[SK_BIO_CONCEPT]; i += LANES) {
        for (uint64_t bits = NONZERO(AT(outputs + i)); bits; bits &= bits - 1) {
            unsigned cell = i + (unsigned)__builtin_ctzll(bits);
            sk_bio_set_firing(pulse, count++, cell, outputs[cell]);
        }
    }
    pulse->firing_count = count;
}

/* Where concept states start at 0 and leak straight back to it, they need not be touched. */
TARGET static void KERNEL(conceive)(sk_bio_mind *mind, sk_bio_pulse *pulse)
{
    uint64_t *matched = mind->matched_percepts;
    if ((pulse->percepts[0] ^ matched[0]) | (pulse->percepts[1] ^ matched[1])) {
        memcpy(matched, pulse->percepts, sizeof pulse->percepts);
        KERNEL(find_matches)(mind, pulse);
    }
    unsigned leak = sk_bio_lobe_level(mind, SK_BIO_CONCEPT, SK_BIO_LOBE_LEAK);
    uint8_t threshold = sk_bio_lobe_level(mind, SK_BIO_CONCEPT, SK_BIO_LOBE_THRESHOLD);
    bool will_linger = mind->on.lobes[SK_BIO_CONCEPT].rest || leak >> 3;
    if (mind->concepts_linger || will_linger) {
        KERNEL(conceive_with_states)(mind, pulse);
        mind->concepts_linger = will_linger;
    } else if (KERNEL(weigh_matches)(mind, pulse, threshold)) {
        KERNEL(drop_silent)(pulse);
    }
}
