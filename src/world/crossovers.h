/* How a seed gives crossovers, and where they fall among loci: what meiosis.c and gametes.c share.
 *
 * Each chromosome in turn takes draws until their gaps pass its end. The coin of its first draw
 * says whether the gamete changes haplotype at its start. */
#ifndef SK_WORLD_CROSSOVERS_H
#define SK_WORLD_CROSSOVERS_H

#include "base/log_parts.h"
#include "world/meiosis.h"

static inline uint64_t sk_meiosis_seed(sk_random *random)
{
    return sk_random_bits(random) >> (64 - SK_SEED_BITS);
}

typedef struct {
    uint64_t coin; /* 0 or 1 */
    double gap;    /* in morgans: exponential, with a mean of 1 */
} sk_crossover_draw;

/* By SplitMix64, whose whole state is the seed. */
static inline sk_crossover_draw sk_crossover_next(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    bits ^= bits >> 31;
    int64_t exponent = 0;
    double mantissa = sk_split_normal((double)(int64_t)((bits >> 11) + 1) * 0x1p-53, &exponent);
    return (sk_crossover_draw){bits & 1, -sk_rough_log_of_split(mantissa, exponent)};
}

/* Within the chromosome, for `at` below its morgans. One that is not below its length is none. */
static inline int64_t sk_crossover_base(const sk_chromosome *chromosome, double at)
{
    return 1 + (int64_t)(at / chromosome->morgans * chromosome->length);
}

/* The track must have loci. */
static inline uint32_t sk_loci_before(const sk_track *track, int64_t base)
{
    uint32_t locus = track->guide[base >> track->shift], last = track->count - 1;
    /* One step is often needed, and a second seldom. */
    locus += (locus <= last) & (track->loci[locus < last ? locus : last].base < base);
    while (locus <= last && track->loci[locus].base < base) {
        locus++;
    }
    return locus;
}

#endif
