/* The lobed brain. One update carries signals from the input lobes, through perception and
 * concepts, to a decision, and then reinforces the dendrites that led there. */
#include "kinds/biochem/biochem.h"
#include "kinds/biochem/prefetch.h"

static int32_t output(sk_bio_mind *mind, unsigned lobe, unsigned cell)
{
    int32_t above =
        sk_bio_states(mind, lobe)[cell] - sk_bio_lobe_level(mind, lobe, SK_BIO_LOBE_THRESHOLD);
    return above & -((cell < mind->on.sizes[lobe]) & (above > 0));
}

void sk_bio_attend(sk_bio_mind *mind, uint64_t candidates, sk_random *random)
{
    uint32_t spin = sk_random_below(random, SK_BIO_LOBE_ROOM);
    int32_t best = 0;
    candidates &= (UINT64_C(1) << sk_min(mind->on.sizes[SK_BIO_ATTENTION], SK_BIO_OBJECTS)) - 1;
    for (; candidates; candidates &= candidates - 1) {
        unsigned cell = (unsigned)__builtin_ctzll(candidates);
        int32_t input = output(mind, SK_BIO_SOURCE, cell) + output(mind, SK_BIO_NOUN, cell);
        int32_t score = sk_bio_compete(sk_bio_states(mind, SK_BIO_ATTENTION), cell,
                                       sk_bio_gained(mind, SK_BIO_ATTENTION, input), spin);
        best = score > best ? score : best;
    }
    mind->attended = (uint8_t)sk_bio_winner(mind, SK_BIO_ATTENTION, best, spin);
}

void sk_bio_cool(sk_bio_mind *mind)
{
    for (; mind->warm; mind->warm &= mind->warm - 1) {
        memset(mind->susceptibility[__builtin_ctz(mind->warm)], 0, sizeof *mind->susceptibility);
    }
}

/* The decision lobe's first two chemicals reinforce, and its last two hasten fading. */
static const uint8_t *chemicals_of(const sk_bio_mind *mind)
{
    return &mind->loci[sk_bio_lobe_locus(SK_BIO_DECISION, SK_BIO_LOBE_CHEMICAL)];
}

static sk_bio_drift drift_of(const sk_bio_mind *mind)
{
    const sk_bio_lobe *lobe = &mind->on.lobes[SK_BIO_DECISION];
    const uint8_t *chemicals = chemicals_of(mind);
    return (sk_bio_drift){
        sk_bio_retention(lobe->relaxation, mind->clock),
        sk_bio_retention(lobe->consolidation, mind->clock),
        {sk_bio_retention(sk_bio_byte(lobe->fading - chemicals[2]), mind->clock),
         sk_bio_retention(sk_bio_byte(lobe->fading - chemicals[3]), mind->clock)}};
}

static bool fades(const sk_bio_drift *drift)
{
    return !(drift->fading[0] & drift->fading[1] & SK_BIO_WHOLE);
}

static bool drifts(const sk_bio_drift *drift)
{
    return fades(drift) | !(drift->relaxation & drift->consolidation & SK_BIO_WHOLE);
}

static void learn(const sk_bio_kernels *kernels, sk_bio_mind *mind, const sk_bio_pulse *pulse,
                  unsigned winner, const sk_bio_drift *drift)
{
    unsigned rate = mind->on.lobes[SK_BIO_DECISION].susceptibility;
    kernels->reinforce(mind, pulse, winner, sk_bio_retention(rate, mind->clock),
                       chemicals_of(mind));
    if (drifts(drift)) {
        kernels->drift(mind, drift);
    }
}

unsigned sk_bio_update_brain(const sk_biochem *settings, sk_bio_mind *mind, sk_bio_mode mode,
                             sk_random *random)
{
    const sk_bio_kernels *kernels = settings->kernels;
    sk_bio_drift drift = drift_of(mind);
    bool raises = chemicals_of(mind)[0] | chemicals_of(mind)[1];
    if (mode.next && mode.learns && (drifts(&drift) | raises)) {
        sk_bio_fetch_weights(mind, fades(&drift) ? mind->weighted : mind->unsettled, raises);
    }
    sk_bio_pulse pulse;
    kernels->perceive(mind, &pulse);
    if (mode.next) {
        sk_bio_fetch_reactions(mode.next, &mind->on);
        sk_bio_fetch_susceptibility(mode.next);
    }
    kernels->conceive(mind, &pulse);
    if (mode.next) {
        sk_bio_fetch_inputs(mode.next, 0);
    }
    bool migrates = mode.dreams || sk_bio_lobe_level(mind, SK_BIO_CONCEPT, SK_BIO_LOBE_CHEMICAL);
    if (mode.next && migrates) {
        sk_bio_fetch_migration(mind);
    }
    unsigned winner = mode.forced;
    if (winner == SK_BIO_NONE) {
        winner = kernels->decide(mind, &pulse, sk_random_below(random, SK_BIO_LOBE_ROOM));
    }
    kernels->fire_decision(mind, &pulse);
    if (mode.next) {
        sk_bio_fetch_inputs(mode.next, 1);
        sk_bio_fetch_inputs(mode.next, 2);
        sk_bio_fetch_instinct(mode.next);
    }
    if (mode.learns) {
        learn(kernels, mind, &pulse, winner, &drift);
        if (migrates) {
            sk_bio_migrate(mind, &pulse, random);
        }
    }
    if (mode.next) {
        sk_bio_fetch_rows(mode.next, 0, mode.next->recent[0]);
    }
    if (mind->on.watches_brain) {
        sk_bio_watch_brain(mind, &pulse, winner);
    }
    return winner;
}
