/* What can come of one tick of a plan's step, and the steps that act.c hands on. */
#ifndef SK_KINDS_PLANNER_STEPS_H
#define SK_KINDS_PLANNER_STEPS_H

#include "kinds/planner/planner.h"

typedef enum {
    SK_STEP_UNDER_WAY,
    SK_STEP_DONE,
    SK_STEP_DONE_AT_ONCE, /* and there is time left for the next step */
    SK_STEP_SURPRISED     /* the world was not as the plan had it */
} sk_planner_outcome;

static inline bool sk_planner_is_at(const sk_planner_self *self, sk_place place)
{
    return sk_planner_knows(self->mind, place) &&
           sk_planner_distance(self, place) <= sk_planner_reach(self->planner, place);
}

/* The cell of a place that it is at, or SK_NO_CELL. */
static inline uint32_t sk_planner_cell_within_reach(const sk_planner_self *self, sk_place place)
{
    sk_spot spot = self->mind->places[place];
    return sk_planner_is_at(self, place) ? sk_cell_at(self->grid, spot.x, spot.y) : SK_NO_CELL;
}

static inline sk_planner_outcome sk_planner_disproved(const sk_planner_self *self, sk_place place)
{
    sk_planner_disbelieve(self->mind, place);
    return SK_STEP_SURPRISED;
}

/* travel.c. A wander is one cell, and a roam is as many as it goes in a tick. */
bool sk_planner_wander(sk_planner_self *self);
void sk_planner_roam(sk_planner_self *self);
sk_planner_outcome sk_planner_walk(sk_planner_self *self, sk_place place);
sk_planner_outcome sk_planner_look_for(sk_planner_self *self, sk_place place,
                                       uint32_t alternatives);
sk_planner_outcome sk_planner_flee(sk_planner_self *self);

/* meals.c */
sk_planner_outcome sk_planner_eat(const sk_planner_self *self, sk_place place);
sk_planner_outcome sk_planner_study(sk_planner_self *self);

/* Judges the strange plant again, by what it has just been told. */
sk_planner_outcome sk_planner_reconsider(const sk_planner_self *self);

/* meetings.c */
sk_planner_outcome sk_planner_strike(const sk_planner_self *self, sk_place place);
sk_planner_outcome sk_planner_shout(const sk_planner_self *self);
sk_planner_outcome sk_planner_confer(const sk_planner_self *self);
sk_planner_outcome sk_planner_converse(const sk_planner_self *self, sk_planner_action action);

#endif
