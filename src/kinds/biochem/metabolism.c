/* Keeps chemistry and the body's energy in one account. Energy is either stored, which shows as
 * glycogen, or circulating as starch and glucose. Reactions move it between the two, and what
 * circulates is lost when its chemicals are used up. No reaction can add to it. */
#include "kinds/biochem/biochem.h"
#include "world/energy.h"

/* One starch is two glucose, and three glucose are one glycogen. */
enum { GLUCOSE_IN_STARCH = 2, GLUCOSE_IN_GLYCOGEN = 3 };

static uint8_t glycogen(const sk_bio_self *self)
{
    int32_t scale = self->settings->glycogen_energy;
    return sk_bio_byte((self->body->energy - self->mind->circulating + scale - 1) / scale);
}

static int32_t worth(const sk_bio_self *self, int32_t starch, int32_t glucose)
{
    int32_t thirds = (GLUCOSE_IN_STARCH * starch + glucose) * self->settings->glycogen_energy;
    return (thirds + GLUCOSE_IN_GLYCOGEN - 1) / GLUCOSE_IN_GLYCOGEN;
}

/* Upkeep is paid from glycogen and meals arrive as starch, so a full body with slow reactions would
 * come to hold nothing else. What is over the limit is stored, starch first. */
static void store_excess(const sk_bio_self *self, int32_t limit)
{
    sk_bio_mind *mind = self->mind;
    uint8_t *starch = &mind->chemicals[SK_BIO_STARCH], *glucose = &mind->chemicals[SK_BIO_GLUCOSE];
    int64_t room = (int64_t)limit * GLUCOSE_IN_GLYCOGEN / self->settings->glycogen_energy;
    *glucose = (uint8_t)sk_min(*glucose, room);
    *starch = (uint8_t)sk_min(*starch, (room - *glucose) / GLUCOSE_IN_STARCH);
    mind->circulating = (int32_t)sk_min(limit, worth(self, *starch, *glucose));
}

/* Shows the stored energy as glycogen, and returns that. */
static uint8_t open_account(const sk_bio_self *self)
{
    sk_bio_mind *mind = self->mind;
    mind->circulating = (int32_t)sk_min(mind->circulating, self->body->energy);
    int32_t limit = (int32_t)(self->settings->circulating_share * self->body->energy);
    if (mind->circulating > limit) {
        store_excess(self, limit);
    }
    return mind->chemicals[SK_BIO_GLYCOGEN] = glycogen(self);
}

static void close_account(const sk_bio_self *self, uint8_t before)
{
    sk_bio_mind *mind = self->mind;
    uint8_t *chemicals = mind->chemicals;
    int32_t released = (before - chemicals[SK_BIO_GLYCOGEN]) * self->settings->glycogen_energy;
    int32_t loose = (int32_t)sk_max(0, sk_min(mind->circulating + released, self->body->energy));
    mind->circulating =
        (int32_t)sk_min(loose, worth(self, chemicals[SK_BIO_STARCH], chemicals[SK_BIO_GLUCOSE]));
    self->body->energy -= loose - mind->circulating;
    chemicals[SK_BIO_GLYCOGEN] = glycogen(self);
}

void sk_bio_metabolise(const sk_bio_self *self, const sk_bio_mind *next)
{
    uint8_t before = open_account(self);
    sk_bio_update_chemistry(self->settings, self->mind, next);
    close_account(self, before);
}

bool sk_bio_metabolise_dreaming(const sk_bio_self *self, const sk_bio_mind *next)
{
    uint8_t before = open_account(self);
    bool completed = sk_bio_dream(self->settings, self->mind, self->random, next);
    close_account(self, before);
    return completed;
}

/* Whatever does not fit among the starch is stored at once. */
void sk_bio_digest(const sk_bio_self *self, unsigned object, int32_t before)
{
    sk_bio_mind *mind = self->mind;
    int64_t gained = sk_max(0, self->body->energy - before);
    int32_t starch =
        (int32_t)sk_min(gained * GLUCOSE_IN_GLYCOGEN /
                            ((int64_t)GLUCOSE_IN_STARCH * self->settings->glycogen_energy),
                        255 - mind->chemicals[SK_BIO_STARCH]);
    mind->chemicals[SK_BIO_STARCH] += starch;
    mind->circulating =
        (int32_t)sk_min(mind->circulating + worth(self, starch, 0), self->body->energy);
    sk_bio_stimulate(mind, self->body->meal < 0 ? SK_BIO_ON_POISONED : SK_BIO_ON_ATE, object);
    if (!self->settings->focus) {
        self->body->meal = 0; /* otherwise it stays until the next update has felt it */
    }
}
