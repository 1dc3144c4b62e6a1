/* Speech. A word marks the speaker's cell for any kind to read, and waits for each neighbour of
 * this kind to take it in at its next update. */
#include "kinds/biochem/biochem.h"
#include "world/senses.h"

void sk_bio_say(const sk_bio_self *self, unsigned mark)
{
    uint32_t here = self->body->cell;
    self->grid->mark[here] = (uint8_t)mark;
    self->population->counters[SK_BIO_ANNOUNCEMENTS]++;
    uint64_t near = sk_surroundings(self->grid, here) & sk_every_byte(SK_CREATURE);
    for (; near; near &= near - 1) {
        uint32_t cell = sk_neighbour(self->grid, here, (unsigned)__builtin_ctzll(near) / 8);
        sk_bio_self hearer;
        if (sk_bio_other_at(self, cell, &hearer)) {
            hearer.mind->heard_verb = self->mind->action;
            hearer.mind->heard_noun = self->mind->attended;
        }
    }
}

void sk_bio_hear(const sk_bio_self *self)
{
    sk_bio_mind *mind = self->mind;
    if (mind->heard_verb == SK_BIO_NONE) {
        return;
    }
    if (!mind->asleep) {
        sk_bio_nudge(mind, SK_BIO_VERB, mind->heard_verb, self->settings->loudness);
        sk_bio_nudge(mind, SK_BIO_NOUN, mind->heard_noun, self->settings->loudness);
    }
    sk_bio_stimulate(mind, SK_BIO_ON_HEARD, SK_BIO_NONE);
    mind->heard_verb = mind->heard_noun = SK_BIO_NONE;
}
