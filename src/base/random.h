/* Random streams: Blackman and Vigna's xoshiro256++, keyed by hashing.
 *
 * C leaves the order of a call's arguments and an operator's operands open, and gcc and clang
 * differ. So never draw twice in one expression. */
#ifndef SK_BASE_RANDOM_H
#define SK_BASE_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct sk_random {
    uint64_t state[4];
} sk_random;

/* Streams that differ in any part of the key are independent. */
sk_random sk_random_keyed(uint64_t seed, uint64_t island, uint64_t tick, const char *purpose);

/* One of many streams, for the parts of a job. `key` is drawn for the job from another. */
sk_random sk_random_part(uint64_t key, uint32_t part);

static inline uint64_t sk_rotate_left(uint64_t bits, int count)
{
    return bits << count | bits >> (64 - count);
}

static inline uint64_t sk_random_bits(sk_random *random)
{
    uint64_t *s = random->state;
    uint64_t drawn = sk_rotate_left(s[0] + s[3], 23) + s[0];
    uint64_t shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = sk_rotate_left(s[3], 45);
    return drawn;
}

/* From 0 to limit - 1. The bias is under 2^-32. */
static inline uint32_t sk_random_below(sk_random *random, uint32_t limit)
{
    return (uint32_t)(((__uint128_t)sk_random_bits(random) * limit) >> 64);
}

/* From 0 up to, but not including, 1. */
static inline double sk_random_unit(sk_random *random)
{
    return (double)(int64_t)(sk_random_bits(random) >> 11) * 0x1p-53;
}

static inline double sk_random_between(sk_random *random, double low, double high)
{
    return low + (high - low) * sk_random_unit(random);
}

static inline bool sk_random_chance(sk_random *random, double probability)
{
    return sk_random_unit(random) < probability;
}

/* One of the two whole numbers beside `mean` (0 or more), with that mean. */
static inline uint32_t sk_random_round(sk_random *random, double mean)
{
    return (uint32_t)(mean + sk_random_unit(random));
}

/* Mean 0, standard deviation 1. */
double sk_random_normal(sk_random *random);

/* How many trials fail before one succeeds; UINT32_MAX when that is more. */
uint32_t sk_random_gap(sk_random *random, double probability);

/* The same in two steps, for many draws at one probability. */
double sk_random_gap_scale(double probability);
uint32_t sk_random_scaled_gap(sk_random *random, double scale);

void sk_random_shuffle(sk_random *random, uint32_t *items, uint32_t count);

#endif
