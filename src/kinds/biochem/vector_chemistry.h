/* Emitters, receptors, reactions and decay, for vector.h. */

/* The levels of these chemicals, which are all in the given groups of sixteen. */
TARGET SK_ALWAYS_INLINE BYTES KERNEL(gather)(const uint8_t *chemicals, BYTES which, unsigned groups)
{
#ifdef PICK_128
    (void)groups;
    return KERNEL(blend)((BYTES)(which >= 128), PICK_128(chemicals + 128, which),
                         PICK_128(chemicals, which));
#else
    BYTES levels = {0};
    for (; groups; groups &= groups - 1) {
        unsigned first = 16 * (unsigned)__builtin_ctz(groups);
        levels |= PICK_OR_0(TABLE(chemicals + first), which ^ SPLAT(first));
    }
    return levels;
#endif
}

/* Of the first emitters, only those that pass the sieve get their turns. */
TARGET static void KERNEL(emit)(sk_bio_mind *mind)
{
    const sk_bio_expressed *on = &mind->on;
    uint32_t clock = mind->clock;
    BYTES signal = {0};
    for (unsigned first = SK_BIO_AT_FREE / 16 * 16; first < SK_BIO_AT_BRAIN; first += 16) {
        signal |= PICK_OR_0(TABLE(mind->loci + first), TABLE(on->sieve.locus) ^ SPLAT(first));
    }
    BYTES excess = MINUS(signal ^ TABLE(on->sieve.inversion), TABLE(on->sieve.threshold));
    BYTES passes = excess & (BYTES)((TABLE(on->sieve.beat) & SPLAT(clock)) == 0);
    for (unsigned turns = (uint16_t)NONZERO(passes); turns; turns &= turns - 1) {
        sk_bio_run_emitter(mind, on->emitters[__builtin_ctz(turns)], clock);
    }
    for (unsigned i = SK_BIO_SIFTED; i < on->emitter_count; i++) {
        sk_bio_run_emitter(mind, on->emitters[i], clock);
    }
    mind->chemicals[SK_BIO_NO_CHEMICAL] = 0;
}

TARGET static void KERNEL(receive)(sk_bio_mind *mind)
{
    const sk_bio_body_receptors *genes = &mind->on.body_receptors;
    for (unsigned i = 0; i < SK_BIO_AT_MUSCLES; i += LANES) {
        BYTES level = KERNEL(gather)(mind->chemicals, AT(genes->chemical + i), genes->groups);
        BYTES excess = MINUS(level, AT(genes->threshold + i));
        BYTES gain = AT(genes->gain + i), nominal = AT(genes->nominal + i);
        BYTES effects = AT(genes->effects + i) & KERNEL(lanes_below)(i, SK_BIO_AT_MUSCLES);
        BYTES signal =
            KERNEL(blend)((BYTES)((effects & SK_BIO_DIGITAL) != 0), gain & (BYTES)(excess != 0),
                          KERNEL(scale)(excess, (WORDS)gain << 8, (WORDS)gain & 0xff00));
        BYTES reduces = (BYTES)((effects & SK_BIO_REDUCE) != 0);
        BYTES result = MINUS(PLUS(nominal, signal & ~reduces), signal & reduces);
        AT(mind->loci + i) = KERNEL(blend)((BYTES)(effects == 0), AT(mind->loci + i), result);
    }
    sk_bio_run_lobe_receptors(mind);
}

/* A reaction gets its turn only if its first reactant is there, or an earlier one makes it. */
TARGET static void KERNEL(react)(sk_bio_mind *mind)
{
    const sk_bio_expressed *on = &mind->on;
    uint32_t clock = mind->clock;
    for (unsigned i = 0, count = on->reaction_count; i < count; i += LANES) {
        BYTES firsts = AT(on->first_reactants + i);
        unsigned groups = 0;
        for (unsigned k = 0; k < LANES / 16; k++) {
            groups |= on->reactant_groups[i / 16 + k];
        }
        BYTES levels = KERNEL(gather)(mind->chemicals, firsts, groups);
        uint64_t later = NONZERO(firsts);
        for (uint64_t turns = NONZERO(levels) & later; turns; turns &= later) {
            const sk_bio_reaction *reaction = &on->reactions[i + (unsigned)__builtin_ctzll(turns)];
            later &= turns ^ -turns;
            turns |= NONZERO(LEAST(firsts ^ reaction->products[0].chemical,
                                   firsts ^ reaction->products[1].chemical)) ^
                     UINT64_MAX;
            sk_bio_run_reaction(mind->chemicals, reaction, clock);
        }
    }
    mind->chemicals[SK_BIO_NO_CHEMICAL] = 0;
}

TARGET static void KERNEL(decay)(sk_bio_mind *mind)
{
    BYTES table = TABLE(sk_bio_retentions);
    BYTES due = SPLAT(sk_bio_due_step(mind->clock));
#pragma GCC unroll 16
    for (unsigned i = 0; i < SK_BIO_CHEMICALS; i += LANES) {
        BYTES old = AT(mind->chemicals + i);
        if (!NONZERO(old)) {
            continue;
        }
        BYTES step = AT(mind->on.half_lives + i) >> 3;
        BYTES index = LEAST(step, SPLAT(SK_BIO_LAST_FAST_STEP));
        BYTES last = (BYTES)(step == SK_BIO_LAST_STEP); /* which keeps 0xffff */
        WORDS low = (WORDS)(PICK(table, index + index) | last);
        WORDS high = (WORDS)(PICK(table, index + index + 1) | last);
        BYTES kept = KERNEL(scale)(old, high << 8 | (low & 255), (high & 0xff00) | low >> 8);
        AT(mind->chemicals + i) = MOST(kept, old & (BYTES)(step > due));
    }
}
