/* Carrying out the next step of a plan. Here beliefs meet the world, and may prove false. */
#include "kinds/planner/planner.h"
#include "world/energy.h"
#include "world/moves.h"

typedef enum {
    UNDER_WAY,
    DONE,
    DONE_AT_ONCE, /* and there is time left for the next step */
    SURPRISED     /* the world was not as the plan had it */
} outcome;

/* It gives up on a plan that has taken this much longer than twice what it expected. */
enum { GRACE_TIME = 8 };

static sk_random *stream(const sk_planner_self *self)
{
    return sk_creature_stream(self->population);
}

static uint32_t pace(const sk_planner_self *self, sk_activity activity)
{
    self->body->activity = (uint8_t)activity;
    double share = activity == SK_SNEAKING  ? self->planner->stealth_speed
                   : activity == SK_FLEEING ? self->planner->flight_speed
                                            : 1;
    return sk_random_round(stream(self), share * self->traits[SK_SPEED]);
}

static uint32_t usual_pace(const sk_planner_self *self)
{
    return pace(self, self->mind->stealthy ? SK_SNEAKING : SK_MOVING);
}

static bool stepped(sk_planner_self *self, bool moved)
{
    if (moved) {
        self->here = sk_cell_point(self->grid, self->body->cell);
        sk_spend(self->body, self->planner->cost_of_step);
    }
    return moved;
}

static bool step_along(sk_planner_self *self, unsigned direction)
{
    return stepped(self, sk_step_around(self->population, self->slot, direction));
}

static bool wander(sk_planner_self *self)
{
    return stepped(self, sk_wander(self->population, self->slot));
}

static unsigned direction_to(const sk_planner_self *self, sk_place place)
{
    return sk_direction_of(sk_planner_offset(self, self->mind->places[place]));
}

static bool is_at(const sk_planner_self *self, sk_place place)
{
    return sk_planner_knows(self->mind, place) &&
           sk_planner_distance(self, place) <= sk_planner_reach(self->planner, place);
}

/* The cell of a place within arm's reach, or SK_NO_CELL. */
static uint32_t cell_of(const sk_planner_self *self, sk_place place)
{
    sk_spot spot = self->mind->places[place];
    return is_at(self, place) ? sk_cell_at(self->grid, spot.x, spot.y) : SK_NO_CELL;
}

static outcome disproved(const sk_planner_self *self, sk_place place)
{
    sk_planner_disbelieve(self->mind, place);
    return SURPRISED;
}

/* A hunter pounces on arriving, or its prey would always be a step ahead. */
static outcome walk(sk_planner_self *self, sk_place place)
{
    if (!sk_planner_knows(self->mind, place)) {
        return SURPRISED;
    }
    if (is_at(self, place)) {
        return DONE_AT_ONCE;
    }
    for (uint32_t steps = usual_pace(self); steps > 0; steps--) {
        if (step_along(self, direction_to(self, place)) && is_at(self, place)) {
            return place == SK_PLACE_PREY ? DONE_AT_ONCE : DONE;
        }
    }
    return UNDER_WAY;
}

/* The frightened keep to their group, and go the way that their nearest friend does. */
static void roam(sk_planner_self *self)
{
    const sk_planner_mind *mind = self->mind;
    for (uint32_t steps = usual_pace(self); steps > 0; steps--) {
        if (mind->fright > 0 && sk_planner_knows(mind, SK_PLACE_CROWD)) {
            step_along(self, is_at(self, SK_PLACE_CROWD) ? mind->lead
                                                         : direction_to(self, SK_PLACE_CROWD));
        } else {
            wander(self);
        }
    }
}

/* Coming across one of the `alternatives` is reason to think again. */
static outcome search(sk_planner_self *self, sk_place place, uint32_t alternatives)
{
    if (sk_planner_knows(self->mind, place)) {
        return DONE_AT_ONCE;
    }
    roam(self);
    return self->mind->known & alternatives ? SURPRISED : UNDER_WAY;
}

/* The type of the plant that is really at a place, if that is in its diet; or -1. */
static int plant_at(const sk_planner_self *self, uint32_t cell)
{
    int type = cell == SK_NO_CELL ? -1 : sk_cell_plant(self->grid, cell);
    return sk_eats_plant(self->population->species, type) ? type : -1;
}

