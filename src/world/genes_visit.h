/* The walk over a creature's genes. In JSON they are "markers", "loci" (the selected ones),
 * "trait_loci", each claimed track under its name, and "meioses". */
#ifndef SK_WORLD_GENES_VISIT_H
#define SK_WORLD_GENES_VISIT_H

#include "world/species.h"

/* The packed form is the words as they lie in memory. */
void sk_genes_visit(const sk_genome *genome, uint64_t *genes, sk_codec *codec);

/* Reads whatever the JSON has of them, and leaves the rest as it is. */
void sk_genes_visit_given(const sk_genome *genome, uint64_t *genes, sk_codec *codec);

/* After reading a creature's `fields`: if they give only one of a trait's value and its alleles,
 * makes the other agree. */
void sk_genes_reconcile(const sk_species *species, uint64_t *genes, float *traits,
                        const cJSON *fields);

#endif
