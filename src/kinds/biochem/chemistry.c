/* Emitters, receptors, reactions and decay. Genes take their turns in order, so each sees what
 * those before it did. */
#include "base/maths.h"
#include "kinds/biochem/biochem.h"

const uint16_t sk_bio_retentions[] = {0, 12965, 29149, 43707, 53520, 59224, 62300, 63897, 65535};

static int32_t response(int32_t excess, int32_t gain, unsigned effects)
{
    int32_t strength = effects & SK_BIO_DIGITAL ? 256 : excess;
    return (strength & -(excess > 0)) * gain >> 8;
}

void sk_bio_emit(sk_bio_mind *mind)
{
    uint32_t clock = mind->clock;
    for (unsigned i = 0, count = mind->on.emitter_count; i < count; i++) {
        sk_bio_emitter emitter = mind->on.emitters[i];
        uint8_t *locus = &mind->loci[emitter.locus];
        int32_t signal = emitter.effects & SK_BIO_INVERT ? 255 - *locus : *locus;
        if ((emitter.rate > 1 && clock % emitter.rate != 0) || signal <= emitter.threshold) {
            continue;
        }
        sk_bio_add(&mind->chemicals[emitter.chemical],
                   response(signal - emitter.threshold, emitter.gain, emitter.effects));
        if (emitter.effects & SK_BIO_CLEAR) {
            *locus = 0;
        }
    }
    mind->chemicals[SK_BIO_NO_CHEMICAL] = 0;
}

void sk_bio_receive(sk_bio_mind *mind)
{
    for (unsigned i = 0, count = mind->on.receptor_count; i < count; i++) {
        sk_bio_receptor receptor = mind->on.receptors[i];
        int32_t excess = mind->chemicals[receptor.chemical] - receptor.threshold;
        int32_t signal = response(excess, receptor.gain, receptor.effects);
        int32_t sign = 1 - 2 * (receptor.effects & SK_BIO_REDUCE);
        mind->loci[receptor.locus] = sk_bio_byte(receptor.nominal + sign * signal);
    }
}

/* The first reactant is always a real one, and the second is another or has an amount of 0. */
bool sk_bio_prepare_reaction(sk_bio_reaction *reaction)
{
    sk_bio_dose *first = &reaction->reactants[0], *second = &reaction->reactants[1];
    for (sk_bio_dose *dose = first; dose <= second; dose++) {
        dose->amount = dose->chemical ? (uint8_t)sk_max(1, dose->amount) : 0;
    }
    if (!first->chemical || first->chemical == second->chemical) {
        *first = (sk_bio_dose){second->chemical, first->amount + second->amount};
        *second = (sk_bio_dose){0};
    }
    return first->chemical != SK_BIO_NO_CHEMICAL;
}

static uint8_t availability(const uint8_t *chemicals, sk_bio_dose reactant)
{
    uint8_t held = chemicals[reactant.chemical];
    return reactant.amount == 1 ? held : reactant.amount == 0 ? 255 : held / reactant.amount;
}

void sk_bio_react(sk_bio_mind *mind)
{
    uint8_t *chemicals = mind->chemicals;
    uint32_t clock = mind->clock;
    int32_t due = (int32_t)sk_bio_due_step(clock);
    const sk_bio_reaction *reaction = mind->on.reactions;
    for (const sk_bio_reaction *end = reaction + mind->on.reaction_count; reaction < end;
         reaction++) {
        if (chemicals[reaction->reactants[0].chemical] == 0 || reaction->rate >> 3 > due) {
            continue;
        }
        uint8_t least = (uint8_t)sk_min(availability(chemicals, reaction->reactants[0]),
                                        availability(chemicals, reaction->reactants[1]));
        int32_t times = least - sk_bio_retain(least, sk_bio_retention(reaction->rate, clock));
        for (unsigned i = 0; i < 2; i++) {
            chemicals[reaction->reactants[i].chemical] -= times * reaction->reactants[i].amount;
        }
        for (unsigned i = 0; i < 2; i++) {
            sk_bio_add(&chemicals[reaction->products[i].chemical],
                       times * reaction->products[i].amount);
        }
    }
    chemicals[SK_BIO_NO_CHEMICAL] = 0;
}

void sk_bio_update_chemistry(const sk_biochem *settings, sk_bio_mind *mind)
{
    mind->loci[SK_BIO_AT_ALWAYS] = 255;
    mind->loci[SK_BIO_AT_ASLEEP] = mind->asleep ? 255 : 0;
    sk_bio_emit(mind);
    sk_bio_receive(mind);
    sk_bio_react(mind);
    settings->kernels->decay(mind);
}
