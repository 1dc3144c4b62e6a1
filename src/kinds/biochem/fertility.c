/* Gametes, mating, pregnancy and laying. Chemistry times them all. */
#include "kinds/biochem/biochem.h"
#include "world/birth.h"
#include "world/mating.h"
#include "world/moves.h"

static bool is_pregnant(const sk_bio_self *self)
{
    return self->body->flags & SK_PREGNANT;
}

static bool is_receptive(const sk_bio_self *self)
{
    return !is_pregnant(self) &&
           self->mind->loci[SK_BIO_AT_RECEPTIVE] > sk_random_below(self->random, 255);
}

/* `father` is the mother herself for a clone. */
static void conceive(const sk_bio_self *mother, const sk_bio_self *father)
{
    sk_conceive(mother->population, mother->slot, father == mother ? SK_NO_SLOT : father->slot,
                SK_NEVER);
    mother->mind->gamete = father->mind->gamete = false;
    mother->population->counters[SK_BIO_CONCEPTIONS] += is_pregnant(mother); /* none may come */
}

void sk_bio_update_fertility(const sk_bio_self *self)
{
    sk_bio_mind *mind = self->mind;
    if (mind->loci[SK_BIO_AT_OVULATE] < self->settings->gamete_lost_below) {
        mind->gamete = false;
    } else if (mind->loci[SK_BIO_AT_OVULATE] > self->settings->gamete_made_above) {
        mind->gamete = true;
    }
    if (mind->gamete && self->population->species->reproduction == SK_CLONAL &&
        is_receptive(self)) {
        conceive(self, self);
    }
    mind->loci[SK_BIO_AT_FERTILE] = mind->gamete ? 255 : 0;
    mind->loci[SK_BIO_AT_PREGNANT] = is_pregnant(self) ? 255 : 0;
}

static bool has_gamete(const sk_population *population, uint32_t slot)
{
    return ((const sk_bio_mind *)sk_mind_at(population, slot))->gamete;
}

sk_bio_suit sk_bio_mate(const sk_bio_self *self, const sk_bio_self *other)
{
    if (!self->mind->gamete || !other->mind->gamete) {
        return SK_BIO_INFERTILE;
    }
    const sk_bio_self *mother = self->body->sex == SK_MALE ? other : self;
    const sk_bio_self *father = mother == self ? other : self;
    /* He gets one verdict for a gamete, or he could wear her down by trying again. */
    if (is_receptive(mother)) {
        if (!sk_accepts(self->population, mother->slot, father->slot, has_gamete)) {
            father->mind->gamete = false;
            return SK_BIO_REFUSED;
        }
        conceive(mother, father);
    }
    self->body->activity = SK_MATING;
    sk_bio_stimulate(self->mind, SK_BIO_ON_MATED, SK_BIO_MATE);
    sk_bio_stimulate(other->mind, SK_BIO_ON_MATED, SK_BIO_MATE);
    return SK_BIO_MATED;
}

void sk_bio_lay_egg(const sk_bio_self *self)
{
    if (!is_pregnant(self)) {
        return;
    }
    uint32_t cell = sk_free_neighbour(self->grid, self->body->cell, self->random);
    if (cell != SK_NO_CELL) {
        sk_deliver(self->population, self->slot, cell,
                   (int32_t)(self->body->energy * self->settings->egg_share));
    }
    self->mind->loci[SK_BIO_AT_PREGNANT] = is_pregnant(self) ? 255 : 0;
}
