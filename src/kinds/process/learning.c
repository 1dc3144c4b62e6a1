#include "kinds/process/learning.h"

#include "base/maths.h"

static bool learns(const sk_process_self *self)
{
    return self->population->species->learning.enabled;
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

void sk_process_list_liked(const sk_process_settings *settings, sk_process_mind *mind)
{
    mind->liked = 0;
    for (uint32_t plant = 0; plant < settings->plant_count; plant++) {
        mind->liked |= (uint16_t)((mind->tastes[plant].live > 0) << plant);
    }
}

void sk_process_savour(const sk_process_self *self, int plant, bool nourished)
{
    if (learns(self)) {
        float *taste = &self->mind->tastes[plant].live;
        *taste =
            sk_process_toward(*taste, nourished ? 1 : -1, self->traits[SK_PROCESS_LEARNING_RATE]);
        sk_process_list_liked(self->settings, self->mind);
    }
}

void sk_process_relax_tastes(const sk_process_self *self)
{
    for (uint32_t plant = 0; learns(self) && plant < self->settings->plant_count; plant++) {
        sk_process_taste *taste = &self->mind->tastes[plant];
        taste->live =
            sk_process_toward(taste->live, taste->innate, self->traits[SK_PROCESS_LEARNING_RATE]);
    }
    sk_process_list_liked(self->settings, self->mind);
}
