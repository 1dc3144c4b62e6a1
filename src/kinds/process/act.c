/* What a process does to the world: steps, meals, drinks, matings and births. */
#include "kinds/process/learning.h"
#include "kinds/process/scheduler.h"
#include "kinds/process/targets.h"

/* How far from where it last was a pursuer finds its target again, between looks. */
enum { TRACKING_RADIUS = 3 };

/* On a tiled island, a target that has got further off than anyone can see may be lost. */
int32_t sk_process_reach(const sk_species *species, int32_t speed, int32_t sight)
{
    return (int32_t)sk_max(speed + 1 + sk_choice_reach(species, sight),
                           sk_max(1, sight) + TRACKING_RADIUS);
}

/* Only the meal tells whether a plant feeds. One with cues that gives nothing was the wrong one. */
static bool graze(const sk_process_self *self, uint32_t cell)
{
    int plant = sk_cell_plant(sk_grid_of(self->population), cell);
    unsigned cues = sk_cell_cues(self->population, cell);
    int16_t *meal = &self->body->meal, earlier = *meal;
    *meal = 0;
    bool eaten = sk_eat(self->population, self->slot, cell);
    bool nourishes = eaten && *meal >= (self->settings->shown[plant] != 0);
    *meal = (int16_t)sk_max(-INT16_MAX, sk_min(*meal + earlier, INT16_MAX));
    if (eaten) {
        sk_process_savour(self, plant, cues, nourishes);
    }
    return nourishes;
}

static bool eat(const sk_process_self *self, uint32_t cell)
{
    sk_population *population = self->population;
    const sk_grid *grid = sk_grid_of(population);
    if (sk_process_fancies(self, cell)) {
        return graze(self, cell);
    }
    sk_ref prey = sk_cell_occupant(grid, cell);
    sk_attack(population, self->slot, prey, self->settings->bite_energy, true);
    sk_counters_of(population)[SK_PROCESS_KILLS] += sk_is_gone(sk_body_of(population, prey));
    return true;
}

/* A refusal ends his urge as a mating does, so that he leaves her be. */
static bool mate(const sk_process_self *self, uint32_t cell)
{
    sk_population *population = self->population;
    const sk_breeding *breeding = sk_breeding_of(sk_species_of(population));
    sk_process_self mother =
        sk_process_open(population, sk_ref_slot(sk_cell_occupant(sk_grid_of(population), cell)));
    uint32_t father = mother.slot == self->slot ? SK_NO_SLOT : self->slot;
    self->mind->urge = -1;
    if (!sk_accepts(population, mother.slot, self->slot, NULL)) {
        return false;
    }
    sk_conceive_litter(population, mother.slot, father, SK_NEVER);
    double time = (double)breeding->gestation * mother.traits[SK_PROCESS_GESTATION];
    mother.mind->gestation = (uint32_t)sk_clamp(time + 0.5, 0, SK_MOST_TICKS);
    sk_counters_of(population)[SK_PROCESS_MATINGS] += (mother.body->flags & SK_PREGNANT) != 0;
    return true;
}

/* Does the running deed, whose target is in reach and still there. */
static void perform(const sk_process_self *self)
{
    bool succeeded = true;
    if (self->mind->process == SK_PROCESS_EAT) {
        succeeded = eat(self, self->mind->target);
    } else if (self->mind->process == SK_PROCESS_MATE) {
        succeeded = mate(self, self->mind->target);
    } else {
        self->mind->thirst = 1;
        sk_counters_of(self->population)[SK_PROCESS_DRINKS]++;
    }
    sk_process_reinforce(self, succeeded);
}

/* Whether the target is where it was, or has been found near there. Plants do not walk off, so
 * one that is gone was eaten. */
