/* Carrying out the chosen action on the attended object. An action that needs touch walks up to its
 * object first. Which action, and which object, is the brain's choice alone. */
#include "kinds/biochem/biochem.h"
#include "world/energy.h"
#include "world/moves.h"
#include "world/senses.h"

static void finish(const sk_bio_self *self, bool succeeded)
{
    sk_bio_mind *mind = self->mind;
    mind->done = true;
    mind->importance = 0;
    sk_bio_stimulate(mind, succeeded ? SK_BIO_ON_ACTION + mind->action : SK_BIO_ON_DISAPPOINTED,
                     mind->attended);
}

static bool holds(const sk_bio_self *self, uint32_t cell, unsigned object)
{
    if (object < SK_BIO_MATE) {
        return SK_BIO_FIRST_PLANT + sk_cell_plant(self->grid, cell) == (int)object &&
               sk_plant_suits(self->population, self->slot, cell) &&
               (!self->settings->has_cues || sk_bio_recognises(self, cell));
    }
    return (self->grid->content[cell] & SK_CREATURE) && cell != self->body->cell &&
           sk_bio_creature_object(self, cell) == object;
}

/* A cell under or beside it that holds such an object, or SK_NO_CELL. */
static uint32_t within_reach(const sk_bio_self *self, unsigned object)
{
    const sk_body *body = self->body;
    if (SK_BIO_FIRST_PLANT - 1U + body->carried == object || holds(self, body->cell, object)) {
        return body->cell;
    }
    for (unsigned turn = 0; turn < SK_DIRECTIONS; turn++) {
        uint32_t cell = sk_neighbour(self->grid, body->cell, body->heading + turn);
        if (holds(self, cell, object)) {
            return cell;
        }
    }
    return SK_NO_CELL;
}

static bool eat(const sk_bio_self *self, uint32_t cell)
{
    unsigned object = self->mind->attended;
    int32_t before = self->body->energy;
    bool carried = SK_BIO_FIRST_PLANT - 1U + self->body->carried == object;
    if (!(carried ? sk_eat_carried(self->population, self->slot)
                  : sk_eat(self->population, self->slot, cell))) {
        return false;
    }
    if (self->settings->has_cues && self->body->meal == 0) {
        return false; /* a wrong meal that did no harm is still a disappointment */
    }
    sk_bio_digest(self, object, before);
    return true;
}

/* False if it is prey, but too large to give a meal. */
static bool strike(const sk_bio_self *self, uint32_t cell, bool feeds)
{
    int32_t before = self->body->energy;
    sk_ref victim = self->grid->occupant[cell];
    bool fails = feeds && sk_is_too_large(self->population, self->slot, victim);
    sk_attack(self->population, self->slot, victim, self->settings->blow_energy, feeds);
    if (feeds && !fails) {
        sk_bio_digest(self, self->mind->attended, before);
    }
    return !fails;
}

/* Pushing eats prey. Otherwise a push or a pull mates with a mate, and is a pat to anyone else.
 * A refusal is a disappointment, which teaches the brain to do something else. */
static bool touch_creature(const sk_bio_self *self, uint32_t cell)
{
    unsigned action = self->mind->action, object = self->mind->attended;
    bool edible =
        sk_eats_species(self->population->species, sk_ref_species(self->grid->occupant[cell]));
    sk_bio_self other;
    if (action == SK_BIO_STOP || (action == SK_BIO_PUSH && edible)) {
        return strike(self, cell, edible);
    }
    if (action == SK_BIO_GET) {
        return false;
    }
    if (sk_bio_other_at(self, cell, &other)) {
        sk_bio_suit suit = object == SK_BIO_MATE ? sk_bio_mate(self, &other) : SK_BIO_INFERTILE;
        if (suit == SK_BIO_INFERTILE) {
            sk_bio_stimulate(other.mind, SK_BIO_ON_PATTED,
                             sk_bio_creature_object(&other, self->body->cell));
        }
        return suit != SK_BIO_REFUSED;
    }
    return true;
}

static bool touch(const sk_bio_self *self, uint32_t cell)
{
    unsigned action = self->mind->action;
    if (action == SK_BIO_APPROACH) {
        return true;
    }
    if (self->mind->attended >= SK_BIO_MATE) {
        return touch_creature(self, cell);
    }
    return action == SK_BIO_PUSH
               ? eat(self, cell)
               : action == SK_BIO_GET && sk_pick_up(self->population, self->slot, cell);
}

