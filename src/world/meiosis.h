/* Making a gamete from a parent's two haplotypes.
 *
 * Crossovers fall along each chromosome as a Poisson process, with no interference, and chromosomes
 * assort freely. They all follow from one seed, which stays in the haplotype that they made. So
 * they can be found again at a birth, however long after the conception and wherever that was. */
#ifndef SK_WORLD_MEIOSIS_H
#define SK_WORLD_MEIOSIS_H

#include "world/genome.h"

/* The longest map that a config may have exceeds this less than once in 10^30 meioses. */
enum { SK_MOST_CROSSOVERS = 512 };

enum { SK_SEED_BITS = 53 }; /* which JSON holds exactly */

/* A gamete has the parent's haplotype `first` up to at[0], the other from that base up to at[1],
 * and so on. A change of haplotype between two chromosomes is a crossover at the second's start. */
typedef struct {
    unsigned first;
    uint32_t count;
    int64_t at[SK_MOST_CROSSOVERS]; /* strictly rising, above 0 and below genome->length */
} sk_crossovers;

/* Those that made one side of a child's genes: 0 in its mother, or 1 in its father. It is for a
 * genome with chromosomes, and a child of two parents. A clone has its mother's two haplotypes,
 * each on the side where she has it. */
void sk_crossovers_of(const sk_genome *genome, const uint64_t *genes, unsigned side,
                      sk_crossovers *crossovers);

/* Writes one haplotype, without mutation. */
void sk_meiosis(const sk_genome *genome, uint64_t *gamete, const uint64_t *parent,
                sk_random *random);

/* The same for bits that assort freely. A parent's second haplotype is `stride` words after its
 * first. */
static inline uint64_t sk_assort_word(const uint64_t *parent, size_t stride, sk_random *random)
{
    uint64_t from_first = sk_random_bits(random);
    return (parent[0] & from_first) | (parent[stride] & ~from_first);
}

#endif
