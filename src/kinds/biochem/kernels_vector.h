/* The vector kernels, which kernels.c includes once for each target. They match reference.c bit for
 * bit, but visit only the concepts that fire, the cells that are warm and the rows that are
 * unsettled. PICK looks up indexes below 16 in a TABLE, and NONZERO gives a bit for each lane. */

#define BYTES KERNEL(bytes)
#define WORDS KERNEL(words)
#define AT(pointer) (*(BYTES *)(pointer))
#define SPLAT(byte) ((BYTES){0} + (uint8_t)(byte))

typedef uint8_t BYTES __attribute__((vector_size(LANES), aligned(1), may_alias));
typedef uint16_t WORDS __attribute__((vector_size(LANES)));

/* Even and odd bytes are scaled apart, each in a word. */
TARGET SK_ALWAYS_INLINE BYTES KERNEL(retain)(BYTES bytes, uint32_t retention)
{
    WORDS even = (WORDS)bytes & 255, odd = (WORDS)bytes >> 8;
    return (BYTES)(RETAIN_BY(even, retention) | RETAIN_BY(odd, retention) << 8);
}

/* All ones in the first `count` lanes. */
TARGET SK_ALWAYS_INLINE BYTES KERNEL(first_lanes)(uint32_t count)
{
    static const uint64_t edge[16] = {~0ULL, ~0ULL, ~0ULL, ~0ULL, ~0ULL, ~0ULL, ~0ULL, ~0ULL};
    return AT((const uint8_t *)edge + 64 - (count < LANES ? count : LANES));
}

TARGET static void KERNEL(decay)(sk_bio_mind *mind)
{
    BYTES table = (BYTES)TABLE((const uint8_t *)sk_bio_retentions);
    BYTES due = SPLAT(sk_bio_due_step(mind->clock));
    for (unsigned i = 0; i < SK_BIO_CHEMICALS; i += LANES) {
        BYTES step = AT(mind->on.half_lives + i) >> 3;
        BYTES index = (BYTES)LEAST(step, SPLAT(SK_BIO_LAST_FAST_STEP));
        BYTES last = (BYTES)(step == SK_BIO_LAST_STEP); /* which keeps 0xffff */
        WORDS low = (WORDS)((BYTES)PICK(table, index + index) | last);
        WORDS high = (WORDS)((BYTES)PICK(table, index + index + 1) | last);
        BYTES old = AT(mind->chemicals + i);
        WORDS even = RETAIN((WORDS)old & 255, high & 255, low & 255);
        WORDS odd = RETAIN((WORDS)old >> 8, high >> 8, low >> 8);
        AT(mind->chemicals + i) = (BYTES)MOST((BYTES)(even | odd << 8), old & (BYTES)(step > due));
    }
}

TARGET static void KERNEL(fire)(uint8_t *states, uint8_t *outputs, const sk_bio_tuning *tuning)
{
    BYTES threshold = SPLAT(tuning->threshold), rest = SPLAT(tuning->rest);
    uint32_t size = tuning->size, retention = tuning->retention;
    for (uint32_t i = 0; i < sk_round_up(size, SK_BIO_LOBE_ROOM); i += LANES) {
        BYTES real = KERNEL(first_lanes)(i < size ? size - i : 0);
        BYTES state = AT(states + i);
        AT(outputs + i) = ((BYTES)MOST(state, threshold) - threshold) & real;
        BYTES below = (BYTES)(state < rest);
        BYTES gap = (BYTES)MOST(state, rest) - (BYTES)LEAST(state, rest);
        BYTES leaked = rest + ((KERNEL(retain)(gap, retention) ^ below) - below);
        AT(states + i) = (leaked & real) | (state & ~real);
    }
}