static bool track(const sk_process_self *self, sk_necessity necessity)
{
    const sk_grid *grid = sk_grid_of(self->population);
    uint32_t *target = &self->mind->target;
    if (*target >= sk_cell_limit(grid)) { /* it was read from another island */
        return false;
    }
    if (sk_is_tiled(self->population) && sk_cell_distance(grid, self->body->cell, *target) >
                                             sk_reach_of(self->population) - TRACKING_RADIUS) {
        return false;
    }
    if (sk_process_is_target(self, necessity, *target)) {
        return true;
    }
    if (necessity == SK_NECESSITY_HUNGER && !sk_prey_diet(sk_species_of(self->population))) {
        return false;
    }
    uint32_t spin = (uint32_t)sk_random_bits(sk_creature_stream(self->population));
    *target = sk_process_find(self, necessity, *target, TRACKING_RADIUS, spin);
    return *target != SK_NO_CELL;
}

static bool is_in_reach(sk_point offset)
{
    return (uint32_t)(offset.x + 1) <= 2 && (uint32_t)(offset.y + 1) <= 2;
}

/* Steps toward the target, and does the deed if that brings it within reach. */
static void pursue(const sk_process_self *self, unsigned steps)
{
    sk_process_mind *mind = self->mind;
    const sk_grid *grid = sk_grid_of(self->population);
    const sk_process_type *type = &sk_process_types[mind->process];
    if (!track(self, type->necessity)) {
        sk_process_fail(self);
        return;
    }
    sk_point offset = sk_cell_offset(grid, self->body->cell, mind->target);
    for (; steps > 0 && !is_in_reach(offset); steps--) {
        sk_step_around(self->population, self->slot, sk_direction_of(offset));
        offset = sk_cell_offset(grid, self->body->cell, mind->target);
    }
    if (is_in_reach(offset) && sk_process_is_ready(self, type->necessity, mind->target)) {
        if (type->stage == SK_STAGE_APPROACH) {
            sk_process_start(self, mind->process + 1, mind->target);
        }
        perform(self);
    } else if (type->stage == SK_STAGE_DEED) {
        sk_process_fail(self);
    }
}

static void flee(const sk_process_self *self, unsigned steps)
{
    bool known = self->mind->target < sk_cell_limit(sk_grid_of(self->population));
    for (; steps > 0; steps--) {
        sk_flee(self->population, self->slot, known ? self->mind->target : self->body->cell);
    }
}

static __attribute__((noinline)) void carry_out(sk_population *population, uint32_t slot,
                                                sk_process_intent intent)
{
    sk_process_self self = sk_process_open(population, slot);
    const sk_process_type *type = &sk_process_types[self.mind->process];
    if (sk_is_gone(self.body)) {
        return;
    }
    if (intent.tasks & SK_TASK_PERISH) {
        sk_counters_of(population)[SK_PROCESS_THIRST_DEATHS]++;
        sk_kill(population, slot, SK_STARVATION);
        return;
    }
    if (intent.tasks & SK_TASK_DELIVER) {
        /* A longer gestation gives each child more. */
        sk_deliver_litter(population, slot,
                          sk_breeding_of(sk_species_of(population))->share *
                              self.traits[SK_PROCESS_GESTATION]);
    }
    self.body->activity = type->activity;
    if (type->stage <= SK_STAGE_SEARCH) {
        if (intent.steps > 0) {
            sk_wander_for(population, slot, intent.steps, sk_creature_stream(population));
        }
    } else if (type->stage == SK_STAGE_FLIGHT) {
        flee(&self, intent.steps);
    } else if (intent.tasks & SK_TASK_PURSUE) {
        pursue(&self, intent.steps);
    }
}

enum { BATCH = 1024 };

/* A run of those who have anything to do, and those among them who do more than wander. */
typedef struct {
    uint32_t busy[BATCH], involved[BATCH];
    sk_process_intent intents[BATCH]; /* of the busy */
    size_t busy_count, involved_count;
} roster;

