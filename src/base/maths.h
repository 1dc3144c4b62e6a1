/* Maths that gives the same bits on every machine, which libm's transcendentals do not.
 * sqrt, floor and fabs are exact, and may be used freely. */
#ifndef SK_BASE_MATHS_H
#define SK_BASE_MATHS_H

#include <stdint.h>

double sk_log(double x); /* x > 0 */
double sk_exp(double x);

/* Sooner than sk_log, and within this of it. */
#define SK_ROUGH_LOG_ERROR 1e-7
double sk_rough_log(double x);

/* Sine and cosine of an angle in whole turns. */
double sk_sin_turns(double turns);
double sk_cos_turns(double turns);

/* In radians, for x from 0 to 1. */
double sk_asin(double x);

static inline double sk_clamp(double value, double low, double high)
{
    value = value > low ? value : low;
    return value < high ? value : high;
}

static inline int64_t sk_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t sk_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The first multiple of `period` that is later than `tick`. */
static inline int64_t sk_next_multiple(int64_t tick, int64_t period)
{
    return (tick / period + 1) * period;
}

#endif
