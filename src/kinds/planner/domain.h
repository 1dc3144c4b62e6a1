/* What a planner can sense, believe, want and do. */
#ifndef SK_KINDS_PLANNER_DOMAIN_H
#define SK_KINDS_PLANNER_DOMAIN_H

#include "kinds/planner/needs.h"
#include "kinds/planner/search.h"

/* Sensory events. The filter sees each before the mind does. */
#define SK_EACH_PERCEPT(DO)                                                                        \
    DO(FOOD, "food", "pass", "a plant that it knows to be good")                                   \
    DO(NOVELTY, "novelty", "pass", "a plant whose taste it does not know")                         \
    DO(PREY, "prey", "pass", "a creature that it eats")                                            \
    DO(KIN, "kin", "pass", "one of its own species")                                               \
    DO(RIVAL, "rival", "pass", "a much richer one of its own species, beside it")                  \
    DO(PREDATOR, "predator", "pass", "a creature that eats it")                                    \
    DO(PAIN, "pain", "pass", "a blow to itself")                                                   \
    DO(SPOOR, "spoor", "pass", "a predator's trail")                                               \
    DO(BLOOD, "blood", "pass", "the trace of a predator's attack")                                 \
    DO(CORPSE, "corpse", "block", "the trace of a death in its species, which frightens")          \
    DO(CRUMBS, "crumbs", "block", "the trace of a meal, which suggests food")                      \
    DO(ALARM, "alarm", "pass", "another's warning")                                                \
    DO(ORDER, "order", "pass", "the order to go to a place")

#define SK_AS_PERCEPT(tag, ...) SK_PERCEPT_##tag,
typedef enum { SK_EACH_PERCEPT(SK_AS_PERCEPT) SK_PERCEPTS } sk_percept;

/* A filter's other choices are percepts, which it turns the event into. */
enum { SK_FILTER_BLOCK = SK_PERCEPTS, SK_FILTER_PASS };

/* It remembers one place of each sort. Those before the trace are of things that it can see. */
typedef enum {
    SK_PLACE_FOOD,
    SK_PLACE_NOVELTY,
    SK_PLACE_PREY,
    SK_PLACE_FRIEND,
    SK_PLACE_CROWD,
    SK_PLACE_THREAT,
    SK_PLACE_TRACE,
    SK_PLACE_HOME,
    SK_PLACE_ORDER,
    SK_PLACES
} sk_place;

/* Facts, as bits: that it knows a place, that it is there, and those that it desires. */
#define SK_KNOWS(place) (1U << SK_PLACE_##place)
#define SK_AT(place) (SK_KNOWS(place) << SK_PLACES)

enum {
    SK_FACT_FED = 1 << 2 * SK_PLACES,
    SK_FACT_SAFE = SK_FACT_FED << 1,
    SK_FACT_HIDDEN = SK_FACT_FED << 2,
    SK_FACT_HEALED = SK_FACT_FED << 3,
    SK_FACT_WARNED = SK_FACT_FED << 4,
    SK_FACT_CONFERRED = SK_FACT_FED << 5,
    SK_FACT_GROUPED = SK_FACT_FED << 6,
    SK_FACT_CHECKED = SK_FACT_FED << 7,
    SK_FACT_BEFRIENDED = SK_FACT_FED << 8,
    SK_FACT_RESPECTED = SK_FACT_FED << 9,
    SK_FACT_INFORMED = SK_FACT_FED << 10
};

/* The ways in which what it believes can fall short of what it desires. Of those that set the
 * same bit of the field, it sees to the first. */
typedef enum {
    SK_CONCERN_ORDER,
    SK_CONCERN_PAIN,
    SK_CONCERN_PERIL,
    SK_CONCERN_HUNGER,
    SK_CONCERN_INJURY,
    SK_CONCERN_THREAT,
    SK_CONCERN_NEWS,
    SK_CONCERN_EXPOSURE,
    SK_CONCERN_UNEASE,
    SK_CONCERN_LONELINESS,
    SK_CONCERN_ENVY,
    SK_CONCERN_CURIOSITY,
    SK_CONCERNS,
    SK_CONCERN_NONE = SK_CONCERNS
} sk_concern;