static outcome eat(const sk_planner_self *self, sk_place place)
{
    uint32_t cell = cell_of(self, place);
    int type = plant_at(self, cell);
    if (type < 0) {
        return disproved(self, place);
    }
    self->body->meal = 0;
    sk_eat(self->population, self->slot, cell);
    sk_planner_learn_taste(self, type, self->body->meal >= 0);
    if (self->body->meal < 0) {
        return disproved(self, place);
    }
    sk_planner_disbelieve(self->mind, place);
    self->mind->digesting = (uint16_t)self->planner->digestion_time;
    return DONE;
}

static outcome study(sk_planner_self *self)
{
    sk_planner_mind *mind = self->mind;
    uint32_t cell = cell_of(self, SK_PLACE_NOVELTY);
    int type = plant_at(self, cell);
    if (type < 0) {
        return disproved(self, SK_PLACE_NOVELTY);
    }
    if (mind->plan.spent_on_step + 1 < SK_PLANNER_STUDY_TIME) {
        return UNDER_WAY;
    }
    bool good = sk_plant_energy(self->population->island, cell) >= 0;
    sk_planner_learn_taste(self, type, good);
    sk_planner_disbelieve(mind, SK_PLACE_NOVELTY);
    if (good) {
        sk_planner_believe(mind, SK_PLACE_FOOD, mind->places[SK_PLACE_NOVELTY]);
        return DONE_AT_ONCE;
    }
    roam(self); /* or one that cannot learn would study the same plant for ever */
    return mind->plan.step + 1 < mind->plan.length ? SURPRISED : DONE;
}

