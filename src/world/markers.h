/* Neutral diploid markers with two alleles. A creature's are two haplotypes of sk_marker_words()
 * words: the copy from its mother, then the copy from its father. */
#ifndef SK_WORLD_MARKERS_H
#define SK_WORLD_MARKERS_H

#include "base/random.h"
#include "formats/field.h"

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
static inline void sk_markers_combine(size_t words, uint64_t *child, const uint64_t *mother,
                                      const uint64_t *father, sk_random *random)
{
    for (size_t i = 0; i < words; i++) {
        uint64_t hers = father ? sk_random_bits(random) : UINT64_MAX;
        uint64_t his = father ? sk_random_bits(random) : 0;
        const uint64_t *other = father ? father : mother;
        child[i] = (mother[i] & hers) | (mother[words + i] & ~hers);
        child[words + i] = (other[i] & his) | (other[words + i] & ~his);
    }
}

/* Mutates `count` consecutive creatures. */
void sk_markers_mutate(const sk_markers *markers, uint64_t *creatures, uint32_t count,
                       sk_random *random);

/* Combines, then mutates. */
void sk_markers_inherit(const sk_markers *markers, uint64_t *child, const uint64_t *mother,
                        const uint64_t *father, sk_random *random);

/* Adds the copies of allele 1 that `count` consecutive creatures carry to each marker's total. */
void sk_markers_count(const sk_markers *markers, const uint64_t *creatures, uint32_t count,
                      double *totals);

#endif
