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

/* Seconds for which this thread has run: time lost to other programs is left out. */
static inline double sk_work_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
