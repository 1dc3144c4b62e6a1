/* Carrying out the next step of a plan. Here beliefs meet the world, and may prove false. */
#include <math.h>

#include "kinds/planner/steps.h"
#include "world/prefetch.h"

/* It gives up on a plan that has taken this much longer than twice what it expected. */
enum { GRACE_TIME = 8 };

enum { FETCH_AHEAD = 8 }; /* creatures */

static sk_planner_outcome hide(const sk_planner_self *self)
{
    self->mind->stealthy = self->mind->fright > 0;
    self->body->activity = SK_SNEAKING;
    return SK_STEP_DONE;
}

static sk_planner_outcome rest(sk_planner_mind *mind)
{
    mind->injury = (uint16_t)sk_max(0, mind->injury - SK_PLANNER_RESTING_HEALS);
    return mind->injury == 0 ? SK_STEP_DONE : SK_STEP_UNDER_WAY;
}

static sk_planner_outcome sniff(const sk_planner_self *self)
{
    self->mind->unchecked = 0;
    if (!sk_planner_sniff(self)) {
        sk_planner_learn_from_futility(self);
    }
    return SK_STEP_DONE;
}

static sk_planner_outcome perform(sk_planner_self *self, sk_planner_action action)
{
    switch (action) {
    case SK_DO_FORAGE:
        return sk_planner_look_for(self, SK_PLACE_FOOD, SK_KNOWS(NOVELTY) | SK_KNOWS(PREY));
    case SK_DO_PROWL:
        return sk_planner_look_for(self, SK_PLACE_PREY, SK_KNOWS(NOVELTY) | SK_KNOWS(FOOD));
    case SK_DO_SEEK:
        return sk_planner_look_for(self, SK_PLACE_FRIEND, 0);
    case SK_DO_EAT:
        return sk_planner_eat(self, SK_PLACE_FOOD);
    case SK_DO_TASTE:
        return sk_planner_eat(self, SK_PLACE_NOVELTY);
    case SK_DO_STUDY:
        return sk_planner_study(self);
    case SK_DO_ATTACK:
        return sk_planner_strike(self, SK_PLACE_PREY);
    case SK_DO_SHOUT:
        return sk_planner_shout(self);
    case SK_DO_FIGHT:
        return sk_planner_strike(self, SK_PLACE_THREAT);
    case SK_DO_FLEE:
        return sk_planner_flee(self);
    case SK_DO_HIDE:
        return hide(self);
    case SK_DO_REST:
        return rest(self->mind);
    case SK_DO_SNIFF:
        return sniff(self);
    case SK_DO_CONFER:
        return sk_planner_confer(self);
    case SK_DO_CHAT:
    case SK_DO_BOAST:
    case SK_DO_ASK:
        return sk_planner_converse(self, action);
    default:
        return sk_planner_walk(self, sk_walk_place(action));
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
        sk_planner_wander(self);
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
    sk_planner_outcome result = perform(self, action);
    plan->spent += result != SK_STEP_DONE_AT_ONCE;
    plan->spent_on_step =
        result == SK_STEP_UNDER_WAY ? (uint16_t)sk_min(plan->spent_on_step + 1, plan->spent) : 0;
    if (result == SK_STEP_SURPRISED) {
        self->population->counters[SK_PLANNER_SURPRISES]++;
        sk_planner_drop_plan(self->mind);
    } else if (result != SK_STEP_UNDER_WAY && ++plan->step == plan->length) {
        sk_planner_learn_from_relief(self);
        sk_planner_drop_plan(self->mind);
    }
    return result == SK_STEP_DONE_AT_ONCE;
}

/* A search puts only an attack after a stalk, the one step that moves it and leaves time. A plan
 * that was read in may have anything there, which on tiles waits for the next tick. */
static bool goes_on(const sk_planner_self *self, uint32_t start)
{
    const sk_planner_plan *plan = &self->mind->plan;
    return plan->length > 0 && (self->body->cell == start || !self->population->island->tiled ||
                                plan->steps[plan->step] == SK_DO_ATTACK);
}

/* A creature is asked for first, and its cells once its body has come. */
SK_ALWAYS_INLINE void fetch_ahead(const sk_population *population, const uint32_t *slots,
                                  uint32_t count)
{
    const sk_grid *grid = &population->island->grid;
    if (count <= FETCH_AHEAD) {
        return;
    }
    sk_prefetch(sk_mind_at(population, slots[FETCH_AHEAD]), offsetof(sk_planner_mind, severities));
    __builtin_prefetch(sk_body_at(population, slots[FETCH_AHEAD]));
    __builtin_prefetch(sk_traits_at(population, slots[FETCH_AHEAD]));
    if (sk_grid_is_large(grid)) {
        uint32_t cell = sk_body_at(population, slots[FETCH_AHEAD / 2])->cell;
        __builtin_prefetch(grid->edge + cell);
        sk_prefetch_rows(grid, cell, 1);
    }
}

void sk_planner_act(sk_population *population, const uint32_t *slots, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        fetch_ahead(population, slots + i, count - i);
        if (sk_is_gone(sk_body_at(population, slots[i]))) {
            continue;
        }
        sk_planner_self self = sk_planner_open(population, slots[i]);
        self.body->activity = self.mind->stealthy ? SK_SNEAKING : SK_RESTING;
        uint32_t start = self.body->cell;
        for (bool has_time = self.mind->plan.length > 0; has_time;) {
            has_time = take_step(&self) && goes_on(&self, start);
        }
    }
}

/* A flight, a stalk with its pounce, a sniff or a warning. */
int32_t sk_planner_turn_reach(const sk_species *species, int32_t speed, int32_t sight)
{
    const sk_planner *planner = species->settings;
    int64_t walk = sk_max((int64_t)ceil(speed * planner->flight_speed), speed + 1);
    return (int32_t)sk_max(walk, sk_max(sight, planner->alarm_radius));
}
