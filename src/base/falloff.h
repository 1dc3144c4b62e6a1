/* exp(-x) for loops over many creatures. Unlike sk_exp it has no division, branch or call, so the
 * compiler makes vectors of it. Its bits are the same everywhere, but are not those of sk_exp. */
#ifndef SK_BASE_FALLOFF_H
#define SK_BASE_FALLOFF_H

#include <stdint.h>
#include <string.h>

/* For x from 0 to SK_FARTHEST_FALLOFF, which gives about 1e-200. It is within 1e-12 of the truth,
 * as a share of it. */
enum { SK_FARTHEST_FALLOFF = 460 };

static inline double sk_falloff(double x)
{
    /* Adding this rounds to a whole number, which is then in the low bits. */
    const double rounder = 0x1.8p52;
    double rounded = rounder - x * 1.4426950408889634;
    double r = (rounder - rounded) * 0.6931471805599453 - x;
    double r2 = r * r, r4 = r2 * r2;
    double low = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
    double middle = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
    double high = (1.0 / 40320 + r * (1.0 / 362880)) + r2 * (1.0 / 3628800);
    uint64_t bits = 0;
    double power = 0;
    memcpy(&bits, &rounded, sizeof bits);
    bits = (bits + 1023) << 52;
    memcpy(&power, &bits, sizeof power);
    return (low + r4 * (middle + r4 * high)) * power;
}

#endif
