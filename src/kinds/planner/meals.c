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

static bool has_rule(const sk_planner_self *self, int type)
{
    const char *rule = self->population->island->world.plant_types[type].rule;
    return rule && *rule;
}

sk_planner_outcome sk_planner_eat(const sk_planner_self *self, sk_place place)
{
    uint32_t cell = sk_planner_cell_within_reach(self, place);
    int type = plant_at(self, cell);
    if (type < 0) {
        return sk_planner_disproved(self, place);
    }
    int16_t *taste = sk_planner_taste_of(self, cell);
    self->body->meal = 0;
    if (!sk_eat(self->population, self->slot, cell)) {
        /* It has no way to call for help, and would otherwise try until it starved. */
        if (self->population->island->world.plant_types[type].eaters > 1) {
            sk_planner_learn_taste(self, taste, false);
        }
        return sk_planner_disproved(self, place);
    }
    /* Where a rule does no harm, a wrong meal is merely empty. */
    bool good = self->body->meal > 0 || (self->body->meal == 0 && !has_rule(self, type));
    sk_planner_learn_taste(self, taste, good);
    if (!good) {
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
    /* Only a meal tells of a plant with a rule. Until then it hopes for the best. */
    int16_t *taste = sk_planner_taste_of(self, cell);
    bool good =
        has_rule(self, type) ? *taste >= 0 : sk_plant_energy(self->population->island, cell) >= 0;
    sk_planner_learn_taste(self, taste, good);
    sk_planner_disbelieve(mind, SK_PLACE_NOVELTY);
    if (good) {
        sk_planner_believe(mind, SK_PLACE_FOOD, mind->places[SK_PLACE_NOVELTY]);
        return SK_STEP_DONE_AT_ONCE;
    }
    sk_planner_roam(self); /* or one that cannot learn would study the same plant for ever */
    return mind->plan.step + 1 < mind->plan.length ? SK_STEP_SURPRISED : SK_STEP_DONE;
}

sk_planner_outcome sk_planner_reconsider(const sk_planner_self *self)
{
    sk_planner_mind *mind = self->mind;
    sk_spot spot = mind->places[SK_PLACE_NOVELTY];
    bool in_sight = sk_planner_knows(mind, SK_PLACE_NOVELTY) &&
                    sk_planner_distance(self, SK_PLACE_NOVELTY) <= self->sight;
    uint32_t cell = in_sight ? sk_cell_at(self->grid, spot.x, spot.y) : SK_NO_CELL;
    if (plant_at(self, cell) < 0) {
        return sk_planner_disproved(self, SK_PLACE_NOVELTY);
    }
    int16_t taste = *sk_planner_taste_of(self, cell);
    if (taste == 0) {
        sk_planner_shelve(mind, SK_CONCERN_CURIOSITY);
        return SK_STEP_SURPRISED;
    }
    sk_planner_disbelieve(mind, SK_PLACE_NOVELTY);
    if (taste > 0) {
        sk_planner_believe(mind, SK_PLACE_FOOD, spot);
    }
    return taste < 0 && mind->plan.step + 1 < mind->plan.length ? SK_STEP_SURPRISED : SK_STEP_DONE;
}
