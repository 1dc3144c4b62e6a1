#include "kinds/process/learning.h"

static bool learns(const sk_process_self *self)
{
    return sk_learning_of(sk_species_of(self->population))->enabled;
}

void sk_process_reinforce(const sk_process_self *self, bool succeeded)
{
    sk_process_mind *mind = self->mind;
    if (learns(self)) {
        double change = succeeded ? self->settings->plasticity : -self->settings->plasticity;
        double bound =
            sk_clamp(mind->innate[mind->process] * (1 + change), 0, SK_PROCESS_HIGHEST_PRIORITY);
        mind->live[mind->process] = sk_process_toward(mind->live[mind->process], bound,
                                                      self->traits[SK_PROCESS_LEARNING_RATE]);
    }
}

/* That of the plant with the cues that it likes best. */
static float greatest_appeal(const sk_process_settings *settings, const sk_process_mind *mind,
                             int plant)
{
    const sk_process_taste *taste = &mind->tastes[settings->cue_tastes_at[plant]];
    float appeal = mind->tastes[plant].live;
    for (unsigned left = settings->shown[plant]; left; left &= left - 1, taste++) {
        appeal += fabsf(taste->live);
    }
    return appeal;
}

void sk_process_list_liked(const sk_process_settings *settings, sk_process_mind *mind)
{
    mind->liked = 0;
    for (uint32_t plant = 0; plant < settings->plant_count; plant++) {
        mind->liked |= (uint16_t)((mind->tastes[plant].live > 0) << plant);
    }
    for (uint32_t left = settings->cued; left; left &= left - 1) {
        int plant = __builtin_ctz(left);
        mind->liked |= (uint16_t)((greatest_appeal(settings, mind, plant) > 0) << plant);
    }
}

float sk_process_appeal(const sk_process_self *self, int plant, unsigned cues)
{
    const sk_process_taste *taste = &self->mind->tastes[self->settings->cue_tastes_at[plant]];
    float appeal = self->mind->tastes[plant].live;
    for (unsigned left = self->settings->shown[plant]; left; left &= left - 1, taste++) {
        appeal += cues & left & -left ? taste->live : -taste->live;
    }
    return appeal;
}

static void shift(sk_process_taste *taste, double change)
{
    taste->live = sk_process_toward(0, sk_clamp(taste->live + change, -1, 1), 1);
}

/* The Rescorla-Wagner rule. */
void sk_process_savour(const sk_process_self *self, int plant, unsigned cues, bool nourished)
{
    if (!learns(self)) {
        return;
    }
    sk_process_taste *tastes = self->mind->tastes;
    unsigned shown = self->settings->shown[plant];
    double surprise = (nourished ? 1.0 : -1.0) - sk_process_appeal(self, plant, cues);
    double change = surprise * self->traits[SK_PROCESS_LEARNING_RATE];
    if (shown) {
        change /= 1 + __builtin_popcount(shown);
    }
    shift(&tastes[plant], change);
    for (tastes += self->settings->cue_tastes_at[plant]; shown; shown &= shown - 1) {
        shift(tastes++, cues & shown & -shown ? change : -change);
    }
    sk_process_list_liked(self->settings, self->mind);
}

void sk_process_relax_tastes(const sk_process_self *self)
{
    for (uint32_t i = 0; learns(self) && i < self->settings->taste_count; i++) {
        sk_process_taste *taste = &self->mind->tastes[i];
        taste->live =
            sk_process_toward(taste->live, taste->innate, self->traits[SK_PROCESS_LEARNING_RATE]);
    }
    sk_process_list_liked(self->settings, self->mind);
}
