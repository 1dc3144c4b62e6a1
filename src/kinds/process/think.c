/* Necessities and sensors: everything that a creature does within its own mind in a tick. */
#include "base/maths.h"
#include "kinds/process/learning.h"
#include "kinds/process/scheduler.h"
#include "kinds/process/targets.h"
#include "world/prefetch.h"

static const sk_process SEARCHES[] = {SK_PROCESS_SEARCH_FOOD, SK_PROCESS_SEARCH_WATER,
                                      SK_PROCESS_SEARCH_MATE};

static float at_most_one(float level)
{
    return level < 1 ? level : 1;
}

/* Lets a tick pass for the necessities. Written without branches, since sex is a coin's toss. */
static sk_process_pressures feel(const sk_process_self *self, bool thirsts)
{
    const sk_process_settings *settings = self->settings;
    sk_process_mind *mind = self->mind;
    unsigned female = self->body->sex == SK_FEMALE;
    unsigned mature = self->body->age >= (uint32_t)self->population->species->breeding.maturity;
    float urges[2] = {at_most_one(mind->urge + (float)settings->urge_rate),
                      sk_process_cycle(settings, self->body)};
    float drives[2] = {0, sk_clamp_float(urges[0], 0, 1)};
    mind->urge = urges[female];
    mind->thirst = thirsts ? sk_clamp_float(mind->thirst - (float)settings->thirst_rate, -1, 1) : 1;
    mind->safety = at_most_one(mind->safety + (float)settings->safety_rate);
    return (sk_process_pressures){{1, 1 - sk_process_hunger(settings, self->body), 1 - mind->thirst,
                                   drives[mature & !female], 1 - mind->safety}};
}

static void run_clock(const sk_process_self *self)
{
    sk_process_mind *mind = self->mind;
    sk_process_stage stage = sk_process_types[mind->process].stage;
    if (mind->process == SK_PROCESS_FLEE && mind->safety == 1) {
        sk_process_reinforce(self, true);
        sk_process_end(self);
    } else if (--mind->timer == 0) {
        if (stage == SK_STAGE_IDLE || stage == SK_STAGE_DEED) {
            sk_process_end(self);
        } else {
            sk_process_fail(self);
        }
    }
}

/* The internal sensors. One whose necessity is already being served stays quiet. */
static void poll_necessities(const sk_process_self *self, const sk_process_pressures *pressures)
{
    sk_process_mind *mind = self->mind;
    float running = sk_process_running_priority(mind, pressures);
#pragma GCC unroll 3
    for (unsigned i = 0; i < SK_COUNT(SEARCHES); i++) {
        unsigned necessity = SK_NECESSITY_HUNGER + i;
        unsigned unserved = sk_process_types[mind->process].necessity != necessity;
        float priority = mind->live[SEARCHES[i]] * pressures->of[necessity];
        if (unserved & (priority > running)) {
            sk_process_start(self, SEARCHES[i], SK_NO_CELL);
            running = priority;
        }
    }
}

static int32_t sight_of(const sk_process_self *self)
{
    return (int32_t)(self->traits[SK_SIGHT] + 0.5F);
}

/* The cell of the nearest predator in sight. Wounded with none in sight, it blames a neighbour. */
static uint32_t find_danger(const sk_process_self *self, uint32_t spin)
{
    const sk_grid *grid = &self->population->island->grid;
    uint32_t here = self->body->cell;
    int64_t *reads = &self->population->counters[SK_PROCESS_SENSOR_READS];
    *reads += self->settings->predators != 0;
    uint32_t seen =
        sk_nearest_creature(grid, here, sight_of(self), self->settings->predators, spin);
    if (self->body->wound == 0 || seen != SK_NO_CELL) {
        return seen;
    }
    ++*reads;
    uint32_t beside = sk_nearest_creature(grid, here, 1, UINT32_MAX, spin);
    return beside != SK_NO_CELL ? beside : here;
}

static void watch_for_danger(const sk_process_self *self, sk_process_pressures *pressures,
                             uint32_t spin)
{
    sk_process_mind *mind = self->mind;
    uint32_t danger = find_danger(self, spin);
    if (danger == SK_NO_CELL) {
        return;
    }
    int32_t distance = sk_cell_distance(&self->population->island->grid, self->body->cell, danger);
    float safety = self->body->wound ? -1 : (float)distance / (float)(sight_of(self) + 1) - 1;
    mind->safety = safety < mind->safety ? safety : mind->safety;
    pressures->of[SK_NECESSITY_SAFETY] = 1 - mind->safety;
    if (mind->process != SK_PROCESS_FLEE) {
        sk_process_interrupt(self, pressures, SK_PROCESS_FLEE, danger);
        return;
    }
    mind->target = danger;
    if (self->body->wound) {
        sk_process_reinforce(self, false);
    }
}

