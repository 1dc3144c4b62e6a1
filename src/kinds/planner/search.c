#include "kinds/planner/search.h"

/* A rank is the cost so far above the number of steps, so that of equal plans the shorter wins. */
enum { STEP_BITS = 4, STEP_MASK = (1 << STEP_BITS) - 1 };

typedef struct {
    uint32_t facts[SK_PLANNER_LARGEST_BUDGET];
    uint32_t ranks[SK_PLANNER_LARGEST_BUDGET];
    uint8_t parents[SK_PLANNER_LARGEST_BUDGET];
    uint8_t actions[SK_PLANNER_LARGEST_BUDGET];
    uint8_t open[SK_PLANNER_LARGEST_BUDGET];
    uint32_t count, open_count;
    uint32_t bound; /* the rank of the best plan met so far */
} frontier;

uint32_t sk_planner_relevant(const sk_planner_rule *rules, uint32_t allowed, uint32_t goal)
{
    uint32_t relevant = 0;
    for (uint32_t wanted = 0; wanted != goal;) {
        wanted = goal;
        for (uint32_t left = allowed; left; left &= left - 1) {
            const sk_planner_rule *rule = &rules[__builtin_ctz(left)];
            if (rule->adds & wanted) {
                relevant |= left & -left;
                goal |= rule->needs;
            }
        }
    }
    return relevant;
}

static uint32_t take_cheapest(frontier *met)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < met->open_count; i++) {
        best = met->ranks[met->open[i]] < met->ranks[met->open[best]] ? i : best;
    }
    uint32_t state = met->open[best];
    met->open[best] = met->open[--met->open_count];
    return state;
}

static void meet(frontier *met, const sk_planner_problem *problem, uint32_t facts, uint32_t rank,
                 uint32_t parent, uint32_t action)
{
    uint32_t state = 0;
    while (state < met->count && met->facts[state] != facts) {
        state++;
    }
    if (state < met->count ? rank >= met->ranks[state] : met->count == problem->budget) {
        return;
    }
    if (state == met->count) {
        met->open[met->open_count++] = (uint8_t)met->count++;
    }
    met->facts[state] = facts;
    met->ranks[state] = rank;
    met->parents[state] = (uint8_t)parent;
    met->actions[state] = (uint8_t)action;
    met->bound = problem->goal & ~facts ? met->bound : rank;
}

static void expand(frontier *met, const sk_planner_problem *problem, uint32_t state)
{
    uint32_t facts = met->facts[state];
    uint32_t useful = 0;
    for (uint32_t left = problem->allowed; left; left &= left - 1) {
        const sk_planner_rule *rule = &problem->rules[__builtin_ctz(left)];
        useful |= left & -left & -(uint32_t)(!(rule->needs & ~facts) & !!(rule->adds & ~facts));
    }
    for (; useful; useful &= useful - 1) {
        uint32_t action = (uint32_t)__builtin_ctz(useful);
        const sk_planner_rule *rule = &problem->rules[action];
        uint32_t rank = met->ranks[state] + ((uint32_t)problem->costs[action] << STEP_BITS) + 1;
        if (rank < met->bound) {
            meet(met, problem, (facts & ~rule->removes) | rule->adds, rank, state, action);
        }
    }
}

static void retrace(const frontier *met, uint32_t state, sk_planner_solution *solution)
{
    solution->cost = met->ranks[state] >> STEP_BITS;
    solution->length = met->ranks[state] & STEP_MASK;
    for (uint32_t step = solution->length; step-- > 0; state = met->parents[state]) {
        solution->steps[step] = met->actions[state];
    }
}

bool sk_planner_search(const sk_planner_problem *problem, sk_planner_solution *solution)
{
    frontier met; /* too large to clear for every search */
    met.count = met.open_count = 0;
    met.bound = UINT32_MAX;
    meet(&met, problem, problem->start, 0, 0, 0);
    *solution = (sk_planner_solution){0};
    while (met.open_count > 0) {
        solution->states = met.count;
        uint32_t state = take_cheapest(&met);
        if (!(problem->goal & ~met.facts[state])) {
            retrace(&met, state, solution);
            return true;
        }
        if ((met.ranks[state] & STEP_MASK) < problem->depth) {
            expand(&met, problem, state);
        }
    }
    return false;
}
