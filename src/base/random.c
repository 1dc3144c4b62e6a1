#include "base/random.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/maths.h"

sk_random sk_random_keyed(uint64_t seed, uint64_t island, uint64_t tick, const char *purpose)
{
    uint64_t key[] = {seed, island, tick, sk_hash(purpose, strlen(purpose), 0)};
    sk_random random;
    for (uint64_t word = 0; word < 4; word++) {
        random.state[word] = sk_hash(key, sizeof key, word);
    }
    return random;
}

/* Four steps of Steele, Lea and Flood's SplitMix64, as xoshiro's authors advise for seeding it. */
sk_random sk_random_part(uint64_t key, uint32_t part)
{
    sk_random random;
    for (uint64_t word = 0; word < 4; word++) {
        uint64_t bits = key + (4 * (uint64_t)part + word) * UINT64_C(0x9e3779b97f4a7c15);
        bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
        bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
        random.state[word] = bits ^ bits >> 31;
    }
    return random;
}

/* Marsaglia's polar method. */
double sk_random_normal(sk_random *random)
{
    for (;;) {
        double x = sk_random_between(random, -1, 1);
        double y = sk_random_between(random, -1, 1);
        double square = x * x + y * y;
        if (square > 0 && square < 1) {
            return x * sqrt(-2 * sk_log(square) / square);
        }
    }
}

/* The log of the chance that one trial fails. */
double sk_random_gap_scale(double probability)
{
    if (probability >= 1) {
        return -INFINITY;
    }
    return probability < 1e-8 ? -probability : sk_log(1 - probability);
}

uint32_t sk_random_scaled_gap(sk_random *random, double scale)
{
    if (scale == -INFINITY) {
        return 0;
    }
    if (scale >= 0) {
        return UINT32_MAX;
    }
    /* A rough logarithm nearly always tells which whole numbers the gap lies between. */
    double drawn = 1 - sk_random_unit(random);
    double inverse = 1 / scale;
    double rough = sk_rough_log(drawn) * inverse;
    double doubt = -2 * SK_ROUGH_LOG_ERROR * inverse;
    if (rough > doubt && rough + doubt < UINT32_MAX &&
        (uint32_t)(rough - doubt) == (uint32_t)(rough + doubt)) {
        return (uint32_t)rough;
    }
    double gap = sk_log(drawn) / scale;
    return gap < UINT32_MAX ? (uint32_t)gap : UINT32_MAX;
}

uint32_t sk_random_gap(sk_random *random, double probability)
{
    return sk_random_scaled_gap(random, sk_random_gap_scale(probability));
}

void sk_random_shuffle(sk_random *random, uint32_t *items, uint32_t count)
{
    sk_random local = *random; /* so that the state can stay in registers */
    for (uint32_t i = 1; i < count; i++) {
        uint32_t limit = i + 1;
        __asm__("" : "+r"(limit)); /* or gcc counts in 128 bits, for the sake of the product */
        uint32_t other = sk_random_below(&local, limit);
        uint32_t item = items[i];
        items[i] = items[other];
        items[other] = item;
    }
    *random = local;
}