/* Raises the deed for a thing within reach, and the approach for one further off. It does not look
 * where the interrupt would be discarded anyway. */
static void watch_for(const sk_process_self *self, const sk_process_pressures *pressures,
                      sk_process search, uint32_t spin)
{
    sk_process_mind *mind = self->mind;
    sk_necessity necessity = sk_process_types[search].necessity;
    sk_process approach = search + 1;
    sk_process deed = search + 2;
    bool far = mind->process == approach || sk_process_accepts(mind, pressures, approach);
    if (mind->process == deed || !(far || sk_process_accepts(mind, pressures, deed))) {
        return;
    }
    uint32_t here = self->body->cell;
    int32_t radius = far ? (int32_t)sk_max(1, sight_of(self)) : 1;
    uint32_t cell = sk_process_find(self, necessity, here, radius, spin);
    if (cell == SK_NO_CELL) {
        if (mind->process == approach) {
            sk_process_fail(self);
        }
        return;
    }
    bool in_reach = sk_cell_distance(&self->population->island->grid, here, cell) <= 1;
    if (in_reach && sk_process_is_ready(self, necessity, cell) &&
        sk_process_interrupt(self, pressures, deed, cell)) {
        return;
    }
    if (mind->process == approach) {
        mind->target = cell;
    } else {
        sk_process_interrupt(self, pressures, approach, cell);
    }
}

/* The external sensors. */
static __attribute__((noinline)) void look(const sk_process_self *self,
                                           sk_process_pressures *pressures)
{
    uint32_t spin = (uint32_t)sk_random_bits(sk_creature_stream(self->population));
    if (self->settings->predators || self->body->wound) {
        watch_for_danger(self, pressures, spin);
    }
    for (unsigned i = 0; i < SK_COUNT(SEARCHES); i++) {
        if (pressures->of[SK_NECESSITY_HUNGER + i] > 0) {
            watch_for(self, pressures, SEARCHES[i], spin);
        }
    }
    self->mind->glance = (uint8_t)self->settings->sense_interval;
    self->body->wound = 0;
    self->body->meal = 0;
}

static sk_process_intent intend(const sk_process_self *self, bool starts_deed)
{
    sk_process_mind *mind = self->mind;
    const sk_body *body = self->body;
    const sk_process_type *type = &sk_process_types[mind->process];
    unsigned pregnant = (body->flags & SK_PREGNANT) != 0;
    uint32_t progress = mind->stride + (uint32_t)(self->traits[SK_SPEED] *
                                                  self->settings->paces[type->stage][pregnant]);
    mind->stride = (uint16_t)progress;
    mind->gestation -= mind->gestation > 0;
    unsigned tasks = (body->activity != type->activity) * SK_TASK_SHOW |
                     (progress >= SK_PROCESS_STEP) * SK_TASK_MOVE | starts_deed * SK_TASK_DEED |
                     (pregnant & (mind->gestation == 0)) * SK_TASK_DELIVER |
                     (mind->thirst < self->settings->starvation_level) * SK_TASK_PERISH;
    return (sk_process_intent){body->cell, (uint8_t)(progress / SK_PROCESS_STEP), mind->process,
                               (uint8_t)tasks};
}

SK_ALWAYS_INLINE void prefetch_view(const sk_population *population, uint32_t slot)
{
    const sk_process_mind *mind = sk_mind_at(population, slot);
    if (mind->glance == 1) {
        sk_prefetch_rows(&population->island->grid, sk_body_at(population, slot)->cell, 2);
    }
}

void sk_process_think(sk_population *population)
{
    enum { AHEAD = 16 };
    const sk_process_settings *settings = population->species->settings;
    const sk_grid *grid = &population->island->grid;
    bool thirsts = settings->thirst_rate > 0 && sk_terrain_has_water(grid);
    bool large = sk_grid_is_large(grid);
    sk_process_intent *intents = population->scratch;
    sk_process_list_fertile(population);
    for (uint32_t slot = 0; slot < population->acting; slot++) {
        if (large && slot + AHEAD < population->acting) {
            prefetch_view(population, slot + AHEAD);
        }
        sk_process_self self = sk_process_open(population, slot);
        sk_process_pressures pressures = feel(&self, thirsts);
        run_clock(&self);
        poll_necessities(&self, &pressures);
        bool starts_deed = false;
        if (--self.mind->glance == 0 || self.body->wound) {
            sk_process before = self.mind->process;
            look(&self, &pressures);
            starts_deed = self.mind->process != before &&
                          sk_process_types[self.mind->process].stage == SK_STAGE_DEED;
        }
        intents[slot] = intend(&self, starts_deed);
        sk_process_busy(population)[slot] = intents[slot].tasks != 0;
        population->counters[SK_PROCESS_TICKS + self.mind->process]++;
    }
    population->counters[SK_PROCESS_BRAIN_UPDATES] += population->acting;
}
