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
 * give to avoid an unknown plant, or a fight with no help. */
enum { SEARCH_COST = 12, FLIGHT_COST = 6, POISON_RISK = 8, FIGHT_RISK = 60 };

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
    planner->action_set = ALL;
    if (planner->actions && read_actions(planner->actions, &planner->action_set, error) != SK_OK) {
        return error->status;
    }
    planner->action_set &=
        ~((species->plant_diet ? 0U : FOR_PLANTS) | (species->prey_diet ? 0U : FOR_PREY));
    for (int concern = 0; concern < SK_CONCERNS; concern++) {
        planner->relevant[concern] = sk_planner_relevant(sk_planner_rules, planner->action_set,
                                                         sk_planner_concerns[concern].goal);
    }
    return SK_OK;
}

uint32_t sk_planner_actions(const sk_planner_self *self)
{
    const sk_planner *planner = self->planner;
    bool meek = self->traits[SK_PLANNER_COWARDICE] > (float)planner->coward_threshold ||
                self->mind->injury >= planner->maiming;
    return planner->action_set & ~(meek ? AGGRESSIVE : 0U);
}

/* A place that it has yet to find will be at the edge of its sight. */
static uint16_t walk_cost(const sk_planner_self *self, sk_place place)
{
    int32_t distance =
        sk_planner_knows(self->mind, place) ? sk_planner_distance(self, place) : self->sight;
    return (uint16_t)sk_max(1, distance - sk_planner_reach(self->planner, place));
}

uint16_t sk_planner_cost(const sk_planner_self *self, sk_planner_action action)
{
    static const uint8_t fixed[SK_PLANNER_ACTIONS] = {
        [SK_DO_FORAGE] = SEARCH_COST, [SK_DO_PROWL] = SEARCH_COST,
        [SK_DO_SEEK] = SEARCH_COST,   [SK_DO_STUDY] = SK_PLANNER_STUDY_TIME,
        [SK_DO_ATTACK] = 2,           [SK_DO_FLEE] = FLIGHT_COST};
    float cowardice = self->traits[SK_PLANNER_COWARDICE];
    if (action < SK_PLANNER_WALKS) {
        return walk_cost(self, sk_walk_place(action));
    }
    if (action == SK_DO_TASTE) {
        return (uint16_t)(1.5F + POISON_RISK * cowardice);
    }
    if (action == SK_DO_FIGHT) {
        return (uint16_t)(1.5F + FIGHT_RISK * cowardice / (float)(1 + self->mind->companions));
    }
    if (action == SK_DO_REST) {
        return (uint16_t)(1 + self->mind->injury / SK_PLANNER_RESTING_HEALS);
    }
    return (uint16_t)sk_max(1, fixed[action]);
}
