/* Goals: the remembered object that best meets the strongest drives. A goal only prompts the brain,
 * as a spoken command would. */
#include "kinds/biochem/biochem.h"

void sk_bio_learn_goal(sk_bio_mind *mind, unsigned object, sk_bio_dose dose)
{
    unsigned drive = dose.chemical - (unsigned)SK_BIO_FIRST_REDUCER;
    if (mind->learns && object < SK_BIO_OBJECTS && drive < SK_BIO_DRIVES) {
        mind->goals[object][drive] = (uint8_t)((dose.amount + 4 * mind->goals[object][drive]) / 5);
    }
}

/* Each drive, weighed by the hierarchy of needs. */
typedef struct {
    uint16_t of[SK_BIO_DRIVES];
    uint16_t greatest;
} strengths;

static strengths weigh_drives(const sk_bio_self *self)
{
    strengths drives = {0};
    for (unsigned drive = 0; drive < SK_BIO_DRIVES; drive++) {
        uint16_t need = (uint16_t)self->settings->needs[drive];
        drives.of[drive] = (uint16_t)(self->mind->loci[SK_BIO_AT_DRIVE + drive] * need) >> 8;
        drives.greatest = drives.of[drive] > drives.greatest ? drives.of[drive] : drives.greatest;
    }
    return drives;
}

unsigned sk_bio_strongest_drive(const sk_bio_self *self)
{
    strengths drives = weigh_drives(self);
    unsigned strongest = 0;
    while (drives.of[strongest] != drives.greatest) {
        strongest++;
    }
    return strongest;
}

static unsigned best_object(const sk_bio_self *self, const strengths *drives)
{
    unsigned best = SK_BIO_NONE;
    int32_t best_value = self->settings->goal_threshold - 1;
    for (uint64_t left = self->settings->sightable; left; left &= left - 1) {
        unsigned object = (unsigned)__builtin_ctzll(left);
        uint16_t value = 0;
        for (unsigned drive = 0; drive < SK_BIO_DRIVES; drive++) {
            value += (uint16_t)(self->mind->goals[object][drive] * drives->of[drive]) >> 8;
        }
        if (value > best_value && sk_bio_place(self, object) != SK_NO_CELL) {
            best = object;
            best_value = value;
        }
    }
    return best;
}

/* The original's scores, where a lift is always at hand, no call button is, and every room is on
 * the surface. The lift goes north and south. Pressing or watching the button can then never win.
 */
static unsigned best_action(sk_point offset)
{
    int32_t level = 1 + 2 + (offset.y != 0);
    int32_t eastward = 5 * ((offset.x > 0) - (offset.x < 0));
    int32_t scores[] = {level - eastward, level + eastward, 9 * (offset.y < 0), 9 * (offset.y > 0)};
    unsigned best = 0;
    for (unsigned i = 1; i < SK_COUNT(scores); i++) {
        best = scores[i] > scores[best] ? i : best;
    }
    return SK_BIO_WEST + best;
}

static void prompt(sk_bio_mind *mind, unsigned lobe, unsigned cell, const strengths *drives)
{
    sk_bio_nudge(mind, lobe, cell, drives->greatest / 4);
}

void sk_bio_update_goal(const sk_bio_self *self)
{
    sk_bio_mind *mind = self->mind;
    strengths drives = weigh_drives(self);
    unsigned object = mind->asleep ? SK_BIO_NONE : best_object(self, &drives);
    if (object == SK_BIO_NONE) {
        return;
    }
    uint32_t here = self->body->cell, place = mind->places[object];
    bool visible = mind->visible >> object & 1;
    if (!visible && sk_cell_distance(self->grid, here, place) <= sk_bio_sight(self)) {
        mind->places[object] = SK_NO_CELL;
        return;
    }
    mind->goal_object = (uint8_t)object;
    mind->goal_action = (uint8_t)best_action(sk_cell_offset(self->grid, here, place));
    mind->goal_wait = 0;
    prompt(mind, SK_BIO_SOURCE, object, &drives);
    if (visible && mind->attended != object) {
        prompt(mind, SK_BIO_SOURCE, object, &drives);
        mind->goal_wait = (uint8_t)self->settings->goal_patience;
    } else {
        prompt(mind, SK_BIO_VERB, mind->goal_action, &drives);
    }
}

void sk_bio_await_goal(const sk_bio_self *self)
{
    sk_bio_mind *mind = self->mind;
    if (mind->goal_wait > 0 && mind->attended == mind->goal_object) {
        strengths drives = weigh_drives(self);
        prompt(mind, SK_BIO_VERB, mind->goal_action, &drives);
        mind->goal_wait = 0;
    } else if (mind->goal_wait > 0) {
        mind->goal_wait--;
    }
}
