/* Selected loci: diploid, with the alleles 0 and 1, and with fitnesses that multiply. */
#ifndef SK_WORLD_SELECTION_H
#define SK_WORLD_SELECTION_H

#include "world/genome.h"
#include "world/kind.h"

enum { SK_MOST_LOCI = 32 };

/* Those of sk_unlinked_locus_fields, after a place on the map. */
extern const sk_field sk_locus_fields[];

/* Reads an object of named loci, by either table, into room for SK_MOST_LOCI. They end in the order
 * of their names. */
sk_status sk_loci_read(const sk_field *fields, cJSON *object, const sk_model *model,
                       const char *path, sk_locus *loci, uint32_t *count, sk_error *error);

/* The fitness of those with 0, 1 and 2 copies of allele 1, in a habitat or in SK_NO_HABITAT. */
void sk_locus_fitness(const sk_locus *locus, int32_t habitat, double fitness[3]);

#endif
