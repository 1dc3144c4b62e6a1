/* Firing the lobes, all but the concepts, for vector.h. */

/* Fires a lobe of up to `room` cells. Writes outputs to the end of a vector, and at least one;
 * and to `copy` too, unless that is NULL. */
TARGET SK_ALWAYS_INLINE void KERNEL(fire)(sk_bio_mind *mind, unsigned lobe, size_t room,
                                          uint8_t *outputs, uint8_t *copy)
{
    uint8_t *states = sk_bio_states(mind, lobe);
    BYTES threshold = SPLAT(sk_bio_lobe_level(mind, lobe, SK_BIO_LOBE_THRESHOLD));
    BYTES rest = SPLAT(mind->on.lobes[lobe].rest);
    unsigned leak = sk_bio_lobe_level(mind, lobe, SK_BIO_LOBE_LEAK);
    size_t size = mind->on.sizes[lobe];
    for (size_t i = 0; i < room; i += LANES) {
        BYTES real = KERNEL(lanes_below)(i, size);
        BYTES state = AT(states + i), leaked = rest;
        BYTES output = AT(outputs + i) = MINUS(state, threshold) & real;
        if (copy) {
            AT(copy + i) = output;
        }
        if (leak >> 3) {
            BYTES above = MINUS(state, rest), sign = (BYTES)(above == 0);
            BYTES gap = above | MINUS(rest, state);
            leaked += (KERNEL(retain)(gap, sk_bio_retention(leak, mind->clock)) ^ sign) - sign;
        }
        AT(states + i) = KERNEL(blend)(real, leaked, state);
        if (i + LANES >= size) {
            break;
        }
    }
}

TARGET SK_ALWAYS_INLINE void KERNEL(clear)(uint8_t *bytes, unsigned size)
{
#pragma GCC unroll 16
    for (unsigned i = 0; i < size; i += LANES) {
        AT(bytes + i) = (BYTES){0};
    }
}

/* Lobes are copied in order, so that each one's spare zeros are overwritten by the next. */
TARGET static void KERNEL(perceive)(sk_bio_mind *mind, sk_bio_pulse *pulse)
{
    alignas(64) uint8_t copies[SK_BIO_MOST_PERCEPTS + SK_BIO_LOBE_ROOM];
    KERNEL(clear)(copies, SK_BIO_MOST_PERCEPTS);
#pragma GCC unroll 8
    for (unsigned lobe = SK_BIO_DRIVE; lobe < SK_BIO_DECISION; lobe++) {
        uint8_t *outputs = pulse->outputs + sk_bio_first_cell(lobe);
        size_t place =
            mind->on.lobes[lobe].copied ? mind->on.copied_to[lobe] : SK_BIO_MOST_PERCEPTS;
        KERNEL(fire)(mind, lobe, SK_BIO_LOBE_ROOM, outputs, copies + place);
    }
    uint8_t *unused = pulse->outputs + sk_bio_first_cell(SK_BIO_ATTENTION);
    KERNEL(fire)(mind, SK_BIO_ATTENTION, SK_BIO_LOBE_ROOM, unused, NULL);
    if (mind->on.lobes[SK_BIO_ATTENTION].copied && mind->attended != SK_BIO_NONE) {
        copies[mind->on.copied_to[SK_BIO_ATTENTION] + mind->attended] = 255;
    }
    uint32_t gain = (mind->on.lobes[SK_BIO_PERCEPTION].gain + 1U) << 8;
    for (unsigned i = 0; i < SK_BIO_MOST_PERCEPTS; i += LANES) {
        AT(mind->states + i) = MOST(AT(mind->states + i), KERNEL(retain)(AT(copies + i), gain));
    }
    KERNEL(clear)(pulse->outputs, SK_BIO_MOST_PERCEPTS);
    KERNEL(fire)(mind, SK_BIO_PERCEPTION, SK_BIO_MOST_PERCEPTS, pulse->outputs, NULL);
    uint64_t percepts[SK_BIO_MOST_PERCEPTS / 64] = {0};
    for (unsigned i = 0; i < SK_BIO_MOST_PERCEPTS; i += LANES) {
        percepts[i / 64] |= NONZERO(AT(pulse->outputs + i)) << i % 64;
    }
    pulse->percepts[0] = percepts[0];
    pulse->percepts[1] = percepts[1];
}

TARGET static void KERNEL(fire_decision)(sk_bio_mind *mind, sk_bio_pulse *pulse)
{
    uint8_t *outputs = pulse->outputs + sk_bio_first_cell(SK_BIO_DECISION);
    KERNEL(fire)(mind, SK_BIO_DECISION, SK_BIO_ACTIONS, outputs, NULL);
}
