/* The steps of a plan that deal with a plant. */
#include "kinds/planner/steps.h"
#include "world/energy.h"

/* The type of the plant that is really at a place, if that is in its diet and suits it; or -1. */
static int plant_at(const sk_planner_self *self, uint32_t cell)
{
    int type = cell == SK_NO_CELL ? -1 : sk_cell_plant(self->grid, cell);
    bool is_food = sk_eats_plant(self->population->species, type) &&
                   sk_plant_suits(self->population, self->slot, cell);
    return is_food ? type : -1;
}

sk_planner_outcome sk_planner_eat(const sk_planner_self *self, sk_place place)
{
    uint32_t cell = sk_planner_cell_within_reach(self, place);
    int type = plant_at(self, cell);
    if (type < 0) {
        return sk_planner_disproved(self, place);
    }
    self->body->meal = 0;
    if (!sk_eat(self->population, self->slot, cell)) {
        return sk_planner_disproved(self, place);
    }
    sk_planner_learn_taste(self, type, self->body->meal >= 0);
    if (self->body->meal < 0) {
        return sk_planner_disproved(self, place);
    }
    sk_planner_disbelieve(self->mind, place);
    self->mind->digesting = (uint16_t)self->planner->digestion_time;
    return SK_STEP_DONE;
}

sk_planner_outcome sk_planner_study(sk_planner_self *self)
{
    sk_planner_mind *mind = self->mind;
    uint32_t cell = sk_planner_cell_within_reach(self, SK_PLACE_NOVELTY);
    int type = plant_at(self, cell);
    if (type < 0) {
        return sk_planner_disproved(self, SK_PLACE_NOVELTY);
    }
    if (mind->plan.spent_on_step + 1 < SK_PLANNER_STUDY_TIME) {
        return SK_STEP_UNDER_WAY;
    }
    bool good = sk_plant_energy(self->population->island, cell) >= 0;
    sk_planner_learn_taste(self, type, good);
    sk_planner_disbelieve(mind, SK_PLACE_NOVELTY);
    if (good) {
        sk_planner_believe(mind, SK_PLACE_FOOD, mind->places[SK_PLACE_NOVELTY]);
        return SK_STEP_DONE_AT_ONCE;
    }
    sk_planner_roam(self); /* or one that cannot learn would study the same plant for ever */
    return mind->plan.step + 1 < mind->plan.length ? SK_STEP_SURPRISED : SK_STEP_DONE;
}
