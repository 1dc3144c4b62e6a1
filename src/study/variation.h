/* Running one config in memory in several ways, all of which should give the same results. */
#ifndef SK_STUDY_VARIATION_H
#define SK_STUDY_VARIATION_H

#include <string.h>

#include "world/species.h"

/* For each species, a flag for each byte of its mind; or NULL to pass the species over. */
typedef struct {
    bool *of[SK_MOST_SPECIES];
} sk_mind_bytes;

typedef struct {
    const char *config;  /* its text */
    const char *setting; /* PATH=VALUE, or NULL */
    int32_t ticks, threads;
    bool repacks; /* every few ticks, all is packed and read back, as by a resume */
    /* If it repacks. `lost` gains the bytes that came back changed; `kept` are then put right. */
    sk_mind_bytes *lost;
    const sk_mind_bytes *kept;
} sk_variation;

typedef struct {
    char digest[17];
    uint64_t statistics; /* a hash of them all */
    int64_t population;
    bool is_tiled; /* whether any island is */
} sk_outcome;

static inline bool sk_same_outcome(const sk_outcome *a, const sk_outcome *b)
{
    return strcmp(a->digest, b->digest) == 0 && a->statistics == b->statistics;
}

/* It also checks the islands' invariants as it goes. */
sk_status sk_variation_run(const sk_variation *variation, sk_outcome *outcome, sk_error *error);

#endif
