/* What a process does to the world: steps, meals, drinks, matings and births. */
#include "kinds/process/learning.h"
#include "kinds/process/scheduler.h"
#include "kinds/process/targets.h"
#include "world/birth.h"
#include "world/energy.h"
#include "world/moves.h"
#include "world/prefetch.h"

/* How far from where it last was a pursuer finds its target again, between looks. */
enum { TRACKING_RADIUS = 3 };

static bool eat(const sk_process_self *self, uint32_t cell)
{
    sk_population *population = self->population;
    sk_island *island = population->island;
    int plant = sk_cell_plant(&island->grid, cell);
    if (sk_eats_plant(population->species, plant) && (self->mind->liked >> plant & 1)) {
        bool nourishes = sk_plant_energy(island, cell) >= 0;
        sk_eat(population, self->slot, cell);
        sk_process_savour(self, plant, nourishes);
        return nourishes;
    }
    sk_ref prey = island->grid.occupant[cell];
    sk_attack(population, self->slot, prey, self->settings->bite_energy, true);
    population->counters[SK_PROCESS_KILLS] += sk_is_gone(sk_ref_body(island, prey));
    return true;
}

static void mate(const sk_process_self *self, uint32_t cell)
{
    sk_population *population = self->population;
    const sk_breeding *breeding = &population->species->breeding;
    sk_process_self mother =
        sk_process_open(population, sk_ref_slot(population->island->grid.occupant[cell]));
    uint32_t father = mother.slot == self->slot ? SK_NO_SLOT : self->slot;
    uint32_t choices = (uint32_t)(breeding->litter_max - breeding->litter_min + 1);
    uint32_t litter =
        (uint32_t)breeding->litter_min + sk_random_below(sk_creature_stream(population), choices);
    for (uint32_t i = 0; i < litter; i++) {
        sk_conceive(population, mother.slot, father, SK_NEVER);
    }
    double time = (double)breeding->gestation * mother.traits[SK_PROCESS_GESTATION];
    mother.mind->gestation = (uint32_t)sk_clamp(time + 0.5, 0, SK_MOST_TICKS);
    self->mind->urge = -1;
    population->counters[SK_PROCESS_MATINGS]++;
}

/* Does the running deed, whose target is in reach and still there. */
static void perform(const sk_process_self *self)
{
    bool succeeded = true;
    if (self->mind->process == SK_PROCESS_EAT) {
        succeeded = eat(self, self->mind->target);
    } else if (self->mind->process == SK_PROCESS_MATE) {
        mate(self, self->mind->target);
    } else {
        self->mind->thirst = 1;
        self->population->counters[SK_PROCESS_DRINKS]++;
    }
    sk_process_reinforce(self, succeeded);
}

/* Whether the target is where it was, or has been found near there. Plants do not walk off, so
 * one that is gone was eaten. */