/* Perception is looked up sixteen cells at a time, in the groups that have any output. */
TARGET static void KERNEL(conjoin)(sk_bio_mind *mind, const sk_bio_pulse *pulse)
{
    BYTES tables[SK_BIO_MOST_PERCEPTS / 16], starts[SK_BIO_MOST_PERCEPTS / 16];
    unsigned groups = 0;
    for (unsigned start = 0; start < SK_BIO_MOST_PERCEPTS; start += 16) {
        tables[groups] = (BYTES)TABLE(pulse->outputs + start);
        starts[groups] = SPLAT(start);
        groups += NONZERO(tables[groups]) != 0;
    }
    uint8_t *states = sk_bio_states(mind, SK_BIO_CONCEPT);
    uint32_t size = mind->on.sizes[SK_BIO_CONCEPT];
    uint32_t gain = (mind->on.lobes[SK_BIO_CONCEPT].gain + 1U) << 8;
    for (uint32_t i = 0; i < size; i += LANES) {
        BYTES a = AT(mind->inputs[0] + i), b = AT(mind->inputs[1] + i), c = AT(mind->inputs[2] + i);
        BYTES first = {0}, second = {0}, third = {0};
        for (unsigned g = 0; g < groups; g++) {
            first |= (BYTES)PICK(tables[g], a & 15) & (BYTES)((a & 0xf0) == starts[g]);
            second |= (BYTES)PICK(tables[g], b & 15) & (BYTES)((b & 0xf0) == starts[g]);
            third |= (BYTES)PICK(tables[g], c & 15) & (BYTES)((c & 0xf0) == starts[g]);
        }
        BYTES least = (BYTES)LEAST(LEAST(first, second), third) & KERNEL(first_lanes)(size - i);
        AT(states + i) = (BYTES)MOST(AT(states + i), KERNEL(retain)(least, gain));
    }
}

TARGET static void KERNEL(list_firing)(sk_bio_pulse *pulse, uint32_t size)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < size; i += LANES) {
        uint64_t bits = NONZERO(AT(pulse->outputs + SK_BIO_FIRST_CONCEPT + i));
        for (; bits; bits &= bits - 1) {
            pulse->firing[count++] = (uint16_t)(i + (unsigned)__builtin_ctzll(bits));
        }
    }
    pulse->firing_count = count;
}

TARGET static void KERNEL(sum)(const sk_bio_mind *mind, const sk_bio_pulse *pulse,
                               uint16_t sums[SK_BIO_SIGNS][SK_BIO_ACTIONS])
{
    row_words totals[SK_BIO_SIGNS] = {{0}, {0}};
    for (uint32_t i = 0; i < pulse->firing_count; i++) {
        unsigned cell = pulse->firing[i];
        const sk_bio_row *row = &mind->rows[cell % SK_BIO_ROWS];
        uint16_t output = pulse->outputs[SK_BIO_FIRST_CONCEPT + cell];
        for (unsigned sign = 0; sign < SK_BIO_SIGNS; sign++) {
            row_bytes listens =
                (row_bytes)(*(const row_bytes *)row->bank[sign] == (uint8_t)(cell / SK_BIO_ROWS));
            totals[sign] += WIDEN(*(const row_bytes *)row->weight[sign] & listens) * output >> 8;
        }
    }
    memcpy(sums, totals, sizeof totals);
}

TARGET SK_ALWAYS_INLINE void KERNEL(follow)(sk_bio_mind *mind, const sk_bio_pulse *pulse,
                                            unsigned winner)
{
    alignas(64) uint8_t inputs[SK_BIO_SIGNS * SK_BIO_ROWS];
#pragma GCC unroll 16
    for (unsigned i = 0; i < sizeof inputs; i += LANES) {
        AT(inputs + i) = (BYTES){0};
    }
    for (uint32_t i = 0; i < pulse->firing_count; i++) {
        unsigned cell = pulse->firing[i], row = cell % SK_BIO_ROWS, bank = cell / SK_BIO_ROWS;
        for (unsigned sign = 0; sign < SK_BIO_SIGNS; sign++) {
            uint8_t *attached = &mind->rows[row].bank[sign][winner];
            uint8_t *input = &inputs[sign * SK_BIO_ROWS + row];
            uint8_t listens = -((*attached == bank) | sk_bio_is_loose(mind, row, sign, winner));
            *attached ^= (*attached ^ bank) & listens;
            *input ^= (*input ^ pulse->outputs[SK_BIO_FIRST_CONCEPT + cell]) & listens;
        }
    }
    uint8_t *susceptibility = (uint8_t *)&mind->susceptibility[winner];
    for (unsigned i = 0; i < sizeof inputs; i += LANES) {
        WORDS old = (WORDS)AT(susceptibility + i), input = (WORDS)AT(inputs + i);
        WORDS even = (7 * (old & 255) + (input & 255)) >> 3;
        WORDS odd = (7 * (old >> 8) + (input >> 8)) >> 3;
        AT(susceptibility + i) = (BYTES)(even | odd << 8);
    }
}

