/* Emitters, receptors, reactions and decay. Genes take their turns in order, so each sees what
 * those before it did. */
#include "base/maths.h"
#include "kinds/biochem/biochem.h"
#include "kinds/biochem/prefetch.h"

#define SLOW 63897
const uint16_t sk_bio_retentions[] = {0,    12965, 29149, 43707, 53520, 59224, 62300, SLOW,
                                      SLOW, SLOW,  SLOW,  SLOW,  SLOW,  SLOW,  SLOW,  SLOW,
                                      SLOW, SLOW,  SLOW,  SLOW,  SLOW,  SLOW,  SLOW,  SLOW,
                                      SLOW, SLOW,  SLOW,  SLOW,  SLOW,  SLOW,  SLOW,  65535};

#define OVER(n) ((SK_BIO_WHOLE + (n)-1) / (n))
#define OVER_FOUR(n) OVER(n), OVER((n) + 1), OVER((n) + 2), OVER((n) + 3)
const uint32_t sk_bio_reciprocals[] = {OVER(1),       OVER_FOUR(1),  OVER_FOUR(5),
                                       OVER_FOUR(9),  OVER_FOUR(13), OVER_FOUR(17),
                                       OVER_FOUR(21), OVER_FOUR(25), OVER_FOUR(29)};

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

void sk_bio_update_chemistry(const sk_biochem *settings, sk_bio_mind *mind, const sk_bio_mind *next)
{
    mind->loci[SK_BIO_AT_ALWAYS] = 255;
    mind->loci[SK_BIO_AT_ASLEEP] = mind->asleep ? 255 : 0;
    if (next) {
        sk_bio_fetch_pages(next);
    }
    settings->kernels->emit(mind);
    if (next) {
        sk_bio_fetch_state(next);
    }
    settings->kernels->receive(mind);
    settings->kernels->react(mind);
    if (next) {
        sk_bio_fetch_genes(next, &mind->on);
    }
    settings->kernels->decay(mind);
}
