/* Skerry's real loop, schedule, exchange and gathering of rows, to be run under SimGrid's SMPI by
 * simulated.py. Each rank has its own copy of every global.
 *
 * Two things are stood in for: the disk, and the living of a tick, which instead takes the time
 * that a real island's did. The linker's --wrap puts the stand-ins and the meters in place. */
#ifndef SIMULATION_H
#define SIMULATION_H

#include <stddef.h>

#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

/* What this rank has used so far. Messages are those sent and those received. */
typedef struct {
    double messages, collectives, bytes, peak_bytes;
} meters;

extern meters used;

/* Lets simulated time go by. */
void spend(double seconds);

#endif
