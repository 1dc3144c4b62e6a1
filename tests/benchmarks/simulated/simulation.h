/* Skerry's real loop, schedule, placement, exchange and commits of statistics, to be run under
 * SimGrid's SMPI by simulated.py. Each rank has its own copy of every global.
 *
 * Two things are stood in for: the disk, and the creatures. The linker's --wrap puts the stand-ins
 * and the meters in place. */
#ifndef SIMULATION_H
#define SIMULATION_H

#include <stddef.h>

#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

/* What this rank has used so far. Messages are those sent and those received. */
typedef struct {
    double messages, collectives, bytes, peak_bytes, writes, written, flushes;
} meters;

extern meters used;

/* What was measured of real islands, and how large the simulated ones are beside those. */
typedef struct {
    const double *creatures; /* by row of ticks, and real island */
    size_t rows, columns;
    double seconds_a_step, migrants, bytes_a_migrant;
    const double *sizes;
} islands;

extern islands given;

/* The seconds of islands' work that this rank has yet to spend, and the bytes of the migrants that
 * have come to its islands. */
extern double seconds_owed, bytes_come;

/* Lets simulated time go by. */
void spend(double seconds);

#endif
