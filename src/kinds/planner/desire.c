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

/* The x and y of four places. */
typedef int16_t spots __attribute__((vector_size(16), aligned(2), may_alias));
typedef int32_t spot_pairs __attribute__((vector_size(16)));

static spots magnitude(spots values)
{
    return (values ^ values >> 15) - (values >> 15);
}

/* Of four places, a bit for each that is within its reach. It measures as sk_planner_distance. */
static spot_pairs within(const sk_planner_self *self, sk_place first, spots reaches)
{
    const sk_grid *grid = self->grid;
    int16_t x = (int16_t)self->here.x, y = (int16_t)self->here.y;
    int16_t width = (int16_t)(grid->wraps ? grid->width : 0);
    int16_t height = (int16_t)(grid->wraps ? grid->height : 0);
    spots sizes = {width, height, width, height, width, height, width, height};
    spots gaps =
        magnitude(*(const spots *)&self->mind->places[first] - (spots){x, y, x, y, x, y, x, y});
    gaps = magnitude(gaps - (sizes & (gaps + gaps > sizes)));
    return ((spot_pairs)(gaps > reaches) == 0) & (spot_pairs){1, 2, 4, 8} << (int)first;
}

static uint32_t whereabouts(const sk_planner_self *self)
{
    _Static_assert(SK_PLACE_HOME == 7 && SK_PLACES == 9, "eight places in vectors, and the order");
    spot_pairs bits =
        within(self, 0, (spots){1, 1, 1, 1, 1, 1, 1, 1}) |
        within(self, 4, (spots){1, 1, 1, 1, 1, 1, SK_PLANNER_NEARBY, SK_PLANNER_NEARBY});
    uint32_t known = self->mind->known, near = (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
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

/* The facts that only fright, injury or an order can take away. */
enum {
    CALM = SK_FACT_SAFE | SK_FACT_HIDDEN | SK_FACT_HEALED | SK_FACT_WARNED | SK_FACT_CONFERRED |
           SK_FACT_GROUPED | SK_AT(ORDER)
};

/* Takes up the concerns whose goals are, or else are not, among those of calm. Working out each
 * one's severity is faster than branching on which are needed. */
SK_ALWAYS_INLINE uint64_t take_up(const sk_planner_self *self, sk_planner_appraisal *view,
                                  uint32_t missing, bool troubles)
{
    uint64_t field = 0;
#pragma GCC unroll 16
    for (unsigned concern = 0; concern < SK_CONCERNS; concern++) {
        const sk_concern_type *type = &sk_planner_concerns[concern];
        if (((type->goal & CALM) != 0) == troubles) {
            unsigned severity = when(type->goal & missing, severity_of(self, concern, view->facts));
            bool conscious = severity != SK_SEVERITY_DEBUG;
            self->mind->severities[concern] = (uint8_t)severity;
            field |= (uint64_t)conscious << sk_need_bit(type->need, severity);
            view->concerns |= (uint32_t)conscious << concern;
        }
    }
    return field;
}

sk_planner_appraisal sk_planner_appraise(const sk_planner_self *self)
{
    sk_planner_mind *mind = self->mind;
    sk_planner_appraisal view = {believed(self), 0};
    uint32_t missing = (DESIRED | when(view.facts & SK_KNOWS(ORDER), SK_AT(ORDER))) & ~view.facts;
    memset(mind->severities, 0, sizeof mind->severities);
    mind->field = SK_NEED_BACKGROUND | take_up(self, &view, missing, false);
    if (missing & CALM) {
        mind->field |= take_up(self, &view, missing, true);
    }
    return view;
}
