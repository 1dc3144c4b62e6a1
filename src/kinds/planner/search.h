/* The cheapest sequence of actions from one set of facts to a goal. It knows nothing of creatures.
 */
#ifndef SK_KINDS_PLANNER_SEARCH_H
#define SK_KINDS_PLANNER_SEARCH_H

#include <stdbool.h>
#include <stdint.h>

enum { SK_PLANNER_LONGEST_PLAN = 8, SK_PLANNER_LARGEST_BUDGET = 256 };

/* What an action needs and does, as sets of facts. A fact both removed and added ends up true. */
typedef struct {
    uint32_t needs, adds, removes;
} sk_planner_rule;

typedef struct {
    const sk_planner_rule *rules;
    const uint16_t *costs; /* for each rule that is allowed */
    uint32_t allowed;      /* a bit for each rule */
    uint32_t start, goal;
    uint32_t budget; /* the most sets of facts that the search may meet, the start included */
    uint32_t depth;  /* the most steps, up to SK_PLANNER_LONGEST_PLAN */
} sk_planner_problem;

typedef struct {
    uint8_t steps[SK_PLANNER_LONGEST_PLAN];
    uint32_t length;
    uint32_t cost;
    uint32_t states; /* how much of the budget it took, whether or not there was a plan */
} sk_planner_solution;

/* Those of the allowed rules that can lead to the goal. No cheapest plan needs any other. */
uint32_t sk_planner_relevant(const sk_planner_rule *rules, uint32_t allowed, uint32_t goal);

/* Uniform-cost search. Once the budget is spent it goes on among the states that it has met, so
 * it may then give a dearer plan, or none. So it may where the cheapest way to some state is too
 * long to finish within the depth, since it keeps only that way. */
bool sk_planner_search(const sk_planner_problem *problem, sk_planner_solution *solution);

#endif
