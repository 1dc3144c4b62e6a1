/* Keeping a generation's couples within their taxa. */
#ifndef SK_KINDS_WRIGHT_FISHER_FATHERS_H
#define SK_KINDS_WRIGHT_FISHER_FATHERS_H

#include "world/generation.h"

/* For drawing parents by fitness in a constant time, by Chen and Asau's guide table. */
typedef struct {
    double reach;   /* the fitness of this slot and all before it */
    uint32_t guide; /* the first slot that a draw in this share of the total can fall on */
} sk_parent_lot;

/* Draws each father that is not of the mother's taxon again, from those that are. That may be the
 * mother herself. `lots` is NULL when all are equally fit. */
void sk_fathers_match(const sk_population *population, const sk_parent_lot *lots,
                      sk_couple *couples, uint32_t count, sk_random *random);

#endif
