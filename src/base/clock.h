/* Wall time, for progress and deadlines. It must never reach a simulation's state. */
#ifndef SK_BASE_CLOCK_H
#define SK_BASE_CLOCK_H

#include <time.h>

/* Seconds since some fixed moment. */
static inline double sk_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
