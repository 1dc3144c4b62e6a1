/* Selected loci: unlinked, diploid, with the alleles 0 and 1.
 *
 * A mind is two bytes for each locus: the allele from the mother, then the one from the father. */
#ifndef SK_KINDS_WRIGHT_FISHER_LOCI_H
#define SK_KINDS_WRIGHT_FISHER_LOCI_H

#include "world/island.h"

enum { SK_MOST_LOCI = 32 };

typedef struct {
    const char *name;
    cJSON *selection;
    const double *by_habitat; /* if `selection` is an object */
    double dominance, frequency, mutation;
} sk_locus;

typedef struct {
    int32_t size;
    cJSON *loci;
    uint32_t locus_count;
    sk_locus by_name[SK_MOST_LOCI];
} sk_wright_fisher;

extern const sk_field sk_locus_fields[];

/* Reads `loci`, sets the size of a mind, and declares a gauge for each locus. */
sk_status sk_loci_configure(sk_species *species, const sk_model *model, sk_error *error);

/* The fitness of those with 0, 1 and 2 copies of allele 1, in a habitat or in SK_NO_HABITAT. */
void sk_locus_fitness(const sk_locus *locus, int32_t habitat, double fitness[3]);

/* The kind's hooks. */
void sk_loci_found(const sk_species *species, sk_creature child, sk_random *random);
void sk_loci_inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                     const sk_creature *father, sk_random *random);
void sk_loci_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec);
void sk_loci_report(const sk_population *population, double *values);

#endif
