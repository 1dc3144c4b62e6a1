/* Each tick's thought: sense, weigh the concerns, and keep the plan or search for another. */
#include <string.h>

#include "kinds/planner/planner.h"
#include "world/prefetch.h"

enum { FETCH_AHEAD = 3, BATCH = 32 }; /* creatures */

static void pass_time(sk_planner_mind *mind)
{
    mind->digesting -= mind->digesting > 0;
    mind->pain -= mind->pain > 0;
    mind->injury -= mind->injury > 0;
    mind->unchecked += mind->unchecked < SK_PLANNER_LONGEST;
    if (mind->shelved_for > 0 && --mind->shelved_for == 0) {
        mind->shelved = 0;
    }
    if (mind->fright > 0 && --mind->fright == 0) {
        mind->stealthy = false;
        mind->known &= (uint16_t) ~(SK_KNOWS(THREAT) | SK_KNOWS(TRACE) | SK_KNOWS(CROWD));
    }
}

static unsigned bit_of(const sk_planner_mind *mind, unsigned concern)
{
    return sk_need_bit(sk_planner_concerns[concern].need, mind->severities[concern]);
}

/* Orders as sk_need_top does, and then puts the earlier concern first. Weights are never negative,
 * so their bits order as they do. */
static int64_t urgency(const sk_planner_mind *mind, unsigned bit, unsigned concern)
{
    uint32_t weight = 0;
    memcpy(&weight, &mind->weights[bit], sizeof weight);
    return (int64_t)weight << 16 | bit << 8 | (SK_CONCERN_NONE - concern);
}

static int64_t background_urgency(const sk_planner_mind *mind)
{
    int64_t top = 0;
#pragma GCC unroll 8
    for (unsigned need = SK_NEED_PHYSIOLOGICAL; need < SK_NEEDS_IN_USE; need++) {
        top = sk_max(top, urgency(mind, sk_need_bit(need, SK_SEVERITY_INFO), SK_CONCERN_NONE));
    }
    return top;
}

/* The concern behind the top bit of the field, leaving out those that are shelved. None, if that
 * bit is only the background's, or if it is the plan's own. */
static sk_concern top_rival(const sk_planner_mind *mind, uint32_t concerns)
{
    uint32_t left = concerns & ~(uint32_t)mind->shelved;
    if (!(left & ~(1U << mind->plan.concern))) {
        return SK_CONCERN_NONE;
    }
    int64_t top = 0;
    for (; left; left &= left - 1) {
        unsigned concern = (unsigned)__builtin_ctz(left);
        top = sk_max(top, urgency(mind, bit_of(mind, concern), concern));
    }
    sk_concern concern = (sk_concern)(SK_CONCERN_NONE - (top & 255));
    return concern == mind->plan.concern || top < background_urgency(mind) ? SK_CONCERN_NONE
                                                                           : concern;
}

/* From 0 to 1: the time spent, as a share of that and what the rest is now expected to cost. */
static float progress(const sk_planner_self *self)
{
    const sk_planner_plan *plan = &self->mind->plan;
    int32_t left = 0;
    for (unsigned step = plan->step; step < plan->length; step++) {
        left += sk_planner_cost(self, plan->steps[step]);
    }
    if (plan->steps[plan->step] == SK_DO_STUDY) {
        left -= (int32_t)sk_min(plan->spent_on_step, SK_PLANNER_STUDY_TIME - 1);
    }
    return (float)plan->spent / (float)(plan->spent + left);
}

/* An emergency leaves no room for patience. */
static bool holds_out(const sk_planner_self *self, sk_concern rival)
{
    const sk_planner_mind *mind = self->mind;
    if (mind->plan.concern == SK_CONCERN_NONE || mind->severities[rival] == SK_SEVERITY_EMERGENCY) {
        return false;
    }
    float stake = mind->weights[bit_of(mind, mind->plan.concern)];
    stake += self->traits[SK_PLANNER_PATIENCE] * progress(self);
    return stake > mind->weights[bit_of(mind, rival)];
}

/* Drops a plan whose goal has come about, or whose next step can no longer be taken. */
static void review_plan(const sk_planner_self *self, uint32_t facts)
{
    sk_planner_mind *mind = self->mind;
    unsigned action = mind->plan.steps[mind->plan.step];
    if (mind->plan.concern != SK_CONCERN_NONE &&
        mind->severities[mind->plan.concern] == SK_SEVERITY_DEBUG) {
        sk_planner_learn_from_relief(self);
        sk_planner_drop_plan(mind);
    } else if ((sk_planner_rules[action].needs & ~facts) ||
               !(sk_planner_actions(self) >> action & 1)) {
        self->population->counters[SK_PLANNER_SURPRISES]++;
        sk_planner_drop_plan(mind);
    }
}

static void adopt(sk_planner_mind *mind, const sk_planner_solution *solution, sk_concern concern)
{
    mind->plan =
        (sk_planner_plan){.length = (uint8_t)solution->length,
                          .concern = (uint8_t)concern,
                          .severity = concern == SK_CONCERN_NONE ? 0 : mind->severities[concern],
                          .cost = (uint16_t)sk_min(solution->cost, SK_PLANNER_LONGEST)};
    for (unsigned step = 0; step < SK_PLANNER_LONGEST_PLAN; step++) {
        mind->plan.steps[step] = solution->steps[step];
    }
}