/* Whoever is really at a place, if that is not itself. */
static bool meet(const sk_planner_self *self, sk_place place, sk_ref *other)
{
    uint32_t cell = cell_of(self, place);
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

static outcome strike(const sk_planner_self *self, sk_place place)
{
    sk_ref victim = 0;
    if (!meet(self, place, &victim)) {
        return disproved(self, place);
    }
    bool feeds = sk_eats_species(self->population->species, sk_ref_species(victim));
    if (!feeds && is_kin(self, victim)) {
        return disproved(self, place);
    }
    self->population->counters[SK_PLANNER_BLOWS]++;
    sk_attack(self->population, self->slot, victim, self->planner->damage, feeds);
    sk_spend(self->body, self->planner->cost_of_blow);
    if (feeds) {
        self->mind->digesting = (uint16_t)self->planner->digestion_time;
    }
    if (sk_is_gone(sk_ref_body(self->population->island, victim))) {
        sk_planner_disbelieve(self->mind, place);
        return DONE;
    }
    return place == SK_PLACE_PREY ? DONE : UNDER_WAY;
}

static outcome flee(sk_planner_self *self)
{
    if (!sk_planner_knows(self->mind, SK_PLACE_THREAT)) {
        return DONE_AT_ONCE;
    }
    for (uint32_t steps = pace(self, SK_FLEEING); steps > 0; steps--) {
        bool upon_it = sk_planner_distance(self, SK_PLACE_THREAT) == 0;
        step_along(self, upon_it ? self->body->heading
                                 : direction_to(self, SK_PLACE_THREAT) + SK_DIRECTIONS / 2);
    }
    return sk_planner_distance(self, SK_PLACE_THREAT) > sk_max(1, self->sight) ? DONE : UNDER_WAY;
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

static outcome shout(const sk_planner_self *self)
{
    if (!sk_planner_knows(self->mind, SK_PLACE_THREAT)) {
        return SURPRISED;
    }
    warn(self, SK_PLACE_THREAT, 0);
    self->mind->shouted = true;
    return DONE_AT_ONCE;
}

static outcome confer(const sk_planner_self *self)
{
    if (!sk_planner_knows(self->mind, SK_PLACE_TRACE) || !is_at(self, SK_PLACE_HOME)) {
        return SURPRISED;
    }
    warn(self, SK_PLACE_TRACE, self->mind->relays);
    sk_planner_disbelieve(self->mind, SK_PLACE_TRACE);
    return DONE;
}

static outcome hide(const sk_planner_self *self)
{
    self->mind->stealthy = self->mind->fright > 0;
    self->body->activity = SK_SNEAKING;
    return DONE;
}

static outcome rest(sk_planner_mind *mind)
{
    mind->injury = (uint16_t)sk_max(0, mind->injury - SK_PLANNER_RESTING_HEALS);
    return mind->injury == 0 ? DONE : UNDER_WAY;
}

static outcome sniff(const sk_planner_self *self)
{
    self->mind->unchecked = 0;
    if (!sk_planner_sniff(self)) {
        sk_planner_learn_from_futility(self);
    }
    return DONE;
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

static outcome converse(const sk_planner_self *self, sk_planner_action action)
{
    sk_ref other = 0;
    if (!meet(self, SK_PLACE_FRIEND, &other) || !is_kin(self, other)) {
        return disproved(self, SK_PLACE_FRIEND);
    }
    if (action == SK_DO_CHAT) {
        self->mind->solitude = 0;
        share_home(self, sk_ref_slot(other));
    } else {
        self->mind->envy = 0;
    }
    return DONE;
}

static outcome perform(sk_planner_self *self, sk_planner_action action)
{
    switch (action) {
    case SK_DO_FORAGE:
        return search(self, SK_PLACE_FOOD, SK_KNOWS(NOVELTY) | SK_KNOWS(PREY));
    case SK_DO_PROWL:
        return search(self, SK_PLACE_PREY, SK_KNOWS(NOVELTY) | SK_KNOWS(FOOD));
    case SK_DO_SEEK:
        return search(self, SK_PLACE_FRIEND, 0);
    case SK_DO_EAT:
        return eat(self, SK_PLACE_FOOD);
    case SK_DO_TASTE:
        return eat(self, SK_PLACE_NOVELTY);
    case SK_DO_STUDY:
        return study(self);
    case SK_DO_ATTACK:
        return strike(self, SK_PLACE_PREY);
    case SK_DO_SHOUT:
        return shout(self);
    case SK_DO_FIGHT:
        return strike(self, SK_PLACE_THREAT);
    case SK_DO_FLEE:
        return flee(self);
    case SK_DO_HIDE:
        return hide(self);
    case SK_DO_REST:
        return rest(self->mind);
    case SK_DO_SNIFF:
        return sniff(self);
    case SK_DO_CONFER:
        return confer(self);
    case SK_DO_CHAT:
    case SK_DO_BOAST:
        return converse(self, action);
    default:
        return walk(self, sk_walk_place(action));
    }
}

/* A walk that is overdue is barred, so it writes the place off and turns elsewhere. A search for
 * food is never futile, since hunger does not go away. */
static void give_up(sk_planner_self *self, sk_planner_action action)
{
    if (self->mind->plan.concern != SK_CONCERN_HUNGER) {
        sk_planner_learn_from_futility(self);
    }
    if (action < SK_PLANNER_WALKS) {
        sk_planner_disbelieve(self->mind, sk_walk_place(action));
        wander(self);
    }
    sk_planner_drop_plan(self->mind);
}

/* Returns whether there is time for another step. */
static bool take_step(sk_planner_self *self)
{
    sk_planner_plan *plan = &self->mind->plan;
    sk_planner_action action = plan->steps[plan->step];
    if (plan->spent >= sk_min(2 * plan->cost + GRACE_TIME, SK_PLANNER_LONGEST)) {
        give_up(self, action);
        return false;
    }
    outcome result = perform(self, action);
    plan->spent += result != DONE_AT_ONCE;
    plan->spent_on_step =
        result == UNDER_WAY ? (uint16_t)sk_min(plan->spent_on_step + 1, plan->spent) : 0;
    if (result == SURPRISED) {
        self->population->counters[SK_PLANNER_SURPRISES]++;
        sk_planner_drop_plan(self->mind);
    } else if (result != UNDER_WAY && ++plan->step == plan->length) {
        sk_planner_learn_from_relief(self);
        sk_planner_drop_plan(self->mind);
    }
    return result == DONE_AT_ONCE;
}

void sk_planner_act(sk_population *population, const uint32_t *slots, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (sk_is_gone(sk_body_at(population, slots[i]))) {
            continue;
        }
        sk_planner_self self = sk_planner_open(population, slots[i]);
        self.body->activity = self.mind->stealthy ? SK_SNEAKING : SK_RESTING;
        for (bool has_time = true; has_time && self.mind->plan.length > 0;) {
            has_time = take_step(&self);
        }
    }
}
