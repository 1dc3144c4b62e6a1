/* Drawing a founder's genes, mutating a child's, and the traits that they add up to. */
#ifndef SK_WORLD_GENES_H
#define SK_WORLD_GENES_H

#include "base/cpu.h"
#include "world/species.h"

/* Far beyond any trait, and far from where a sum of floats could overflow. */
#define SK_LARGEST_EFFECT 1e15

/* Draws the markers, and clears the rest. */
void sk_genes_found_markers(const sk_genome *genome, uint64_t *genes, sk_random *random);

/* Draws the other loci that have two alleles. */
void sk_genes_found_bits(const sk_genome *genome, uint64_t *genes, sk_random *random);

/* Mutates the genes of `count` consecutive creatures. */
void sk_genes_mutate(const sk_species *species, uint64_t *genes, uint32_t count, sk_random *random);

/* What is wrong with genes that were read or may be damaged, or NULL. */
const char *sk_genes_fault(const sk_genome *genome, const uint64_t *genes);

/* Gives a founder whatever a specimen has of its genes; but the markers only if `with_markers`. */
void sk_genes_adopt(const sk_species *species, uint64_t *genes, const sk_specimen *specimen,
                    bool with_markers);

/* The rest are for the trait `t`, which must have loci. */

/* Draws alleles whose sum has this mean and standard deviation. */
void sk_genes_found_trait(const sk_genome *genome, uint32_t t, uint64_t *genes, double mean,
                          double deviation, sk_random *random);

/* The sum of its alleles. */
double sk_genetic_value(const sk_genome *genome, uint32_t t, const uint64_t *genes);

/* Moves all its alleles alike, so that they add up to `value`. */
void sk_genes_shift(const sk_genome *genome, uint32_t t, uint64_t *genes, double value);

/* The value that a newborn shows. */
static inline float sk_genes_express(const sk_species *species, uint32_t t, const uint64_t *genes,
                                     sk_random *random)
{
    const sk_trait *trait = &species->traits[t];
    return sk_trait_varied(trait, sk_genetic_value(&species->genome, t, genes), trait->noise,
                           random);
}

typedef struct {
    const sk_species *species;
    uint32_t t;
    const uint64_t *genes; /* of `count`, one after another */
    float *values;         /* `stride` apart */
    size_t stride, count;
    sk_random *random;
} sk_newborns;

/* The same for many. */
void sk_genes_express_all(const sk_newborns *batch, sk_simd simd);

#endif
