#include "kinds/planner/domain.h"

const char *const sk_planner_place_names[SK_PLACES] = {
    "food", "novelty", "prey", "friend", "crowd", "threat", "trace", "home", "order"};

const char *const sk_planner_concern_names[SK_CONCERNS + 1] = {
    "order",    "pain",   "peril",      "hunger", "injury",    "threat", "news",
    "exposure", "unease", "loneliness", "envy",   "curiosity", "none"};

const char *const sk_planner_action_names[SK_PLANNER_ACTIONS] = {
    "go_to_food", "go_to_novelty", "stalk", "go_to_friend", "join", "charge", "go_home",
    "obey",       "forage",        "prowl", "seek",         "eat",  "taste",  "study",
    "attack",     "shout",         "fight", "flee",         "hide", "rest",   "sniff",
    "confer",     "chat",          "boast", "ask"};

/* Whoever moves is no longer where it was. */
#define WHEREABOUTS (((1U << SK_PLACES) - 1) << SK_PLACES)

const sk_planner_rule sk_planner_rules[SK_PLANNER_ACTIONS] = {
    [SK_DO_GO_TO_FOOD] = {SK_KNOWS(FOOD), SK_AT(FOOD), WHEREABOUTS},
    [SK_DO_GO_TO_NOVELTY] = {SK_KNOWS(NOVELTY), SK_AT(NOVELTY), WHEREABOUTS},
    [SK_DO_STALK] = {SK_KNOWS(PREY), SK_AT(PREY), WHEREABOUTS},
    [SK_DO_GO_TO_FRIEND] = {SK_KNOWS(FRIEND), SK_AT(FRIEND), WHEREABOUTS},
    [SK_DO_JOIN] = {SK_KNOWS(CROWD), SK_FACT_GROUPED, WHEREABOUTS},
    [SK_DO_CHARGE] = {SK_KNOWS(THREAT), SK_AT(THREAT), WHEREABOUTS},
    [SK_DO_GO_HOME] = {SK_KNOWS(HOME), SK_AT(HOME), WHEREABOUTS},
    [SK_DO_OBEY] = {SK_KNOWS(ORDER), SK_AT(ORDER), WHEREABOUTS},
    [SK_DO_FORAGE] = {0, SK_KNOWS(FOOD), WHEREABOUTS},
    [SK_DO_PROWL] = {0, SK_KNOWS(PREY), WHEREABOUTS},
    [SK_DO_SEEK] = {0, SK_KNOWS(FRIEND) | SK_KNOWS(CROWD), WHEREABOUTS},
    [SK_DO_EAT] = {SK_AT(FOOD), SK_FACT_FED, SK_KNOWS(FOOD) | SK_AT(FOOD)},
    [SK_DO_TASTE] = {SK_AT(NOVELTY), SK_FACT_FED, SK_KNOWS(NOVELTY) | SK_AT(NOVELTY)},
    [SK_DO_STUDY] = {SK_AT(NOVELTY), SK_FACT_INFORMED | SK_KNOWS(FOOD) | SK_AT(FOOD),
                     SK_KNOWS(NOVELTY) | SK_AT(NOVELTY)},
    [SK_DO_ATTACK] = {SK_AT(PREY), SK_FACT_FED, 0},
    [SK_DO_SHOUT] = {SK_KNOWS(THREAT), SK_FACT_WARNED, 0},
    [SK_DO_FIGHT] = {SK_AT(THREAT), SK_FACT_SAFE, SK_KNOWS(THREAT) | SK_AT(THREAT)},
    [SK_DO_FLEE] = {SK_KNOWS(THREAT), SK_FACT_SAFE, SK_KNOWS(THREAT) | WHEREABOUTS},
    [SK_DO_HIDE] = {0, SK_FACT_HIDDEN, 0},
    [SK_DO_REST] = {SK_FACT_SAFE, SK_FACT_HEALED, 0},
    [SK_DO_SNIFF] = {0, SK_FACT_CHECKED, 0},
    [SK_DO_CONFER] = {SK_AT(HOME) | SK_KNOWS(TRACE), SK_FACT_CONFERRED, SK_KNOWS(TRACE)},
    [SK_DO_CHAT] = {SK_AT(FRIEND), SK_FACT_BEFRIENDED, 0},
    [SK_DO_BOAST] = {SK_AT(FRIEND), SK_FACT_RESPECTED, 0},
    [SK_DO_ASK] = {SK_AT(FRIEND) | SK_KNOWS(NOVELTY), SK_FACT_INFORMED | SK_KNOWS(FOOD),
                   SK_KNOWS(NOVELTY) | SK_AT(NOVELTY)},
};
