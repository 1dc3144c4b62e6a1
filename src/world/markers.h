/* Neutral diploid markers with two alleles: the first track of every genome. */
#ifndef SK_WORLD_MARKERS_H
#define SK_WORLD_MARKERS_H

#include "world/genome.h"

typedef struct {
    int32_t count;
    double mutation;
} sk_markers;

extern const sk_field sk_marker_fields[];

/* Adds the copies of allele 1 that `count` consecutive creatures carry to each marker's total. */
void sk_markers_count(const sk_genome *genome, const uint64_t *genes, uint32_t count,
                      double *totals);

#endif
