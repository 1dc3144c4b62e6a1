/* The parts of sk_log and sk_rough_log, for loops that the compiler is to make vectors of. */
#ifndef SK_BASE_LOG_PARTS_H
#define SK_BASE_LOG_PARTS_H

#include <stdint.h>
#include <string.h>

#define SK_LN2 0.6931471805599453
#define SK_ROOT_HALF 0.7071067811865476

/* Gives a normal number above 0 as a power of 2 times a number from sqrt(1/2) up to sqrt(2). Which
 * side of 1 that falls on is as good as random, so it is found by a borrow and not by a branch. */
static inline double sk_split_normal(double x, int64_t *exponent)
{
    int64_t bits = 0, least = 0;
    memcpy(&bits, &x, sizeof bits);
    memcpy(&least, &(double){SK_ROOT_HALF}, sizeof least);
    *exponent = (bits - least) >> 52;
    bits -= *exponent * (INT64_C(1) << 52);
    memcpy(&x, &bits, sizeof x);
    return x;
}

static inline double sk_rough_log_of_split(double mantissa, int64_t exponent)
{
    double s = (mantissa - 1) / (mantissa + 1);
    double square = s * s;
    double sum = (2 + 2.0 / 3 * square) + (square * square) * (2.0 / 5 + 2.0 / 7 * square);
    return s * sum + (double)exponent * SK_LN2;
}

#endif
