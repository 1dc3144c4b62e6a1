/* Dissonance: where the facts that it believes fall short of those it desires, and how badly. */
#include <string.h>

#include "kinds/planner/planner.h"

/* The desired state. Being at the ordered place joins it while there is an order. */
enum {
    DESIRED = SK_FACT_FED | SK_FACT_SAFE | SK_FACT_HIDDEN | SK_FACT_HEALED | SK_FACT_WARNED |
              SK_FACT_CONFERRED | SK_FACT_GROUPED | SK_FACT_CHECKED | SK_FACT_BEFRIENDED |
              SK_FACT_RESPECTED | SK_FACT_INFORMED
};

static uint32_t when(bool holds, uint32_t facts)
{
    return -(uint32_t)holds & facts;
}

static uint32_t whereabouts(const sk_planner_self *self)
{
    uint32_t facts = self->mind->known;
    for (uint32_t left = facts; left; left &= left - 1) {
        sk_place place = (sk_place)__builtin_ctz(left);
        facts |= when(sk_planner_distance(self, place) <= sk_planner_reach(self->planner, place),
                      1U << SK_PLACES << place);
    }
    return facts;
}

static uint32_t security(const sk_planner_self *self, uint32_t places)
{
    const sk_planner_mind *mind = self->mind;
    if (mind->fright == 0) {
        return SK_FACT_SAFE | SK_FACT_HIDDEN | SK_FACT_WARNED | SK_FACT_CONFERRED | SK_FACT_GROUPED;
    }
    bool safe = !(places & SK_KNOWS(THREAT)) ||
                sk_planner_distance(self, SK_PLACE_THREAT) > sk_max(1, self->sight);
    bool can_warn = (places & SK_KNOWS(FRIEND)) && (self->planner->action_set >> SK_DO_SHOUT & 1);
    bool grouped = mind->companions >= self->traits[SK_PLANNER_COMPANY] || (places & SK_AT(CROWD));
    return when(safe, SK_FACT_SAFE) | when(mind->stealthy, SK_FACT_HIDDEN) |
           when(safe || mind->shouted || !can_warn, SK_FACT_WARNED) |
           when(!(places & SK_KNOWS(TRACE)), SK_FACT_CONFERRED) | when(grouped, SK_FACT_GROUPED);
}

static uint32_t believed(const sk_planner_self *self)
{
    const sk_planner *planner = self->planner;
    const sk_planner_mind *mind = self->mind;
    int32_t enough = planner->hunger_below[SK_SEVERITY_NOTICE + (mind->digesting > 0)];
    uint32_t places = whereabouts(self);
    return places | security(self, places) | when(self->body->energy >= enough, SK_FACT_FED) |
           when(2 * mind->injury < planner->maiming, SK_FACT_HEALED) |
           when(mind->unchecked < planner->unease_time, SK_FACT_CHECKED) |
           when(mind->solitude < planner->loneliness_time, SK_FACT_BEFRIENDED) |
           when(mind->envy < planner->envy_time, SK_FACT_RESPECTED) |
           when(!(places & SK_KNOWS(NOVELTY)), SK_FACT_INFORMED);
}

static unsigned hunger(const sk_planner_self *self)
{
    unsigned severity = SK_SEVERITY_NOTICE;
    for (unsigned level = SK_SEVERITY_WARNING; level < SK_SEVERITIES; level++) {
        severity += self->body->energy < self->planner->hunger_below[level];
    }
    return severity;
}

static unsigned pain(const sk_planner_self *self)
{
    const sk_planner_mind *mind = self->mind;
    if (mind->pain == 0) {
        return SK_SEVERITY_DEBUG;
    }
    if (mind->injury >= self->planner->maiming) {
        return SK_SEVERITY_EMERGENCY;
    }
    return 2 * mind->injury >= self->planner->maiming ? SK_SEVERITY_ALERT : SK_SEVERITY_CRITICAL;
}

/* A slight that has built up for one `level` is a notice, and for three or more a danger. */
static unsigned built_up(int32_t amount, int32_t level)
{
    return SK_SEVERITY_NOTICE + (amount >= 2 * level) + (amount >= 3 * level);
}

SK_ALWAYS_INLINE unsigned severity_of(const sk_planner_self *self, sk_concern concern,
                                      uint32_t facts)
{
    const sk_planner *planner = self->planner;
    const sk_planner_mind *mind = self->mind;
    switch (concern) {
    case SK_CONCERN_ORDER:
        return (unsigned)planner->order.severity;
    case SK_CONCERN_PAIN:
        return pain(self);
    case SK_CONCERN_HUNGER:
        return hunger(self);
    case SK_CONCERN_INJURY:
        return SK_SEVERITY_NOTICE + (mind->injury >= planner->maiming);
    case SK_CONCERN_THREAT:
        return facts & SK_AT(THREAT) ? SK_SEVERITY_CRITICAL : SK_SEVERITY_DANGER;
    case SK_CONCERN_LONELINESS:
        return built_up(mind->solitude, planner->loneliness_time);
    case SK_CONCERN_ENVY:
        return built_up(mind->envy, planner->envy_time);
    case SK_CONCERN_UNEASE:
    case SK_CONCERN_CURIOSITY:
        return SK_SEVERITY_NOTICE;
    default:
        return SK_SEVERITY_WARNING;
    }
}

sk_planner_appraisal sk_planner_appraise(const sk_planner_self *self)
{
    sk_planner_mind *mind = self->mind;
    sk_planner_appraisal view = {believed(self), 0};
    uint32_t missing = (DESIRED | when(view.facts & SK_KNOWS(ORDER), SK_AT(ORDER))) & ~view.facts;
    uint64_t field = SK_NEED_BACKGROUND;
    uint8_t severities[SK_CONCERNS];
    /* Working out every severity is faster than branching on which are needed. */
#pragma GCC unroll 16
    for (unsigned concern = 0; concern < SK_CONCERNS; concern++) {
        const sk_concern_type *type = &sk_planner_concerns[concern];
        unsigned severity = when(type->goal & missing, severity_of(self, concern, view.facts));
        bool conscious = severity != SK_SEVERITY_DEBUG;
        severities[concern] = (uint8_t)severity;
        field |= (uint64_t)conscious << sk_need_bit(type->need, severity);
        view.concerns |= (uint32_t)conscious << concern;
    }
    mind->field = field;
    memcpy(mind->severities, severities, sizeof severities);
    return view;
}
