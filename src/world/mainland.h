/* A species' mainland: a pool of taxa that never drifts or empties. */
#ifndef SK_WORLD_MAINLAND_H
#define SK_WORLD_MAINLAND_H

#include <stdint.h>

#include "base/random.h"

enum { SK_MOST_TAXA = 100000 };

typedef struct {
    uint32_t taxon_count; /* 0 if the species has no mainland */
    const double *reach;  /* for each taxon: its abundance, and that of all before it */
    /* For each taxon, its founders' mean of each of the species' traits; NULL if all are alike. */
    const float *trait_means;
    double immigrants, distance_scale;
    int32_t propagule;
    uint32_t label;
} sk_mainland;

/* By abundance. */
uint32_t sk_mainland_draw(const sk_mainland *mainland, sk_random *random);

#endif
