/* The steps of a plan that move it: walks, searches and flight. */
#include "kinds/planner/steps.h"
#include "world/energy.h"
#include "world/moves.h"

static uint32_t pace(const sk_planner_self *self, sk_activity activity)
{
    self->body->activity = (uint8_t)activity;
    double share = activity == SK_SNEAKING  ? self->planner->stealth_speed
                   : activity == SK_FLEEING ? self->planner->flight_speed
                                            : 1;
    return sk_random_round(sk_creature_stream(self->population), share * self->traits[SK_SPEED]);
}

static uint32_t usual_pace(const sk_planner_self *self)
{
    return pace(self, self->mind->stealthy ? SK_SNEAKING : SK_MOVING);
}

static bool stepped(sk_planner_self *self, bool moved)
{
    if (moved) {
        self->here = sk_cell_point(self->grid, self->body->cell);
        sk_spend(self->body, self->planner->cost_of_step);
    }
    return moved;
}

/* A mind that was read in may remember a place past the island's edge. There is no way to it. */
static uint32_t cell_of_place(const sk_planner_self *self, sk_place place)
{
    uint32_t cell =
        sk_cell_at(self->grid, self->mind->places[place].x, self->mind->places[place].y);
    return cell != SK_NO_CELL ? cell : self->body->cell;
}

static bool approach(sk_planner_self *self, sk_place place)
{
    return stepped(self, sk_approach(self->population, self->slot, cell_of_place(self, place)));
}

bool sk_planner_wander(sk_planner_self *self)
{
    return stepped(self, sk_wander(self->population, self->slot));
}

/* A hunter pounces on arriving, or its prey would always be a step ahead. */
sk_planner_outcome sk_planner_walk(sk_planner_self *self, sk_place place)
{
    if (!sk_planner_knows(self->mind, place)) {
        return SK_STEP_SURPRISED;
    }
    if (sk_planner_is_at(self, place)) {
        return SK_STEP_DONE_AT_ONCE;
    }
    for (uint32_t steps = usual_pace(self); steps > 0; steps--) {
        if (approach(self, place) && sk_planner_is_at(self, place)) {
            return place == SK_PLACE_PREY ? SK_STEP_DONE_AT_ONCE : SK_STEP_DONE;
        }
    }
    return SK_STEP_UNDER_WAY;
}

/* The frightened keep to their group, and go the way that their nearest friend does. */
void sk_planner_roam(sk_planner_self *self)
{
    const sk_planner_mind *mind = self->mind;
    for (uint32_t steps = usual_pace(self); steps > 0; steps--) {
        if (mind->fright == 0 || !sk_planner_knows(mind, SK_PLACE_CROWD)) {
            sk_planner_wander(self);
        } else if (sk_planner_is_at(self, SK_PLACE_CROWD)) {
            stepped(self, sk_step_around(self->population, self->slot, mind->lead));
        } else {
            approach(self, SK_PLACE_CROWD);
        }
    }
}

/* Coming across one of the `alternatives` is reason to think again. */
sk_planner_outcome sk_planner_look_for(sk_planner_self *self, sk_place place, uint32_t alternatives)
{
    if (sk_planner_knows(self->mind, place)) {
        return SK_STEP_DONE_AT_ONCE;
    }
    sk_planner_roam(self);
    return self->mind->known & alternatives ? SK_STEP_SURPRISED : SK_STEP_UNDER_WAY;
}

sk_planner_outcome sk_planner_flee(sk_planner_self *self)
{
    if (!sk_planner_knows(self->mind, SK_PLACE_THREAT)) {
        return SK_STEP_DONE_AT_ONCE;
    }
    for (uint32_t steps = pace(self, SK_FLEEING); steps > 0; steps--) {
        stepped(self, sk_flee(self->population, self->slot, cell_of_place(self, SK_PLACE_THREAT)));
    }
    return sk_planner_distance(self, SK_PLACE_THREAT) > sk_max(1, self->sight) ? SK_STEP_DONE
                                                                               : SK_STEP_UNDER_WAY;
}
