/* Instincts, which a sleeping brain learns by living through them: the cues fire, the action is
 * forced, and a chemical rewards or punishes it. */
#include <string.h>

#include "kinds/biochem/biochem.h"

static void stabilise(sk_bio_mind *mind)
{
    memset(mind->states, 0, sizeof mind->states);
    memset(mind->susceptibility, 0, sizeof mind->susceptibility);
    for (unsigned row = 0; row < SK_BIO_ROWS; row++) {
        memcpy(mind->rows[row].weight, mind->long_term[row], sizeof mind->long_term[row]);
    }
    mind->attended = SK_BIO_NONE;
}

static void fix_memories(sk_bio_mind *mind)
{
    for (unsigned row = 0; row < SK_BIO_ROWS; row++) {
        memcpy(mind->long_term[row], mind->rows[row].weight, sizeof mind->long_term[row]);
    }
}

static void rehearse(const sk_biochem *settings, sk_bio_mind *mind, const sk_bio_instinct *instinct,
                     sk_random *random)
{
    sk_bio_update_chemistry(settings, mind);
    memset(mind->states, 0, SK_BIO_FIRST_CONCEPT);
    uint64_t objects = 0;
    for (unsigned i = 0; i < SK_COUNT(instinct->cues); i++) {
        unsigned lobe = instinct->cues[i].lobe, cell = instinct->cues[i].cell;
        if ((lobe || cell) && cell < mind->on.sizes[lobe]) {
            sk_bio_states(mind, lobe)[cell] = 255;
            objects |= sk_bio_cell_names(lobe) == sk_bio_object_names ? UINT64_C(1) << cell : 0;
        }
    }
    sk_bio_attend(mind, objects, random);
    sk_bio_mode mode = {.learns = true, .dreams = true, .forced = SK_BIO_NONE};
    if (instinct->action < mind->on.sizes[SK_BIO_DECISION]) {
        mode.forced = instinct->action;
        sk_bio_states(mind, SK_BIO_DECISION)[mode.forced] = 255;
    }
    sk_bio_update_brain(settings, mind, mode, random);
}

/* Runs one phase of the first waiting instinct. Returns whether that was its last. */
static bool advance(const sk_biochem *settings, sk_bio_mind *mind, sk_random *random)
{
    const sk_bio_instinct *instinct =
        &mind->genome.genes[mind->on.instincts[mind->dreamt]].instinct;
    unsigned phase = mind->dream_phase;
    if (phase == 0) {
        stabilise(mind);
    } else if (phase == SK_BIO_DREAM_FIXES) {
        fix_memories(mind);
        stabilise(mind);
        mind->dreamt++;
    } else {
        if (phase >= SK_BIO_DREAM_REINFORCES && instinct->dose.chemical) {
            mind->chemicals[instinct->dose.chemical] = instinct->dose.amount;
        }
        rehearse(settings, mind, instinct, random);
    }
    mind->dream_phase = (uint8_t)((phase + 1) % SK_BIO_DREAM_TICKS);
    mind->clock++;
    return phase == SK_BIO_DREAM_FIXES;
}

static bool has_instincts_left(const sk_bio_mind *mind)
{
    return mind->dreamt < mind->on.instinct_count;
}

bool sk_bio_dream(const sk_biochem *settings, sk_bio_mind *mind, sk_random *random)
{
    bool completed = has_instincts_left(mind) && advance(settings, mind, random);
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
        advance(settings, mind, random);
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