static bool make_plan(const sk_planner_self *self, sk_concern concern, uint32_t facts)
{
    uint16_t costs[SK_PLANNER_ACTIONS];
    uint32_t actions = sk_planner_actions(self);
    sk_planner_problem problem = {
        .rules = sk_planner_rules,
        .costs = costs,
        .allowed = self->planner->relevant[actions >> SK_DO_ASK & 1][concern] & actions,
        .start = facts,
        .goal = sk_planner_concerns[concern].goal,
        .budget = (uint32_t)self->planner->budget,
        .depth = (uint32_t)self->planner->depth};
    for (uint32_t left = problem.allowed; left; left &= left - 1) {
        costs[__builtin_ctz(left)] = sk_planner_cost(self, (sk_planner_action)__builtin_ctz(left));
    }
    sk_planner_solution solution;
    bool found = sk_planner_search(&problem, &solution);
    int64_t *counters = self->population->counters;
    counters[SK_PLANNER_SEARCHES]++;
    counters[SK_PLANNER_STATES] += solution.states;
    if (found) {
        counters[SK_PLANNER_INTERRUPTIONS] += self->mind->plan.length > 0;
        adopt(self->mind, &solution, concern);
    }
    return found;
}

static void choose_by_weight(const sk_planner_self *self, sk_planner_appraisal view)
{
    sk_planner_mind *mind = self->mind;
    for (;;) {
        sk_concern top = top_rival(mind, view.concerns);
        if (top == SK_CONCERN_NONE || holds_out(self, top) || make_plan(self, top, view.facts)) {
            return;
        }
        sk_planner_shelve(mind, top);
    }
}

static void choose_at_random(const sk_planner_self *self, uint32_t facts)
{
    uint8_t possible[SK_PLANNER_ACTIONS];
    uint32_t count = 0;
    for (uint32_t left = sk_planner_actions(self); left; left &= left - 1) {
        possible[count] = (uint8_t)__builtin_ctz(left);
        count += !(sk_planner_rules[possible[count]].needs & ~facts);
    }
    if (count > 0) {
        uint8_t action = possible[sk_random_below(sk_creature_stream(self->population), count)];
        adopt(self->mind, &(sk_planner_solution){{action}, 1, sk_planner_cost(self, action)},
              SK_CONCERN_NONE);
    }
}

static void deliberate(const sk_planner_self *self)
{
    self->population->counters[SK_PLANNER_BRAIN_UPDATES]++;
    sk_planner_appraisal view = sk_planner_appraise(self);
    if (self->mind->plan.length > 0) {
        review_plan(self, view.facts);
    }
    if (self->planner->policy == SK_POLICY_PLAN) {
        choose_by_weight(self, view);
    } else if (self->mind->plan.length == 0) {
        choose_at_random(self, view.facts);
    }
}

static bool is_due(uint32_t age, int32_t interval)
{
    return interval <= 2 ? !(age & (uint32_t)(interval - 1)) : age % (uint32_t)interval == 0;
}

/* Lists those who are due to sense, and returns how many. */
static uint32_t pass_time_for(sk_population *population, uint32_t first, uint32_t end,
                              uint32_t *due)
{
    const sk_planner *planner = population->species->settings;
    uint32_t count = 0;
    for (uint32_t slot = first; slot < end; slot++) {
        sk_planner_mind *mind = sk_mind_at(population, slot);
        sk_prefetch(&mind->places[SK_PLACE_ORDER],
                    offsetof(sk_planner_mind, innate) -
                        offsetof(sk_planner_mind, places[SK_PLACE_ORDER]));
        pass_time(mind);
        due[count] = slot;
        count += is_due(sk_body_at(population, slot)->age, planner->sensing_interval);
    }
    return count;
}

static void sense_all(sk_population *population, const uint32_t *due, uint32_t count)
{
    const sk_grid *grid = &population->island->grid;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t cell = sk_body_at(population, due[sk_min(i + FETCH_AHEAD, count - 1)])->cell;
        __builtin_prefetch(grid->stimulus + cell);
        sk_prefetch_rows(grid, cell, 1);
        sk_planner_self self = sk_planner_open(population, due[i]);
        sk_planner_sense(&self);
    }
}

static void deliberate_all(sk_population *population, uint32_t first, uint32_t end)
{
    for (uint32_t slot = first; slot < end; slot++) {
        sk_planner_self self = sk_planner_open(population, slot);
        if (is_due(self.body->age, self.planner->planning_interval)) {
            deliberate(&self);
        }
        unsigned concern = self.mind->plan.concern;
        population->counters[concern == SK_CONCERN_NONE
                                 ? SK_PLANNER_TIME_IDLE
                                 : SK_PLANNER_TIME + sk_planner_concerns[concern].need]++;
    }
}

/* A batch goes through each stage together, so that no branch waits on who is due to sense. The
 * random policy draws as it deliberates, so there each must finish before the next senses. */
void sk_planner_think(sk_population *population, uint32_t first, uint32_t end)
{
    const sk_planner *planner = population->species->settings;
    uint32_t batch = planner->policy == SK_POLICY_PLAN ? BATCH : 1;
    for (; first < end; first += batch) {
        uint32_t due[BATCH], stop = (uint32_t)sk_min(first + batch, end);
        sense_all(population, due, pass_time_for(population, first, stop, due));
        deliberate_all(population, first, stop);
    }
}
