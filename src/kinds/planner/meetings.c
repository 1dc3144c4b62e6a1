/* The steps of a plan that deal with other creatures: blows, warnings and talk. */
#include "kinds/planner/steps.h"
#include "world/energy.h"

/* Whoever is really at a place, if that is not itself. */
static bool meet(const sk_planner_self *self, sk_place place, sk_ref *other)
{
    uint32_t cell = sk_planner_cell_within_reach(self, place);
    if (cell == SK_NO_CELL || cell == self->body->cell ||
        !(self->grid->content[cell] & SK_CREATURE)) {
        return false;
    }
    *other = self->grid->occupant[cell];
    return true;
}

static bool is_kin(const sk_planner_self *self, sk_ref other)
{
    return sk_ref_species(other) == self->population->species->index;
}

sk_planner_outcome sk_planner_strike(const sk_planner_self *self, sk_place place)
{
    sk_ref victim = 0;
    if (!meet(self, place, &victim)) {
        return sk_planner_disproved(self, place);
    }
    bool feeds = sk_eats_species(self->population->species, sk_ref_species(victim));
    if (feeds ? sk_is_too_large(self->population, self->slot, victim) : is_kin(self, victim)) {
        return sk_planner_disproved(self, place);
    }
    self->population->counters[SK_PLANNER_BLOWS]++;
    sk_attack(self->population, self->slot, victim, self->planner->damage, feeds);
    sk_spend(self->body, self->planner->cost_of_blow);
    if (feeds) {
        self->mind->digesting = (uint16_t)self->planner->digestion_time;
    }
    if (sk_is_gone(sk_ref_body(self->population->island, victim))) {
        sk_planner_disbelieve(self->mind, place);
        return SK_STEP_DONE;
    }
    return place == SK_PLACE_PREY ? SK_STEP_DONE : SK_STEP_UNDER_WAY;
}

typedef struct {
    const sk_planner_self *self;
    sk_spot place;
    uint8_t tellers;
} warning;

static void tell(void *context, uint32_t cell)
{
    const warning *news = context;
    sk_planner_mind *hearer =
        sk_mind_at(news->self->population, sk_ref_slot(news->self->grid->occupant[cell]));
    if (hearer->heard == 0 || hearer->heard > news->tellers) {
        hearer->heard = news->tellers;
        hearer->rumour = news->place;
    }
}

static void warn(const sk_planner_self *self, sk_place place, uint8_t relays)
{
    sk_population *population = self->population;
    warning news = {self, self->mind->places[place], (uint8_t)sk_min(relays + 1, UINT8_MAX)};
    sk_planner_each_kin(self->grid, self->body->cell, self->planner->alarm_radius, tell, &news);
    sk_stimulate(population->island, self->body->cell, SK_STIMULUS_ALARM,
                 population->species->index);
    population->counters[SK_PLANNER_ALARMS]++;
}

sk_planner_outcome sk_planner_shout(const sk_planner_self *self)
{
    if (!sk_planner_knows(self->mind, SK_PLACE_THREAT)) {
        return SK_STEP_SURPRISED;
    }
    warn(self, SK_PLACE_THREAT, 0);
    self->mind->shouted = true;
    return SK_STEP_DONE_AT_ONCE;
}

sk_planner_outcome sk_planner_confer(const sk_planner_self *self)
{
    if (!sk_planner_knows(self->mind, SK_PLACE_TRACE) || !sk_planner_is_at(self, SK_PLACE_HOME)) {
        return SK_STEP_SURPRISED;
    }
    warn(self, SK_PLACE_TRACE, self->mind->relays);
    sk_planner_disbelieve(self->mind, SK_PLACE_TRACE);
    return SK_STEP_DONE;
}

/* The younger takes the elder's home for its own, and so villages form. */
static void share_home(const sk_planner_self *self, uint32_t slot)
{
    const sk_planner_mind *other = sk_mind_at(self->population, slot);
    if (sk_body_at(self->population, slot)->age > self->body->age &&
        sk_planner_knows(other, SK_PLACE_HOME)) {
        sk_planner_believe(self->mind, SK_PLACE_HOME, other->places[SK_PLACE_HOME]);
    }
}

sk_planner_outcome sk_planner_converse(const sk_planner_self *self, sk_planner_action action)
{
    sk_ref other = 0;
    if (!meet(self, SK_PLACE_FRIEND, &other) || !is_kin(self, other)) {
        return sk_planner_disproved(self, SK_PLACE_FRIEND);
    }
    if (action != SK_DO_BOAST && self->planner->inquiry == SK_INQUIRY_ASK) {
        sk_planner_hear_tastes(self, sk_mind_at(self->population, sk_ref_slot(other)));
    }
    if (action == SK_DO_ASK) {
        return sk_planner_reconsider(self);
    }
    if (action == SK_DO_CHAT) {
        self->mind->solitude = 0;
        share_home(self, sk_ref_slot(other));
    } else {
        self->mind->envy = 0;
    }
    return SK_STEP_DONE;
}
