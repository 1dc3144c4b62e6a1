/* Instincts, which a sleeping brain learns by living through them: the cues fire, the action is
 * forced, and a chemical rewards or punishes it. */
#include <string.h>

#include "kinds/biochem/biochem.h"

/* Makes the two weights of every dendrite the same: the short-term one if `fixes`. */
static void stabilise(sk_bio_mind *mind, bool fixes)
{
    memset(mind->states, 0, sizeof mind->states);
    mind->concepts_linger = false;
    memset(mind->recent, 0, sizeof mind->recent);
    sk_bio_cool(mind);
    for (unsigned word = 0; word < SK_BIO_ROWS / 64; word++) {
        for (uint64_t *rows = &mind->unsettled[word]; *rows; *rows &= *rows - 1) {
            unsigned row = 64 * word + (unsigned)__builtin_ctzll(*rows);
            void *weights = mind->rows[row].weight, *long_term = mind->long_term[row];
            memcpy(fixes ? long_term : weights, fixes ? weights : long_term,
                   sizeof *mind->long_term);
        }
    }
    mind->attended = SK_BIO_NONE;
}

static void rehearse(const sk_biochem *settings, sk_bio_mind *mind, const sk_bio_instinct *instinct,
                     sk_random *random, const sk_bio_mind *next)
{
    sk_bio_update_chemistry(settings, mind, next);
    /* In blocks, each of which compiles to a few stores; one long memset is a slow string move. */
#pragma GCC unroll 16
    for (unsigned first = 0; first < SK_BIO_FIRST_CONCEPT; first += SK_BIO_LOBE_ROOM) {
        memset(mind->states + first, 0, SK_BIO_LOBE_ROOM);
    }
    uint64_t objects = 0;
    for (unsigned i = 0; i < SK_COUNT(instinct->cues); i++) {
        unsigned lobe = instinct->cues[i].lobe, cell = instinct->cues[i].cell;
        if ((lobe || cell) && cell < mind->on.sizes[lobe]) {
            sk_bio_states(mind, lobe)[cell] = 255;
            mind->concepts_linger |= lobe == SK_BIO_CONCEPT;
            objects |= sk_bio_cell_names(lobe) == sk_bio_object_names ? UINT64_C(1) << cell : 0;
        }
    }
    sk_bio_attend(mind, objects, random);
    sk_bio_mode mode = {.learns = true, .dreams = true, .forced = SK_BIO_NONE, .next = next};
    if (instinct->action < mind->on.sizes[SK_BIO_DECISION]) {
        mode.forced = instinct->action;
        sk_bio_states(mind, SK_BIO_DECISION)[mode.forced] = 255;
    }
    sk_bio_update_brain(settings, mind, mode, random);
}

/* Runs one phase of the first waiting instinct. Returns whether that was its last. */
static bool advance(const sk_biochem *settings, sk_bio_mind *mind, sk_random *random,
                    const sk_bio_mind *next)
{
    const sk_bio_instinct *instinct =
        &mind->genome.genes[mind->on.instincts[mind->dreamt]].instinct;
    unsigned phase = mind->dream_phase;
    if (phase == 0) {
        stabilise(mind, false);
    } else if (phase == SK_BIO_DREAM_FIXES) {
        stabilise(mind, true);
        mind->dreamt++;
    } else {
        if (phase >= SK_BIO_DREAM_REINFORCES && instinct->dose.chemical) {
            mind->chemicals[instinct->dose.chemical] = instinct->dose.amount;
        }
        rehearse(settings, mind, instinct, random, next);
    }
    mind->dream_phase = (uint8_t)((phase + 1) % SK_BIO_DREAM_TICKS);
    mind->clock++;
    return phase == SK_BIO_DREAM_FIXES;
}

static bool has_instincts_left(const sk_bio_mind *mind)
{
    return mind->dreamt < mind->on.instinct_count;
}

bool sk_bio_dream(const sk_biochem *settings, sk_bio_mind *mind, sk_random *random,
                  const sk_bio_mind *next)
{
    bool completed = has_instincts_left(mind) && advance(settings, mind, random, next);
    mind->dream_left = has_instincts_left(mind) ? mind->dream_left - 1 : 0;
    return completed;
}

void sk_bio_dream_all(const sk_biochem *settings, sk_bio_mind *mind, sk_random *random)
{
    uint8_t chemicals[SK_BIO_CHEMICALS], loci[SK_BIO_LOCI];
    uint32_t clock = mind->clock;
    memcpy(chemicals, mind->chemicals, sizeof chemicals);
    memcpy(loci, mind->loci, sizeof loci);
    mind->dream_phase = 0;
    mind->dream_left = 0;
    while (has_instincts_left(mind)) {
        advance(settings, mind, random, NULL);
    }
    memcpy(mind->chemicals, chemicals, sizeof chemicals);
    memcpy(mind->loci, loci, sizeof loci);
    mind->clock = clock;
}

void sk_bio_fall_asleep(const sk_biochem *settings, sk_bio_mind *mind)
{
    mind->asleep = true;
    mind->action = SK_BIO_REST;
    mind->attended = SK_BIO_NONE;
    mind->visible = 0;
    mind->facts = 0;
    mind->dream_phase = 0;
    mind->dream_left = has_instincts_left(mind) ? (uint16_t)settings->dream_length : 0;
}
