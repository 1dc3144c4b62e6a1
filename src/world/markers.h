/* Neutral diploid markers with two alleles. A creature's are two runs of sk_marker_words() words:
 * the copy from its mother, then the copy from its father. */
#ifndef SK_WORLD_MARKERS_H
#define SK_WORLD_MARKERS_H

#include "base/field.h"
#include "base/random.h"

typedef struct {
    int32_t count;
    double mutation;
} sk_markers;

extern const sk_field sk_marker_fields[];

static inline size_t sk_marker_words(const sk_markers *markers)
{
    return ((size_t)markers->count + 63) / 64;
}

void sk_markers_found(const sk_markers *markers, uint64_t *child, sk_random *random);

/* `father` is NULL for a clone. */
void sk_markers_inherit(const sk_markers *markers, uint64_t *child, const uint64_t *mother,
                        const uint64_t *father, sk_random *random);

/* Adds the copies of allele 1 that `count` consecutive creatures carry to each marker's total. */
void sk_markers_count(const sk_markers *markers, const uint64_t *creatures, uint32_t count,
                      double *totals);

#endif