static bool track(const sk_process_self *self, sk_necessity necessity)
{
    uint32_t *target = &self->mind->target;
    if (*target >=
        self->population->island->grid.cell_count) { /* it was read from another island */
        return false;
    }
    if (sk_process_is_target(self, necessity, *target)) {
        return true;
    }
    if (necessity == SK_NECESSITY_HUNGER && !self->population->species->prey_diet) {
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
    const sk_grid *grid = &self->population->island->grid;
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
    bool known = self->mind->target < self->population->island->grid.cell_count;
    for (; steps > 0; steps--) {
        sk_flee(self->population, self->slot, known ? self->mind->target : self->body->cell);
    }
}

/* A longer gestation gives each child more. The mother keeps at least one unit, and carries on
 * those for whom there is no room. */
static void deliver(const sk_process_self *self)
{
    sk_population *population = self->population;
    double share = population->species->breeding.share * self->traits[SK_PROCESS_GESTATION];
    while (self->body->flags & SK_PREGNANT) {
        uint32_t cell = sk_free_neighbour(&population->island->grid, self->body->cell,
                                          sk_creature_stream(population));
        int64_t energy = sk_min((int64_t)(self->body->energy * share), self->body->energy - 1);
        if (cell == SK_NO_CELL ||
            sk_deliver(population, self->slot, cell, (int32_t)sk_max(0, energy)) == SK_NO_SLOT) {
            return;
        }
    }
}

static void carry_out(sk_population *population, uint32_t slot, sk_process_intent intent)
{
    sk_process_self self = sk_process_open(population, slot);
    const sk_process_type *type = &sk_process_types[intent.process];
    if (sk_is_gone(self.body)) {
        return;
    }
    if (intent.tasks & SK_TASK_PERISH) {
        population->counters[SK_PROCESS_THIRST_DEATHS]++;
        sk_kill(population, slot, SK_STARVATION);
        return;
    }
    if (intent.tasks & SK_TASK_DELIVER) {
        deliver(&self);
    }
    self.body->activity = type->activity;
    if (type->stage <= SK_STAGE_SEARCH) {
        for (unsigned step = 0; step < intent.steps; step++) {
            sk_wander(population, slot);
        }
    } else if (type->stage == SK_STAGE_FLIGHT) {
        flee(&self, intent.steps);
    } else if (intent.tasks & (SK_TASK_MOVE | SK_TASK_DEED)) {
        pursue(&self, intent.steps);
    }
}

SK_ALWAYS_INLINE void prefetch_own(const sk_population *population, uint32_t slot,
                                   sk_process_intent intent)
{
    const sk_grid *grid = &population->island->grid;
    __builtin_prefetch(sk_body_at(population, slot));
    __builtin_prefetch(grid->edge + intent.cell);
    sk_prefetch_rows(grid, intent.cell, 1);
    if (sk_process_types[intent.process].stage > SK_STAGE_SEARCH) {
        __builtin_prefetch(sk_mind_at(population, slot));
        __builtin_prefetch(sk_traits_at(population, slot));
    }
}

SK_ALWAYS_INLINE void prefetch_mate(const sk_population *population, uint32_t slot)
{
    const sk_grid *grid = &population->island->grid;
    uint32_t target = ((const sk_process_mind *)sk_mind_at(population, slot))->target;
    if (target < grid->cell_count) {
        uint32_t other = sk_ref_slot(grid->occupant[target]); /* a guess: she may have left */
        __builtin_prefetch(sk_body_at(population, other < population->acting ? other : slot));
    }
}

static void carry_out_ahead(sk_population *population, const uint32_t *slots, uint32_t count)
{
    enum { AHEAD = 8 };
    const sk_process_intent *intents = population->scratch;
    for (uint32_t i = 0; i < count + AHEAD; i++) {
        uint32_t halfway = i - AHEAD / 2;
        if (i + AHEAD < count) {
            __builtin_prefetch(&intents[slots[i + AHEAD]]);
        }
        if (i < count) {
            prefetch_own(population, slots[i], intents[slots[i]]);
        }
        if (halfway < count && intents[slots[halfway]].process == SK_PROCESS_GO_TO_MATE) {
            prefetch_mate(population, slots[halfway]);
        }
        if (i >= AHEAD) {
            carry_out(population, slots[i - AHEAD], intents[slots[i - AHEAD]]);
        }
    }
}

/* The order is random, so those with a task are picked out a batch at a time, without a branch. */
void sk_process_act(sk_population *population, const uint32_t *slots, uint32_t count)
{
    enum { BATCH = 1024 };
    const uint8_t *has_task = sk_process_busy(population);
    const sk_process_intent *intents = population->scratch;
    for (uint32_t first = 0; first < count; first += BATCH) {
        uint32_t busy[BATCH];
        uint32_t found = 0;
        for (uint32_t i = first; i < count && i < first + BATCH; i++) {
            busy[found] = slots[i];
            found += has_task[slots[i]] ? 1 : 0;
        }
        if (sk_grid_is_large(&population->island->grid)) {
            carry_out_ahead(population, busy, found);
            continue;
        }
        for (uint32_t i = 0; i < found; i++) {
            carry_out(population, busy[i], intents[busy[i]]);
        }
    }
}
