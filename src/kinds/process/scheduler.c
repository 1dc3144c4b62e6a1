#include "kinds/process/scheduler.h"

#include "kinds/process/learning.h"

const char *const sk_process_names[SK_PROCESSES] = {
    "idle",  "search_food", "go_to_food", "eat",  "search_water", "go_to_water",
    "drink", "search_mate", "go_to_mate", "mate", "flee"};

const sk_process_type sk_process_types[SK_PROCESSES] = {
    {SK_NECESSITY_NONE, SK_STAGE_IDLE, SK_RESTING, 0},
    {SK_NECESSITY_HUNGER, SK_STAGE_SEARCH, SK_MOVING,
     1 << SK_PROCESS_GO_TO_FOOD | 1 << SK_PROCESS_EAT},
    {SK_NECESSITY_HUNGER, SK_STAGE_APPROACH, SK_MOVING, 1 << SK_PROCESS_EAT},
    {SK_NECESSITY_HUNGER, SK_STAGE_DEED, SK_EATING, 0, 1},
    {SK_NECESSITY_THIRST, SK_STAGE_SEARCH, SK_MOVING,
     1 << SK_PROCESS_GO_TO_WATER | 1 << SK_PROCESS_DRINK},
    {SK_NECESSITY_THIRST, SK_STAGE_APPROACH, SK_MOVING, 1 << SK_PROCESS_DRINK},
    {SK_NECESSITY_THIRST, SK_STAGE_DEED, SK_EATING, 0, 1},
    {SK_NECESSITY_URGE, SK_STAGE_SEARCH, SK_MOVING,
     1 << SK_PROCESS_GO_TO_MATE | 1 << SK_PROCESS_MATE},
    {SK_NECESSITY_URGE, SK_STAGE_APPROACH, SK_MOVING, 1 << SK_PROCESS_MATE},
    {SK_NECESSITY_URGE, SK_STAGE_DEED, SK_MATING, 0, 1},
    {SK_NECESSITY_SAFETY, SK_STAGE_FLIGHT, SK_FLEEING, 0}};

static void run(const sk_process_self *self, sk_process process, uint32_t target)
{
    bool is_deed = sk_process_types[process].stage == SK_STAGE_DEED;
    self->mind->process = (uint8_t)process;
    self->mind->target = target;
    self->mind->timer =
        (uint16_t)(is_deed ? self->settings->action_time : self->settings->patience);
}

void sk_process_start(const sk_process_self *self, sk_process process, uint32_t target)
{
    bool chained = sk_process_chains(self->mind, process);
    sk_counters_of(self->population)[chained ? SK_PROCESS_CHAINS : SK_PROCESS_PREEMPTIONS]++;
    if (chained) {
        sk_process_reinforce(self, true);
    }
    run(self, process, target);
}

bool sk_process_interrupt(const sk_process_self *self, const sk_process_pressures *pressures,
                          sk_process process, uint32_t target)
{
    bool accepted = sk_process_accepts(self->mind, pressures, process);
    if (accepted) {
        sk_process_start(self, process, target);
    }
    return accepted;
}

void sk_process_end(const sk_process_self *self)
{
    run(self, SK_PROCESS_IDLE, SK_NO_CELL);
}

void sk_process_fail(const sk_process_self *self)
{
    sk_process_reinforce(self, false);
    if (self->mind->process == SK_PROCESS_SEARCH_FOOD) {
        sk_process_relax_tastes(self);
    }
    sk_process_end(self);
}
