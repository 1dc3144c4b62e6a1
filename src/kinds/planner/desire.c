/* Dissonance: where the facts that it believes fall short of those it desires, and how badly. */
#include <string.h>

#include "kinds/planner/spots.h"

static uint32_t when(bool holds, uint32_t facts)
{
    return -(uint32_t)holds & facts;
}

/* Of four places, a bit for each that is within its reach. */
SK_ALWAYS_INLINE sk_quad_bits within(const sk_planner_self *self, sk_place first, sk_spots reaches)
{
    return ((sk_quad_bits)(sk_spots_gaps(self, first) > reaches) == 0) & (sk_quad_bits){1, 2, 4, 8}
                                                                             << (int)first;
}

static uint32_t whereabouts(const sk_planner_self *self)
{
    _Static_assert(SK_PLACE_HOME == 7 && SK_PLACES == 9, "eight places in vectors, and the order");
    int16_t plant = (int16_t)self->planner->eating_reach;
    sk_quad_bits bits =
        within(self, 0, (sk_spots){plant, plant, plant, plant, 1, 1, 1, 1}) |
        within(self, 4, (sk_spots){1, 1, 1, 1, 1, 1, SK_PLANNER_NEARBY, SK_PLANNER_NEARBY});
    uint32_t known = self->mind->known, near = (uint32_t)sk_quad_any_bits(bits);
    if (known & SK_KNOWS(ORDER)) {
        near |= when(sk_planner_distance(self, SK_PLACE_ORDER) <= self->planner->order.radius,
                     SK_KNOWS(ORDER));
    }
    return known | (known & near) << SK_PLACES;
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

/* All but those that the everyday concerns would have true. */
static uint32_t believed(const sk_planner_self *self)
{
    uint32_t places = whereabouts(self);
    return places | security(self, places) |
           when(2 * self->mind->injury < self->planner->maiming, SK_FACT_HEALED);
}

static unsigned hunger(const sk_planner_self *self)
{
    const int32_t *below = self->planner->hunger_below;
    int32_t energy = self->body->energy;
    unsigned severity = SK_SEVERITY_NOTICE;
    for (unsigned level = SK_SEVERITY_WARNING; level < SK_SEVERITIES; level++) {
        severity += (uint32_t)energy < (uint32_t)below[level];
    }
    return when(energy < below[SK_SEVERITY_NOTICE + (self->mind->digesting > 0)], severity);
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
static unsigned built_up(uint32_t amount, uint32_t level)
{
    return SK_SEVERITY_DANGER - 2 * (amount < level) - (amount < 2 * level) - (amount < 3 * level);
}

/* How severe a concern is, if fright, injury or an order has raised it. */
SK_ALWAYS_INLINE unsigned severity_of(const sk_planner_self *self, sk_concern concern,
                                      uint32_t facts)
{
    switch (concern) {
    case SK_CONCERN_ORDER:
        return (unsigned)self->planner->order.severity;
    case SK_CONCERN_PAIN:
        return pain(self);
    case SK_CONCERN_INJURY:
        return SK_SEVERITY_NOTICE + (self->mind->injury >= self->planner->maiming);
    case SK_CONCERN_THREAT:
        return facts & SK_AT(THREAT) ? SK_SEVERITY_CRITICAL : SK_SEVERITY_DANGER;
    default:
        return SK_SEVERITY_WARNING;
    }
}

/* The facts that only those can take away. */
enum {
    CALM = SK_FACT_SAFE | SK_FACT_HIDDEN | SK_FACT_HEALED | SK_FACT_WARNED | SK_FACT_CONFERRED |
           SK_FACT_GROUPED
};

/* A field has no bit for what is unconscious, so these come out at the end. */
#define UNCONSCIOUS UINT64_C(0x0101010101010101)

SK_ALWAYS_INLINE void take_up(sk_planner_mind *mind, sk_planner_appraisal *view, uint64_t *field,
                              sk_concern concern, unsigned severity)
{
    mind->severities[concern] = (uint8_t)severity;
    *field |= UINT64_C(1) << sk_need_bit(sk_planner_concerns[concern].need, severity);
    view->concerns |= when(severity != SK_SEVERITY_DEBUG, 1U << concern);
}

/* It believes that such a concern's goal holds for as long as it is not conscious of it. Working
 * out each one's severity is faster than branching on which are needed. */
SK_ALWAYS_INLINE void take_up_everyday(sk_planner_mind *mind, sk_planner_appraisal *view,
                                       uint64_t *field, sk_concern concern, unsigned severity)
{
    take_up(mind, view, field, concern, severity);
    view->facts |= when(severity == SK_SEVERITY_DEBUG, sk_planner_concerns[concern].goal);
}

sk_planner_appraisal sk_planner_appraise(const sk_planner_self *self)
{
    const sk_planner *planner = self->planner;
    sk_planner_mind *mind = self->mind;
    sk_planner_appraisal view = {believed(self), 0};
    uint32_t missing = (CALM | when(view.facts & SK_KNOWS(ORDER), SK_AT(ORDER))) & ~view.facts;
    uint64_t field = SK_NEED_BACKGROUND;
    memset(mind->severities, 0, sizeof mind->severities);
    take_up_everyday(mind, &view, &field, SK_CONCERN_HUNGER, hunger(self));
    take_up_everyday(mind, &view, &field, SK_CONCERN_UNEASE,
                     when(mind->unchecked >= planner->unease_time, SK_SEVERITY_NOTICE));
    take_up_everyday(mind, &view, &field, SK_CONCERN_LONELINESS,
                     built_up(mind->solitude, (uint32_t)planner->loneliness_time));
    take_up_everyday(mind, &view, &field, SK_CONCERN_ENVY,
                     built_up(mind->envy, (uint32_t)planner->envy_time));
    take_up_everyday(mind, &view, &field, SK_CONCERN_CURIOSITY,
                     when(view.facts & SK_KNOWS(NOVELTY), SK_SEVERITY_NOTICE));
    if (missing) {
#pragma GCC unroll 16
        for (unsigned concern = 0; concern < SK_CONCERNS; concern++) {
            uint32_t goal = sk_planner_concerns[concern].goal;
            if (goal & (CALM | SK_AT(ORDER))) {
                take_up(mind, &view, &field, concern,
                        when(goal & missing, severity_of(self, concern, view.facts)));
            }
        }
    }
    mind->field = field & ~UNCONSCIOUS;
    return view;
}
