/* What experience does to weights. A weight stays between half and twice the innate
 * one, so the genome keeps the last word on what can matter. */
#include "kinds/planner/planner.h"

#define SENSITISED 2.0
#define HABITUATED 0.5

static void move_weights(const sk_planner_self *self, sk_need need, unsigned first, unsigned end,
                         double limit)
{
    sk_planner_mind *mind = self->mind;
    if (!self->population->species->learning.enabled) {
        return;
    }
    for (unsigned bit = sk_need_bit(need, first); bit < sk_need_bit(need, end); bit++) {
        double gap = limit * mind->innate[bit] - mind->weights[bit];
        mind->weights[bit] =
            sk_need_weight(mind->weights[bit] + self->traits[SK_PLANNER_LEARNING_RATE] * gap);
    }
}

/* Once hurt, it makes more of every sign of danger. */
void sk_planner_learn_from_pain(const sk_planner_self *self)
{
    move_weights(self, SK_NEED_SAFETY, SK_SEVERITY_NOTICE, SK_SEVERITIES, SENSITISED);
}

/* After a need has come to a danger or worse, it heeds the milder signs of it sooner. */
void sk_planner_learn_from_relief(const sk_planner_self *self)
{
    const sk_planner_plan *plan = &self->mind->plan;
    if (plan->concern != SK_CONCERN_NONE && plan->severity >= SK_SEVERITY_DANGER) {
        move_weights(self, sk_planner_concerns[plan->concern].need, SK_SEVERITY_NOTICE,
                     SK_SEVERITY_DANGER, SENSITISED);
    }
}

/* A concern that led nowhere counts for less. */
void sk_planner_learn_from_futility(const sk_planner_self *self)
{
    const sk_planner_plan *plan = &self->mind->plan;
    if (plan->concern != SK_CONCERN_NONE) {
        move_weights(self, sk_planner_concerns[plan->concern].need, plan->severity,
                     plan->severity + 1U, HABITUATED);
    }
}
