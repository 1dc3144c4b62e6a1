/* Dobzhansky-Muller incompatibilities: pairs of loci whose alleles 1 are harmless apart and harmful
 * together. Some are given, among the selected loci. Others are drawn among loci of their own, at
 * which derived alleles arise by mutation. */
#ifndef SK_WORLD_INCOMPATIBILITY_H
#define SK_WORLD_INCOMPATIBILITY_H

#include "world/genome.h"

enum { SK_MOST_INCOMPATIBLE_LOCI = 4096 };

enum { SK_LOWERS_VIABILITY, SK_LOWERS_FERTILITY, SK_LOWERINGS };

/* What one pair does. */
typedef struct {
    double effect, dominance;
    int32_t lowers;
} sk_harm;

typedef struct {
    sk_harm harm;
    cJSON *names;
    uint32_t loci[2]; /* in the track of the selected loci */
} sk_incompatible_pair;

typedef struct {
    cJSON *settings; /* NULL for a species that has none */
    sk_harm harm;
    int32_t loci, seed;
    double mutation, chance;
    cJSON *pair_settings;

    const sk_incompatible_pair *pairs;
    uint32_t pair_count;
    uint32_t track; /* of the loci of its own; 0 for none */
    /* A row of the track's words for each locus, with a bit for each later one that it clashes
     * with. */
    const uint64_t *partners;
    bool lowers[SK_LOWERINGS];
} sk_incompatibilities;

extern const sk_field sk_incompatibility_fields[], sk_incompatible_pair_fields[];

/* Adds the loci of its own to the genome, and draws the pairs among them. */
void sk_incompatibilities_draw(sk_incompatibilities *all, sk_genome *genome, sk_arena *arena);

/* The share of viability or of fertility that the incompatibilities in these genes leave. */
double sk_compatibility(const sk_incompatibilities *all, const sk_genome *genome,
                        const uint64_t *genes, int32_t of);

#endif
