/* What it knows of plants: from its own meals, and from what others tell it. */
#include "kinds/planner/planner.h"
#include "world/cues.h"

static int16_t *taste_for(const sk_planner_self *self, uint32_t type, uint32_t cues)
{
    return cues ? &self->mind->cued_tastes[sk_planner_cued_index(self->planner, type, cues)]
                : &self->mind->tastes[type];
}

int16_t *sk_planner_taste_of(const sk_planner_self *self, uint32_t cell)
{
    return taste_for(self, (uint32_t)sk_cell_plant(self->grid, cell),
                     sk_plant_cues(self->population->island, cell));
}

static void add_look(sk_planner_menu *menu, uint32_t type, uint32_t cues, bool belongs)
{
    menu->types |= (uint32_t)belongs << type;
    menu->mixed |= (uint32_t)!belongs << type;
    menu->looks[type] |= (uint32_t)belongs << cues;
}

void sk_planner_sort_looks(const sk_planner_self *self, sk_planner_menu *good,
                           sk_planner_menu *unknown)
{
    *good = *unknown = (sk_planner_menu){0};
    for (uint32_t left = self->population->species->plant_diet; left; left &= left - 1) {
        uint32_t type = (uint32_t)__builtin_ctz(left);
        uint32_t shown = self->planner->cues_of[type], cues = 0;
        do {
            int16_t *taste = taste_for(self, type, cues);
            *taste = sk_planner_aged(*taste, self->planner->sensing_interval);
            add_look(good, type, cues, *taste > 0);
            add_look(unknown, type, cues, *taste == 0);
            cues = sk_planner_next_look(cues, shown);
        } while (cues);
    }
}

void sk_planner_learn_taste(const sk_planner_self *self, int16_t *taste, bool good)
{
    int32_t time = self->planner->taste_memory;
    if (self->population->species->learning.enabled) {
        *taste = (int16_t)(good ? time : -time);
    }
}

/* Hearsay runs out when the meal behind it would have been forgotten, so that a plant that has
 * changed is tried again. */
static void take_fresher(int16_t *own, const int16_t *told, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        own[i] = (int16_t)(abs(told[i]) > abs(own[i]) ? told[i] : own[i]);
    }
}

void sk_planner_hear_tastes(const sk_planner_self *self, const sk_planner_mind *other)
{
    if (self->population->species->learning.enabled) {
        take_fresher(self->mind->tastes, other->tastes, self->planner->plant_count);
        take_fresher(self->mind->cued_tastes, other->cued_tastes,
                     sk_planner_cued_count(self->planner));
    }
}

static bool any_good(const int16_t *tastes, uint32_t count)
{
    bool found = false;
    for (uint32_t i = 0; i < count; i++) {
        found |= tastes[i] > 0;
    }
    return found;
}

bool sk_planner_knows_good_plant(const sk_planner_self *self)
{
    return any_good(self->mind->tastes, self->planner->plant_count) ||
           any_good(self->mind->cued_tastes, sk_planner_cued_count(self->planner));
}
