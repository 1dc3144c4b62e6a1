/* Bacteria: caught from the ground or from another creature, and ended by antibodies. */
#include "kinds/biochem/biochem.h"
#include "world/senses.h"

static const uint8_t TOXINS[] = {SK_BIO_HISTAMINE_A, SK_BIO_HISTAMINE_B, SK_BIO_SLEEP_TOXIN,
                                 SK_BIO_FEVER_TOXIN, SK_BIO_GLYCOTOXIN,  SK_BIO_NO_CHEMICAL};

/* Draws one toxin slot afresh, or the antigen, which counts as the slot after them. */
static void draw_part(sk_bio_bacterium *bacterium, unsigned part, sk_random *random)
{
    if (part < SK_BIO_TOXINS) {
        bacterium->toxins[part] = TOXINS[sk_random_below(random, SK_COUNT(TOXINS))];
    } else {
        bacterium->antigen =
            (uint8_t)(SK_BIO_FIRST_ANTIGEN + sk_random_below(random, SK_BIO_ANTIGENS));
    }
}

static int32_t antibody(const sk_bio_mind *mind)
{
    return mind->chemicals[mind->bacterium.antigen - SK_BIO_FIRST_ANTIGEN + SK_BIO_FIRST_ANTIBODY];
}

static bool is_active(const sk_bio_self *self)
{
    return self->mind->bacterium.antigen &&
           antibody(self->mind) < self->settings->bacteria.dormant_at;
}

static bool is_host(const void *self, uint32_t cell)
{
    sk_bio_self other;
    return sk_bio_other_at(self, cell, &other);
}

/* The nearest creature of this kind in sight. */
static bool find_host(const sk_bio_self *self, sk_bio_self *host)
{
    uint32_t spin = (uint32_t)sk_random_bits(self->random);
    sk_search search = {self->body->cell, sk_bio_sight(self), SK_CREATURE, spin, is_host, self};
    uint32_t cell = sk_nearest(self->grid, &search);
    return cell != SK_NO_CELL && sk_bio_other_at(self, cell, host);
}

void sk_bio_spread(const sk_bio_self *self)
{
    const sk_bio_bacteria *bacteria = &self->settings->bacteria;
    sk_bio_self host;
    if (!is_active(self) || !sk_random_chance(self->random, bacteria->contagion) ||
        !find_host(self, &host) || host.mind->bacterium.antigen) {
        return;
    }
    host.mind->bacterium = self->mind->bacterium;
    host.population->counters[SK_BIO_INFECTIONS]++;
    if (sk_random_chance(self->random, bacteria->mutation)) {
        unsigned part = sk_random_below(self->random, SK_BIO_TOXINS + 1);
        draw_part(&host.mind->bacterium, part, self->random);
    }
}

static void catch_from_ground(const sk_bio_self *self)
{
    if (sk_random_chance(self->random, self->settings->bacteria.infection)) {
        for (unsigned part = 0; part <= SK_BIO_TOXINS; part++) {
            draw_part(&self->mind->bacterium, part, self->random);
        }
        self->population->counters[SK_BIO_INFECTIONS]++;
    }
}

void sk_bio_update_bacterium(const sk_bio_self *self)
{
    const sk_bio_bacteria *bacteria = &self->settings->bacteria;
    sk_bio_mind *mind = self->mind;
    if (!mind->bacterium.antigen) {
        catch_from_ground(self);
    } else if (antibody(mind) > bacteria->killed_above) {
        mind->bacterium = (sk_bio_bacterium){0};
        self->population->counters[SK_BIO_RECOVERIES]++;
    } else if (is_active(self)) {
        sk_bio_add(&mind->chemicals[mind->bacterium.antigen], bacteria->antigen);
        for (unsigned slot = 0; slot < SK_BIO_TOXINS; slot++) {
            sk_bio_add(&mind->chemicals[mind->bacterium.toxins[slot]], bacteria->toxin);
        }
        mind->chemicals[SK_BIO_NO_CHEMICAL] = 0;
        sk_bio_spread(self);
    }
}