TARGET SK_ALWAYS_INLINE void KERNEL(raise)(sk_bio_mind *mind, unsigned cell, unsigned sign,
                                           unsigned chemical)
{
    const uint8_t *susceptibility = mind->susceptibility[cell][sign];
    for (unsigned i = 0; i < SK_BIO_ROWS; i += LANES) {
        uint64_t bits = NONZERO(KERNEL(retain)(AT(susceptibility + i), chemical << 8));
        mind->unsettled[i / 64] |= bits << i % 64;
        for (; bits; bits &= bits - 1) {
            unsigned row = i + (unsigned)__builtin_ctzll(bits);
            uint8_t raised = sk_bio_byte(mind->long_term[row][sign][cell] +
                                         (int32_t)(susceptibility[row] * chemical >> 8));
            uint8_t *weight = &mind->rows[row].weight[sign][cell];
            *weight = raised > *weight ? raised : *weight;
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
    if (winner != SK_BIO_NONE) {
        KERNEL(follow)(mind, pulse, winner);
        mind->warm |= 1U << winner;
    }
    for (unsigned cells = mind->warm; cells; cells &= cells - 1) {
        unsigned cell = (unsigned)__builtin_ctz(cells);
        if (cell != winner && !KERNEL(cool)(mind, cell, retention)) {
            mind->warm &= ~(1U << cell);
        }
        for (unsigned sign = 0; sign < SK_BIO_SIGNS; sign++) {
            if (chemicals[sign]) {
                KERNEL(raise)(mind, cell, sign, chemicals[sign]);
            }
        }
    }
}

/* Returns whether the row is still unsettled. */
TARGET SK_ALWAYS_INLINE bool KERNEL(drift_row)(sk_bio_mind *mind, unsigned row, sk_bio_drift rates)
{
    row_bytes gaps = {0};
    for (unsigned sign = 0; sign < SK_BIO_SIGNS; sign++) {
        row_bytes *weight = (row_bytes *)mind->rows[row].weight[sign];
        row_bytes *long_term = (row_bytes *)mind->long_term[row][sign];
        row_words relaxed = RETAIN_BY(WIDEN(*weight - *long_term), rates.relaxation);
        row_words gap = RETAIN_BY(relaxed, rates.consolidation);
        row_words kept = WIDEN(*long_term) + relaxed - gap;
        *long_term = NARROW(RETAIN_BY(kept, rates.fading[sign]));
        *weight = *long_term + NARROW(gap);
        gaps |= NARROW(gap);
    }
    uint64_t halves[2];
    memcpy(halves, &gaps, sizeof halves);
    return halves[0] | halves[1];
}

TARGET static void KERNEL(drift)(sk_bio_mind *mind, const sk_bio_drift *drift)
{
    sk_bio_drift rates = *drift;
    bool fades = rates.fading[0] != SK_BIO_WHOLE || rates.fading[1] != SK_BIO_WHOLE;
    for (unsigned word = 0; word < SK_BIO_ROWS / 64; word++) {
        uint64_t unsettled = 0;
        for (uint64_t bits = fades ? ~0ULL : mind->unsettled[word]; bits; bits &= bits - 1) {
            unsigned bit = (unsigned)__builtin_ctzll(bits);
            unsettled |= (uint64_t)KERNEL(drift_row)(mind, 64 * word + bit, rates) << bit;
        }
        mind->unsettled[word] = unsettled;
    }
}

static const sk_bio_kernels KERNEL(kernels) = {KERNEL(decay),       KERNEL(fire), KERNEL(conjoin),
                                               KERNEL(list_firing), KERNEL(sum),  KERNEL(reinforce),
                                               KERNEL(drift)};

#undef BYTES
#undef WORDS
#undef AT
#undef SPLAT
#undef KERNEL
#undef TARGET
#undef LANES
#undef TABLE
#undef PICK
#undef LEAST
#undef MOST
#undef NONZERO
