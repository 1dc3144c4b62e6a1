/* Clocks and sensors: what a creature does within its own mind when something rouses it. */
#include "kinds/process/learning.h"
#include "kinds/process/routine.h"
#include "kinds/process/scheduler.h"
#include "kinds/process/targets.h"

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
    for (int i = 0; i < SK_PROCESS_SEARCHES; i++) {
        int necessity = SK_NECESSITY_HUNGER + i;
        unsigned unserved = sk_process_types[mind->process].necessity != necessity;
        float priority = mind->live[sk_process_search(i)] * pressures->of[necessity];
        if (unserved & (priority > running)) {
            sk_process_start(self, sk_process_search(i), SK_NO_CELL);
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
    const sk_grid *grid = sk_grid_of(self->population);
    uint32_t here = self->body->cell;
    int64_t *reads = &sk_counters_of(self->population)[SK_PROCESS_SENSOR_READS];
    *reads += self->settings->predators != 0;
    int32_t near = self->settings->flight_distance;
    int32_t radius = near > 0 && near < sight_of(self) ? near : sight_of(self);
    uint32_t seen = sk_nearest_creature(grid, here, radius, self->settings->predators, spin);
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
    int32_t distance = sk_cell_distance(sk_grid_of(self->population), self->body->cell, danger);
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
    bool in_reach = sk_cell_distance(sk_grid_of(self->population), here, cell) <= 1;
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
    for (int i = 0; i < SK_PROCESS_SEARCHES; i++) {
        if (pressures->of[SK_NECESSITY_HUNGER + i] > 0) {
            watch_for(self, pressures, sk_process_search(i), spin);
        }
    }
    self->mind->glance = (uint8_t)self->settings->sense_interval;
    self->body->wound = 0;
    self->body->meal = 0;
}

/* Returns the tasks that come of it. */
static unsigned attend(const sk_process_self *self, sk_process_pressures *pressures)
{
    sk_process_mind *mind = self->mind;
    run_clock(self);
    poll_necessities(self, pressures);
    sk_process before = mind->process;
    if (--mind->glance == 0 || self->body->wound) {
        look(self, pressures);
    }
    bool starts_deed =
        (mind->process != before) & (sk_process_types[mind->process].stage == SK_STAGE_DEED);
    bool perishes = mind->thirst < self->settings->starvation_level;
    return starts_deed * (SK_TASK_PURSUE | SK_TASK_MORE) |
           perishes * (SK_TASK_PERISH | SK_TASK_MORE);
}

static sk_process_pressures pressures_at(const sk_process_batch *batch, uint32_t at)
{
    sk_process_pressures pressures = {{1}};
    for (int necessity = SK_NECESSITY_HUNGER; necessity < SK_NECESSITIES; necessity++) {
        pressures.of[necessity] = batch->pressures[necessity][at];
    }
    return pressures;
}

/* It watches only for danger: a whole look would make a predator's company worth having. One that
 * drops a target to flee looks around as the flight ends, and a look that is due waits till then.
 */
static void take_fright(const sk_process_self *self, sk_process_pressures *pressures)
{
    enum { NEXT_TICK = 2 };
    sk_process_mind *mind = self->mind;
    bool had_target = sk_process_types[mind->process].stage == SK_STAGE_APPROACH;
    watch_for_danger(self, pressures,
                     (uint32_t)sk_random_bits(sk_creature_stream(self->population)));
    if (mind->process == SK_PROCESS_FLEE && (had_target || mind->glance < NEXT_TICK)) {
        mind->glance = NEXT_TICK;
    }
}

static __attribute__((noinline)) void
attend_to_startled(sk_population *population, sk_process_batch *batch, const uint8_t *startled)
{
    for (uint32_t at = 0; at < batch->count; at++) {
        if (startled[batch->first + at]) {
            sk_process_self self = sk_process_open(population, batch->first + at);
            sk_process_pressures pressures = pressures_at(batch, at);
            take_fright(&self, &pressures);
            batch->pressures[SK_NECESSITY_SAFETY][at] = pressures.of[SK_NECESSITY_SAFETY];
        }
    }
}

static void attend_to_roused(sk_population *population, const sk_process_batch *batch,
                             sk_process_intent *intents)
{
    enum { MINDS_A_TURN = 6 };
    uint32_t ahead = batch->first + batch->count;
    uint32_t last = sk_grid_is_large(sk_grid_of(population))
                        ? (uint32_t)sk_min(ahead + SK_PROCESS_BATCH, sk_acting_count(population))
                        : 0;
    for (uint32_t i = 0; i < batch->roused_count; i++) {
        __builtin_prefetch(
            ((sk_process_mind *)sk_mind_at(population, batch->first + batch->roused[i]))->innate);
    }
    for (uint32_t i = 0; i < batch->roused_count; i++) {
        /* Sensing waits on little but itself, so it is the time to fetch the next batch. */
        for (uint32_t end = (uint32_t)sk_min(ahead + MINDS_A_TURN, last); ahead < end; ahead++) {
            __builtin_prefetch(sk_mind_at(population, ahead));
        }
        uint32_t at = batch->roused[i];
        sk_process_pressures pressures = pressures_at(batch, at);
        sk_process_self self = sk_process_open(population, batch->first + at);
        self.thinking = true;
        intents[self.slot].tasks |= (uint8_t)attend(&self, &pressures);
    }
}

void sk_process_think(sk_population *population, uint32_t first, uint32_t end)
{
    sk_process_notes *notes = sk_scratch_of(population);
    sk_process_batch batch;
    for (batch.first = first; batch.first < end; batch.first += batch.count) {
        batch.count = (uint32_t)sk_min(SK_PROCESS_BATCH, end - batch.first);
        sk_process_feel(population, notes->thirsts, &batch);
        if (notes->startled) {
            attend_to_startled(population, &batch, notes->startled);
        }
        attend_to_roused(population, &batch, notes->intents);
        sk_process_intend(population, &batch);
    }
    sk_counters_of(population)[SK_PROCESS_BRAIN_UPDATES] += end - first;
}