static uint32_t steps(const sk_bio_self *self)
{
    return sk_random_round(self->random, sk_traits_at(self->population, self->slot)[SK_SPEED]);
}

static void exert(const sk_bio_self *self, sk_activity activity)
{
    self->body->activity = (uint8_t)activity;
    sk_spend(self->body, self->settings->cost_of_step);
    sk_bio_add(&self->mind->loci[SK_BIO_AT_MUSCLES], self->settings->muscle_use);
}

static void go_and_touch(const sk_bio_self *self)
{
    uint32_t place = sk_bio_place(self, self->mind->attended);
    if (place == SK_NO_CELL) {
        finish(self, false);
        return;
    }
    uint32_t cell = within_reach(self, self->mind->attended);
    if (cell != SK_NO_CELL) {
        finish(self, touch(self, cell));
        return;
    }
    for (uint32_t left = steps(self); left > 0; left--) {
        if (sk_cell_distance(self->grid, self->body->cell, place) <= 1) {
            self->mind->done = self->body->activity != SK_MOVING; /* it has gone */
            return;
        }
        exert(self, SK_MOVING);
        sk_approach(self->population, self->slot, place);
    }
}

static bool step(const sk_bio_self *self)
{
    static const uint8_t directions[] = {SK_WEST, SK_EAST, SK_NORTH, SK_SOUTH};
    unsigned action = self->mind->action;
    if (action == SK_BIO_RETREAT) {
        uint32_t place = sk_bio_place(self, self->mind->attended);
        return sk_flee(self->population, self->slot,
                       place == SK_NO_CELL ? self->body->cell : place);
    }
    return action == SK_BIO_WANDER
               ? sk_wander(self->population, self->slot)
               : sk_step_around(self->population, self->slot, directions[action - SK_BIO_WEST]);
}

static void travel(const sk_bio_self *self)
{
    for (uint32_t left = steps(self); left > 0; left--) {
        exert(self, self->mind->action == SK_BIO_RETREAT ? SK_FLEEING : SK_MOVING);
        if (!step(self) && (self->mind->facts >> SK_BIO_NEAR_WALL & 1)) {
            sk_bio_stimulate(self->mind, SK_BIO_ON_BUMPED, SK_BIO_NONE);
            self->mind->done = true;
            return;
        }
    }
}

void sk_bio_perform(const sk_bio_self *self)
{
    const sk_bio_mind *mind = self->mind;
    unsigned action = mind->action;
    self->body->activity = mind->asleep ? SK_SLEEPING : SK_RESTING;
    if (mind->asleep || mind->done || mind->reflex_left > 0) {
        return;
    }
    if (action == SK_BIO_RETREAT || (action >= SK_BIO_WEST && action <= SK_BIO_WANDER)) {
        travel(self);
    } else if (action >= SK_BIO_PUSH && action <= SK_BIO_GET) {
        go_and_touch(self);
    } else if (action == SK_BIO_DROP) {
        finish(self, sk_put_down(self->population, self->slot));
    } else if (action == SK_BIO_SAY_NEED) {
        sk_bio_say(self, SK_BIO_MARK_OF_NEED + sk_bio_strongest_drive(self));
        finish(self, true);
    }
}

void sk_bio_persist(const sk_bio_self *self)
{
    sk_bio_mind *mind = self->mind;
    unsigned action = mind->action;
    mind->done = false;
    if (mind->asleep) {
        sk_bio_stimulate(mind, SK_BIO_ON_SLEEPING, SK_BIO_NONE);
    } else if (action == SK_BIO_REST &&
               mind->loci[SK_BIO_AT_DRIVE + SK_BIO_SLEEPINESS] > self->settings->sleep_threshold) {
        sk_bio_fall_asleep(self->settings, mind);
    } else if (action >= SK_BIO_WEST && action <= SK_BIO_WANDER) {
        sk_bio_stimulate(mind, SK_BIO_ON_TRAVELLING, SK_BIO_NONE);
    } else if (action == SK_BIO_STAY || action == SK_BIO_RETREAT || action == SK_BIO_REST) {
        sk_bio_stimulate(mind, SK_BIO_ON_ACTION + action, SK_BIO_NONE);
    }
}
