/* The action set of a species and of one creature, and what each action is expected to cost. */
#include "kinds/planner/planner.h"

#define ACTION(name) (1U << SK_DO_##name)

enum {
    ALL = (1 << SK_PLANNER_ACTIONS) - 1,
    AGGRESSIVE = ACTION(STALK) | ACTION(ATTACK) | ACTION(CHARGE) | ACTION(FIGHT),
    FOR_PLANTS = ACTION(FORAGE),
    FOR_PREY = ACTION(PROWL)
};

/* In ticks: a search for something out of sight; an escape; and what a complete coward would
 * give to avoid a fight with no help. */
enum { SEARCH_COST = 12, FLIGHT_COST = 6, FIGHT_RISK = 60 };

static sk_status read_actions(const cJSON *list, uint32_t *actions, sk_error *error)
{
    if (!cJSON_IsArray(list)) {
        return sk_json_fail(error, list, "planner.actions: expected a list of names, not %s",
                            sk_json_describe(list).text);
    }
    *actions = 0;
    for (const cJSON *node = list->child; node; node = node->next) {
        int32_t action = 0;
        if (sk_field_pick(node, sk_planner_action_names, SK_PLANNER_ACTIONS, &action,
                          "planner.actions", error) != SK_OK) {
            return error->status;
        }
        *actions |= 1U << action;
    }
    return SK_OK;
}

sk_status sk_planner_configure_actions(const sk_species *species, sk_error *error)
{
    sk_planner *planner = species->settings;
    bool asks = planner->inquiry == SK_INQUIRY_ASK;
    uint32_t other_way = asks ? ACTION(STUDY) : ACTION(ASK);
    planner->action_set = ALL & ~other_way;
    if (planner->actions && read_actions(planner->actions, &planner->action_set, error) != SK_OK) {
        return error->status;
    }
    if (planner->action_set & other_way) {
        const char *name = asks ? "study" : "ask";
        return sk_json_fail(error, planner->actions,
                            "planner.actions: `%s` needs planner.inquiry to be \"%s\"", name, name);
    }
    planner->action_set &=
        ~((species->plant_diet ? 0U : FOR_PLANTS) | (species->prey_diet ? 0U : FOR_PREY));
    for (int concern = 0; concern < SK_CONCERNS; concern++) {
        uint32_t goal = sk_planner_concerns[concern].goal, all = planner->action_set;
        planner->relevant[false][concern] =
            sk_planner_relevant(sk_planner_rules, all & ~ACTION(ASK), goal);
        planner->relevant[true][concern] = sk_planner_relevant(sk_planner_rules, all, goal);
    }
    return SK_OK;
}

/* It needs a question that it has not just asked in vain. And the very lonely have no friend. */
static bool can_ask(const sk_planner_mind *mind)
{
    return sk_planner_knows(mind, SK_PLACE_NOVELTY) &&
           !(mind->shelved >> SK_CONCERN_CURIOSITY & 1) &&
           mind->severities[SK_CONCERN_LONELINESS] < SK_SEVERITY_DANGER;
}

uint32_t sk_planner_actions(const sk_planner_self *self)
{
    const sk_planner *planner = self->planner;
    bool meek = self->traits[SK_PLANNER_COWARDICE] > (float)planner->coward_threshold ||
                self->mind->injury >= planner->maiming;
    return planner->action_set & ~(meek ? AGGRESSIVE : 0U) &
           ~(can_ask(self->mind) ? 0U : ACTION(ASK));
}

/* A place that it has yet to find will be at the edge of its sight. */
static uint16_t walk_cost(const sk_planner_self *self, sk_place place)
{
    int32_t distance =
        sk_planner_knows(self->mind, place) ? sk_planner_distance(self, place) : self->sight;
    return (uint16_t)sk_max(1, distance - sk_planner_reach(self->planner, place));
}

static uint16_t taste_cost(const sk_planner_self *self)
{
    return (uint16_t)(1.5F +
                      (float)self->planner->poison_risk * self->traits[SK_PLANNER_COWARDICE]);
}

/* One that knows no good plant must not prefer a search to a taste, or it would search for ever. */
static uint16_t forage_cost(const sk_planner_self *self)
{
    uint16_t risk = taste_cost(self);
    return risk > SEARCH_COST && !sk_planner_knows_good_plant(self) ? risk : SEARCH_COST;
}

uint16_t sk_planner_cost(const sk_planner_self *self, sk_planner_action action)
{
    static const uint8_t fixed[SK_PLANNER_ACTIONS] = {[SK_DO_PROWL] = SEARCH_COST,
                                                      [SK_DO_SEEK] = SEARCH_COST,
                                                      [SK_DO_STUDY] = SK_PLANNER_STUDY_TIME,
                                                      [SK_DO_ATTACK] = 2,
                                                      [SK_DO_FLEE] = FLIGHT_COST};
    float cowardice = self->traits[SK_PLANNER_COWARDICE];
    if (action < SK_PLANNER_WALKS) {
        return walk_cost(self, sk_walk_place(action));
    }
    if (action == SK_DO_TASTE) {
        return taste_cost(self);
    }
    if (action == SK_DO_FORAGE) {
        return forage_cost(self);
    }
    if (action == SK_DO_FIGHT) {
        return (uint16_t)(1.5F + FIGHT_RISK * cowardice / (float)(1 + self->mind->companions));
    }
    if (action == SK_DO_REST) {
        return (uint16_t)(1 + self->mind->injury / SK_PLANNER_RESTING_HEALS);
    }
    return (uint16_t)sk_max(1, fixed[action]);
}
