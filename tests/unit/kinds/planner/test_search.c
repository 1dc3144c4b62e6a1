#include "base/random.h"
#include "kinds/planner/domain.h"
#include "unit.h"

#define NO_PLAN UINT32_MAX

static uint32_t after(const sk_planner_rule *rule, uint32_t facts)
{
    return (facts & ~rule->removes) | rule->adds;
}

/* Tries every run of actions that visits no state twice, up to `steps` long. */
static uint32_t exhaust(const sk_planner_problem *problem, uint32_t *path, unsigned depth,
                        unsigned steps)
{
    uint32_t facts = path[depth];
    for (unsigned earlier = 0; earlier < depth; earlier++) {
        if (path[earlier] == facts) {
            return NO_PLAN;
        }
    }
    uint32_t best = problem->goal & ~facts ? NO_PLAN : 0;
    for (unsigned action = 0; best > 0 && depth < steps && problem->allowed >> action; action++) {
        if ((problem->allowed >> action & 1) && !(problem->rules[action].needs & ~facts)) {
            path[depth + 1] = after(&problem->rules[action], facts);
            uint32_t rest = exhaust(problem, path, depth + 1, steps);
            if (rest != NO_PLAN && rest + problem->costs[action] < best) {
                best = rest + problem->costs[action];
            }
        }
    }
    return best;
}

static bool works(const sk_planner_problem *problem, const sk_planner_solution *solution)
{
    uint32_t facts = problem->start, cost = 0;
    for (unsigned step = 0; step < solution->length; step++) {
        unsigned action = solution->steps[step];
        if (!(problem->allowed >> action & 1) || (problem->rules[action].needs & ~facts)) {
            return false;
        }
        facts = after(&problem->rules[action], facts);
        cost += problem->costs[action];
    }
    return !(problem->goal & ~facts) && cost == solution->cost;
}

/* Searches among the relevant actions, and checks against all. Returns the length, or -1. */
static int check(sk_planner_problem problem, unsigned steps)
{
    uint32_t path[SK_PLANNER_LONGEST_PLAN + 1] = {problem.start};
    uint32_t cheapest = exhaust(&problem, path, 0, steps);
    problem.allowed = sk_planner_relevant(problem.rules, problem.allowed, problem.goal);
    sk_planner_solution solution;
    bool found = sk_planner_search(&problem, &solution);
    CU_ASSERT(!found || works(&problem, &solution));
    if (found && solution.length > steps) {
        CU_ASSERT(solution.cost <= cheapest);
    } else {
        CU_ASSERT_EQUAL(found ? solution.cost : NO_PLAN, cheapest);
    }
    return found ? (int)solution.length : -1;
}

static uint32_t some_facts(sk_random *random, unsigned count)
{
    uint32_t facts = 0;
    while (count-- > 0) {
        facts |= 1U << sk_random_below(random, 6);
    }
    return facts;
}

TEST(it_finds_the_cheapest_plan_of_random_problems_or_that_there_is_none)
{
    enum { RULES = 8 };
    sk_random random = sk_random_keyed(1, 0, 0, "problems");
    int unsolvable = 0, long_plans = 0;
    for (int trial = 0; trial < 2000; trial++) {
        sk_planner_rule rules[RULES];
        uint16_t costs[RULES];
        for (int i = 0; i < RULES; i++) {
            rules[i].needs = some_facts(&random, 1);
            rules[i].adds = some_facts(&random, 2);
            rules[i].removes = some_facts(&random, 1);
            costs[i] = (uint16_t)sk_random_below(&random, 10);
        }
        uint32_t start = some_facts(&random, 1);
        uint32_t goal = some_facts(&random, 3);
        int length = check((sk_planner_problem){rules, costs, (1 << RULES) - 1, start, goal, 64,
                                                SK_PLANNER_LONGEST_PLAN},
                           SK_PLANNER_LONGEST_PLAN);
        unsolvable += length < 0;
        long_plans += length >= 4;
    }
    CU_ASSERT(unsolvable > 100 && long_plans > 100);
}