/* The order is random, so they are picked out without a branch. */
static void pick(roster *list, const sk_process_intent *intents, const uint32_t *slots,
                 size_t count)
{
    enum { AHEAD = 32 };
    size_t busy = 0, involved = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count) {
            __builtin_prefetch(&intents[slots[i + AHEAD]]);
        }
        uint32_t slot = slots[i];
        sk_process_intent intent = intents[slot];
        bool more = intent.tasks & SK_TASK_MORE;
        list->busy[busy] = list->involved[involved] = slot;
        list->intents[busy] = intents[slot];
        busy += (intent.steps | more) != 0;
        involved += more;
    }
    list->busy_count = busy;
    list->involved_count = involved;
}

/* Each fetch needs what the one before it brought, so each is for a creature fewer turns away. */
SK_ALWAYS_INLINE void prefetch_busy(const sk_population *population, const roster *list, size_t now)
{
    enum { AHEAD = 12 };
    const sk_grid *grid = sk_grid_of(population);
    if (now + AHEAD < list->busy_count) {
        __builtin_prefetch(sk_body_at(population, list->busy[now + AHEAD]));
        uint32_t cell = sk_body_at(population, list->busy[now + AHEAD / 2])->cell;
        sk_prefetch_around(grid, cell);
    }
}

static uint32_t target_of(const sk_population *population, uint32_t slot)
{
    return ((const sk_process_mind *)sk_mind_at(population, slot))->target;
}

SK_ALWAYS_INLINE void prefetch_involved(const sk_population *population, const roster *list,
                                        size_t now)
{
    const sk_grid *grid = sk_grid_of(population);
    if (now + 3 < list->involved_count) {
        const uint32_t *later = list->involved + now;
        sk_prefetch(sk_mind_at(population, later[3]), sizeof(sk_process_mind));
        __builtin_prefetch(sk_traits_at(population, later[3]));
        sk_prefetch_around(grid, target_of(population, later[2]));
        uint32_t target =
            (uint32_t)sk_min(target_of(population, later[1]), sk_cell_limit(grid) - 1);
        if (sk_is_tiled(population) &&
            sk_cell_distance(grid, sk_body_at(population, later[1])->cell, target) >
                sk_reach_of(population)) {
            return; /* that cell may be another thread's */
        }
        uint32_t mate =
            sk_ref_slot(sk_cell_occupant(grid, target)); /* a guess: she may have left */
        __builtin_prefetch(sk_body_at(population, mate < sk_acting_count(population) ? mate : 0));
    }
}

static void take_turns(sk_population *population, const roster *list)
{
    bool large = sk_grid_is_large(sk_grid_of(population));
    const sk_process_notes *notes = sk_scratch_of(population);
    for (size_t i = 0, involved = 0; i < list->busy_count; i++) {
        uint32_t slot = list->busy[i];
        sk_process_intent intent = list->intents[i];
        sk_body *body = sk_body_at(population, slot);
        if (large) {
            prefetch_busy(population, list, i);
        }
        if (intent.tasks & SK_TASK_MORE) {
            if (large) {
                prefetch_involved(population, list, involved++);
            }
            carry_out(population, slot, intent);
        } else if (!sk_is_gone(body)) {
            body->activity = intent.tasks & SK_TASK_SEARCH ? SK_MOVING : SK_RESTING;
            sk_wander_for(population, slot, intent.steps, sk_creature_stream(population));
        }
        if (notes->moving_mates) { /* so that suitors find her where she now is */
            sk_bitmap_add_if(notes->moving_mates, body->cell, intent.tasks & SK_TASK_BECKON);
        }
    }
}

void sk_process_act(sk_population *population, const uint32_t *slots, uint32_t count)
{
    const sk_process_notes *notes = sk_scratch_of(population);
    roster list;
    for (uint32_t first = 0; first < count; first += BATCH) {
        pick(&list, notes->intents, slots + first, (size_t)sk_min(BATCH, count - first));
        take_turns(population, &list);
    }
}
