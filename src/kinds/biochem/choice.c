/* Choosing what to do next: a reflex if chemistry calls for one, or else the brain's decision. */
#include "kinds/biochem/biochem.h"

unsigned sk_bio_pick_reflex(sk_bio_mind *mind, sk_random *random)
{
    unsigned chosen = SK_BIO_NONE, strongest = 0;
    for (unsigned reflex = 0; reflex < SK_BIO_REFLEXES; reflex++) {
        unsigned signal = mind->loci[SK_BIO_AT_REFLEX + reflex];
        if (mind->latencies[reflex] > 0) {
            mind->latencies[reflex]--;
        } else if (signal > strongest && signal > sk_random_below(random, 256)) {
            chosen = reflex;
            strongest = signal;
        }
    }
    return chosen;
}

static void start_reflex(const sk_bio_self *self, unsigned reflex)
{
    sk_bio_mind *mind = self->mind;
    self->population->counters[SK_BIO_REFLEXES_TAKEN]++;
    mind->reflex = (uint8_t)reflex;
    mind->reflex_left = (uint8_t)self->settings->reflex_length;
    mind->latencies[reflex] = (uint8_t)self->settings->reflex_latency;
    mind->importance = 0;
    sk_bio_stimulate(mind, SK_BIO_ON_REFLEX + reflex, SK_BIO_NONE);
    if (reflex == SK_BIO_LAY_EGG) {
        sk_bio_lay_egg(self);
    } else if (reflex == SK_BIO_SNEEZE || reflex == SK_BIO_COUGH) {
        sk_bio_spread(self);
    } else if (reflex == SK_BIO_SLEEP) {
        sk_bio_fall_asleep(self->settings, mind);
    } else if (reflex == SK_BIO_SHIVER) {
        sk_bio_add(&mind->loci[SK_BIO_AT_MUSCLES], self->settings->muscle_use);
    }
}

static void start_action(const sk_bio_self *self, unsigned action)
{
    sk_bio_mind *mind = self->mind;
    uint8_t *states = sk_bio_states(mind, SK_BIO_DECISION);
    states[mind->action] = 0;
    mind->asleep = false;
    mind->action = (uint8_t)action;
    mind->importance = (uint8_t)self->settings->importance;
    mind->done = false;
    if (sk_random_chance(self->random, self->settings->announcement)) {
        sk_bio_say(self, SK_BIO_MARK_OF_ACTION + action);
    }
    sk_bio_add(&states[action], self->settings->encouragement);
}

void sk_bio_choose(const sk_bio_self *self, unsigned decision)
{
    sk_bio_mind *mind = self->mind;
    if (mind->reflex_left > 0 && --mind->reflex_left > 0) {
        return;
    }
    unsigned previous = mind->reflex, reflex = sk_bio_pick_reflex(mind, self->random);
    mind->reflex = SK_BIO_NONE;
    /* Only the reflex to sleep holds a sleeper, who could otherwise never wake to obey the rest. */
    if (reflex != SK_BIO_NONE && (!mind->asleep || reflex == SK_BIO_SLEEP)) {
        if (!mind->asleep && reflex != previous) {
            start_reflex(self, reflex);
        }
    } else if (decision != SK_BIO_NONE && decision != mind->action) {
        start_action(self, decision);
    }
}
