/* Which process runs: priorities, interrupts and chain states. */
#ifndef SK_KINDS_PROCESS_SCHEDULER_H
#define SK_KINDS_PROCESS_SCHEDULER_H

#include "kinds/process/process.h"

/* How hard each necessity presses, from 0 up. That of SK_NECESSITY_NONE is 1. */
typedef struct {
    float of[SK_NECESSITIES];
} sk_process_pressures;

/* That of an interrupt. */
static inline float sk_process_priority(const sk_process_mind *mind,
                                        const sk_process_pressures *pressures, sk_process process)
{
    return mind->live[process] * pressures->of[sk_process_types[process].necessity];
}

/* That of the running process, which follows its necessity. It is never below that of idling, or a
 * need too slight to rouse an idle creature could take over. A deed meets its necessity in its
 * first tick, so it holds on to a pressure of 1. */
static inline float sk_process_running_priority(const sk_process_mind *mind,
                                                const sk_process_pressures *pressures)
{
    const sk_process_type *type = &sk_process_types[mind->process];
    float pressure = pressures->of[type->necessity];
    float priority = mind->live[mind->process] *
                     (pressure > type->least_pressure ? pressure : type->least_pressure);
    return priority > mind->live[SK_PROCESS_IDLE] ? priority : mind->live[SK_PROCESS_IDLE];
}

static inline bool sk_process_chains(const sk_process_mind *mind, sk_process next)
{
    return sk_process_types[mind->process].chain >> next & 1;
}

static inline bool sk_process_accepts(const sk_process_mind *mind,
                                      const sk_process_pressures *pressures, sk_process process)
{
    return sk_process_chains(mind, process) || sk_process_priority(mind, pressures, process) >
                                                   sk_process_running_priority(mind, pressures);
}

/* Replaces the running process, whatever it is. Giving way to a chain state is its success. */
void sk_process_start(const sk_process_self *self, sk_process process, uint32_t target);

/* Starts the process if the running one accepts that; otherwise the interrupt is discarded. */
bool sk_process_interrupt(const sk_process_self *self, const sk_process_pressures *pressures,
                          sk_process process, uint32_t target);

/* Ends the running process, which leaves the creature idle. */
void sk_process_end(const sk_process_self *self);

/* Likewise, and learns that it failed. */
void sk_process_fail(const sk_process_self *self);

#endif