typedef struct {
    sk_need need;
    uint32_t goal; /* the facts that relieve it */
    const char *goal_words;
} sk_concern_type;

/* Defined here so that the appraisal, which every tick runs, can fold it into constants. */
static const sk_concern_type sk_planner_concerns[SK_CONCERNS] = {
    [SK_CONCERN_ORDER] = {SK_NEED_PROGRAMMATIC, SK_AT(ORDER), "be at the ordered place"},
    [SK_CONCERN_PAIN] = {SK_NEED_PHYSIOLOGICAL, SK_FACT_SAFE, "be safe"},
    [SK_CONCERN_PERIL] = {SK_NEED_PHYSIOLOGICAL, SK_FACT_HIDDEN, "be hidden"},
    [SK_CONCERN_HUNGER] = {SK_NEED_PHYSIOLOGICAL, SK_FACT_FED, "be fed"},
    [SK_CONCERN_INJURY] = {SK_NEED_PHYSIOLOGICAL, SK_FACT_HEALED, "be healed"},
    [SK_CONCERN_THREAT] = {SK_NEED_SAFETY, SK_FACT_SAFE | SK_FACT_WARNED,
                           "be safe, with the others warned"},
    [SK_CONCERN_NEWS] = {SK_NEED_SAFETY, SK_FACT_CONFERRED, "have conferred at home"},
    [SK_CONCERN_EXPOSURE] = {SK_NEED_SAFETY, SK_FACT_GROUPED, "be in a group"},
    [SK_CONCERN_UNEASE] = {SK_NEED_SAFETY, SK_FACT_CHECKED, "have checked for danger"},
    [SK_CONCERN_LONELINESS] = {SK_NEED_SOCIAL, SK_FACT_BEFRIENDED, "have had company"},
    [SK_CONCERN_ENVY] = {SK_NEED_ESTEEM, SK_FACT_RESPECTED, "be respected"},
    [SK_CONCERN_CURIOSITY] = {SK_NEED_COGNITIVE, SK_FACT_INFORMED, "know the strange plant"},
};

/* The first few are walks to a place. */
typedef enum {
    SK_DO_GO_TO_FOOD,
    SK_DO_GO_TO_NOVELTY,
    SK_DO_STALK,
    SK_DO_GO_TO_FRIEND,
    SK_DO_JOIN,
    SK_DO_CHARGE,
    SK_DO_GO_HOME,
    SK_DO_OBEY,
    SK_DO_FORAGE,
    SK_DO_PROWL,
    SK_DO_SEEK,
    SK_DO_EAT,
    SK_DO_TASTE,
    SK_DO_STUDY,
    SK_DO_ATTACK,
    SK_DO_SHOUT,
    SK_DO_FIGHT,
    SK_DO_FLEE,
    SK_DO_HIDE,
    SK_DO_REST,
    SK_DO_SNIFF,
    SK_DO_CONFER,
    SK_DO_CHAT,
    SK_DO_BOAST,
    SK_DO_ASK,
    SK_PLANNER_ACTIONS,
    SK_PLANNER_WALKS = SK_DO_FORAGE
} sk_planner_action;

extern const char *const sk_planner_place_names[SK_PLACES];
extern const char *const sk_planner_concern_names[SK_CONCERNS + 1];
extern const char *const sk_planner_action_names[SK_PLANNER_ACTIONS];
extern const sk_planner_rule sk_planner_rules[SK_PLANNER_ACTIONS];

/* Where a walk leads: the one place that its rule needs. */
static inline sk_place sk_walk_place(unsigned walk)
{
    return (sk_place)__builtin_ctz(sk_planner_rules[walk].needs);
}

#endif