TEST(it_finds_the_cheapest_plan_for_every_goal_of_a_creature)
{
    sk_random random = sk_random_keyed(1, 0, 0, "creatures");
    int long_plans = 0;
    for (int trial = 0; trial < 20 * SK_CONCERNS; trial++) {
        uint16_t costs[SK_PLANNER_ACTIONS];
        for (int i = 0; i < SK_PLANNER_ACTIONS; i++) {
            costs[i] = (uint16_t)(1 + sk_random_below(&random, 12));
        }
        uint32_t known = sk_random_below(&random, 1 << SK_PLACES);
        sk_planner_problem problem = {sk_planner_rules,
                                      costs,
                                      (1 << SK_PLANNER_ACTIONS) - 1,
                                      known,
                                      sk_planner_concerns[trial % SK_CONCERNS].goal,
                                      64,
                                      SK_PLANNER_LONGEST_PLAN};
        long_plans += check(problem, 3) >= 3;
    }
    CU_ASSERT(long_plans > 10);
}

TEST(a_long_cheap_plan_beats_a_short_dear_one)
{
    const sk_planner_rule rules[] = {{0, 8}, {0, 1}, {1, 2}, {2, 8}};
    uint16_t costs[] = {10, 3, 3, 3};
    sk_planner_problem problem = {rules, costs, 15, 0, 8, 64, SK_PLANNER_LONGEST_PLAN};
    CU_ASSERT_EQUAL(check(problem, 4), 3);
    costs[0] = 9;
    CU_ASSERT_EQUAL(check(problem, 4), 1);
}

TEST(with_no_plan_among_a_million_states_it_stops_at_its_budget)
{
    enum { RULES = 20 };
    sk_planner_rule rules[RULES];
    uint16_t costs[RULES];
    for (int i = 0; i < RULES; i++) {
        rules[i] = (sk_planner_rule){0, 1U << i};
        costs[i] = 1;
    }
    for (uint32_t budget = 2; budget <= SK_PLANNER_LARGEST_BUDGET; budget *= 2) {
        sk_planner_problem problem = {rules,      costs,  (1 << RULES) - 1,       0,
                                      1 << RULES, budget, SK_PLANNER_LONGEST_PLAN};
        sk_planner_solution solution;
        CU_ASSERT_FALSE(sk_planner_search(&problem, &solution));
        CU_ASSERT_EQUAL(solution.states, budget);
    }
}

TEST(no_plan_is_longer_than_a_mind_can_hold)
{
    enum { RULES = SK_PLANNER_LONGEST_PLAN + 1 };
    sk_planner_rule rules[RULES];
    const uint16_t costs[RULES] = {0};
    for (int i = 0; i < RULES; i++) {
        rules[i] = (sk_planner_rule){1U << i, 2U << i};
    }
    sk_planner_problem problem = {rules,      costs, (1 << RULES) - 1,       1,
                                  1 << RULES, 64,    SK_PLANNER_LONGEST_PLAN};
    CU_ASSERT_EQUAL(check(problem, SK_PLANNER_LONGEST_PLAN), -1);
    problem.goal /= 2;
    CU_ASSERT_EQUAL(check(problem, SK_PLANNER_LONGEST_PLAN), SK_PLANNER_LONGEST_PLAN);
}

TEST(a_shallow_search_settles_for_the_short_dear_plan)
{
    sk_planner_rule rules[] = {{0, 1, 0}, {1, 2, 0}, {2, 4, 0}, {0, 4, 0}};
    uint16_t costs[] = {1, 1, 1, 9};
    for (uint32_t depth = 1; depth <= 3; depth++) {
        sk_planner_problem problem = {rules, costs, 15, 0, 4, 64, depth};
        sk_planner_solution solution;
        CU_ASSERT(sk_planner_search(&problem, &solution));
        CU_ASSERT_EQUAL(solution.cost, depth < 3 ? 9 : 3);
    }
}
