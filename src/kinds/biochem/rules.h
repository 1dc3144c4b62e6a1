/* What one emitter, receptor, reaction or contest does. Every kernel inlines these. */
#ifndef SK_KINDS_BIOCHEM_RULES_H
#define SK_KINDS_BIOCHEM_RULES_H

#include "base/cpu.h"
#include "base/maths.h"
#include "kinds/biochem/decay.h"
#include "kinds/biochem/mind.h"

SK_ALWAYS_INLINE int32_t sk_bio_response(int32_t excess, int32_t gain, unsigned effects)
{
    int32_t strength = effects & SK_BIO_DIGITAL ? 256 : excess;
    return (strength & -(excess > 0)) * gain >> 8;
}

SK_ALWAYS_INLINE void sk_bio_run_emitter(sk_bio_mind *mind, sk_bio_emitter emitter, uint32_t clock)
{
    uint8_t *locus = &mind->loci[emitter.locus];
    int32_t excess = (*locus ^ (emitter.effects & SK_BIO_INVERT ? 255 : 0)) - emitter.threshold;
    if (excess > 0 && clock % (emitter.rate + !emitter.rate) == 0) {
        uint8_t *chemical = &mind->chemicals[emitter.chemical];
        *chemical = (uint8_t)sk_min(
            *chemical + sk_bio_response(excess, emitter.gain, emitter.effects), 255);
        *locus &= (emitter.effects & SK_BIO_CLEAR) - 1;
    }
}

SK_ALWAYS_INLINE void sk_bio_run_receptor(sk_bio_mind *mind, sk_bio_receptor receptor)
{
    int32_t excess = mind->chemicals[receptor.chemical] - receptor.threshold;
    int32_t signal = sk_bio_response(excess, receptor.gain, receptor.effects);
    int32_t sign = 1 - 2 * (receptor.effects & SK_BIO_REDUCE);
    mind->loci[receptor.locus] = sk_bio_byte(receptor.nominal + sign * signal);
}

SK_ALWAYS_INLINE void sk_bio_run_lobe_receptors(sk_bio_mind *mind)
{
    for (unsigned i = 0, count = mind->on.lobe_receptor_count; i < count; i++) {
        sk_bio_run_receptor(mind, mind->on.lobe_receptors[i]);
    }
}

/* For each amount that a reaction may need: 2^16 over it, rounded up, which divides any byte. */
extern const uint32_t sk_bio_reciprocals[2 * SK_BIO_LARGEST_PROPORTION + 1];

/* How many times a reactant suffices; 255 if none of it is needed. */
SK_ALWAYS_INLINE uint32_t sk_bio_availability(const uint8_t *chemicals, sk_bio_dose reactant)
{
    uint8_t none = -(reactant.amount == 0);
    return (uint8_t)(chemicals[reactant.chemical] | none) * sk_bio_reciprocals[reactant.amount] >>
           16;
}

SK_ALWAYS_INLINE void sk_bio_run_reaction(uint8_t *chemicals, const sk_bio_reaction *reaction,
                                          uint32_t clock)
{
    uint8_t least = (uint8_t)sk_min(sk_bio_availability(chemicals, reaction->reactants[0]),
                                    sk_bio_availability(chemicals, reaction->reactants[1]));
    int32_t times = least - sk_bio_retain(least, sk_bio_retention(reaction->rate, clock));
    for (unsigned i = 0; i < 2; i++) {
        chemicals[reaction->reactants[i].chemical] -= times * reaction->reactants[i].amount;
    }
    for (unsigned i = 0; i < 2; i++) {
        uint8_t *product = &chemicals[reaction->products[i].chemical];
        *product = (uint8_t)sk_min(*product + times * reaction->products[i].amount, 255);
    }
}

/* In a winner-takes-all contest, cells are compared before their states saturate, and the low bits
 * of a score break ties by a random `spin` below SK_BIO_LOBE_ROOM. */
SK_ALWAYS_INLINE int32_t sk_bio_compete(uint8_t *states, unsigned cell, int32_t input,
                                        uint32_t spin)
{
    int32_t total = states[cell] + input;
    states[cell] = sk_bio_byte(total);
    return total * SK_BIO_LOBE_ROOM + (int32_t)(cell ^ spin);
}

/* The cell with the best score, or SK_BIO_NONE if that is not above the lobe's threshold. */
SK_ALWAYS_INLINE unsigned sk_bio_winner(const sk_bio_mind *mind, unsigned lobe, int32_t best,
                                        uint32_t spin)
{
    return best / SK_BIO_LOBE_ROOM > sk_bio_lobe_level(mind, lobe, SK_BIO_LOBE_THRESHOLD)
               ? (unsigned)best % SK_BIO_LOBE_ROOM ^ spin
               : SK_BIO_NONE;
}

/* A dendrite is loose while it has neither weight nor susceptibility. */
SK_ALWAYS_INLINE bool sk_bio_is_loose(const sk_bio_mind *mind, unsigned row, unsigned sign,
                                      unsigned cell)
{
    return !(mind->rows[row].weight[sign][cell] | mind->susceptibility[cell][sign][row]);
}

#endif
