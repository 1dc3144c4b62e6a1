/* Diploid genes on a genetic map, which every kind has as part of the body.
 *
 * A creature's `genes` are two haplotypes of genome->words words: the one from its mother, then the
 * one from its father. A haplotype is a series of tracks. A track is the loci of one purpose, in
 * their order on the map, as bits or as floats, and starts on a word. */
#ifndef SK_WORLD_GENOME_H
#define SK_WORLD_GENOME_H

#include "base/memory.h"
#include "world/traits.h"

enum { SK_MOST_CHROMOSOMES = 128, SK_MOST_MORGANS = 200, SK_MOST_TRACKS = SK_MOST_TRAITS + 4 };

/* An allele of a trait. It lies among words, so the compiler must allow for the overlap. */
typedef float __attribute__((may_alias)) sk_effect;

typedef struct {
    double morgans;
    int32_t length; /* in bases */
    int64_t start;  /* its first base, with the chromosomes laid end to end */
} sk_chromosome;

/* Without chromosomes, loci assort freely and their places are all 0. Two may share a base. */
typedef struct {
    const char *name; /* NULL for one that is known by its track and number */
    int32_t chromosome;
    double at;    /* in morgans from the start of its chromosome */
    int64_t base; /* along the whole genome, from 0 */

    /* For a locus with the alleles 0 and 1, other than a marker. */
    double frequency; /* of allele 1 among founders */
    double mutation;  /* chance that a copy changes at a birth, before the species' `mutation` */

    /* For a selected locus; see selection.h. */
    cJSON *selection;
    const double *by_habitat; /* if `selection` is an object */
    double dominance;
    const double (*viability)[3]; /* by habitat plus one, and by copies of allele 1 */
} sk_locus;

typedef enum {
    SK_MARKER_TRACK,   /* bits */
    SK_SELECTED_TRACK, /* bits */
    SK_TRAIT_TRACK,    /* effects */
    SK_CLAIMED_TRACK   /* bits, whose meaning is their claimer's */
} sk_track_sort;

typedef struct {
    const char *name; /* a claimed track's is its key in a creature's JSON */
    sk_track_sort sort;
    uint32_t count;
    uint32_t offset, words; /* within a haplotype */
    const sk_locus *loci;
    uint32_t trait; /* of SK_TRAIT_TRACK */
    double fastest; /* the greatest `mutation` of its loci */
    bool one_way;   /* for the claimer to set: mutation turns 0 into 1, and never back */
    /* guide[base >> shift] is the first locus that may lie at or beyond `base`. */
    const uint32_t *guide;
    int shift;
} sk_track;

typedef struct {
    const sk_chromosome *chromosomes;
    uint32_t chromosome_count;
    int64_t length; /* of them all, in bases */
    uint32_t words; /* in a haplotype */
    uint32_t seed;  /* with chromosomes: the word that holds the seed of its meiosis */
    uint32_t track_count;
    sk_track tracks[SK_MOST_TRACKS]; /* the markers are first, even if there are none */
    /* The track of the selected loci, and of each trait; 0 for none. */
    uint8_t selected, of_trait[SK_MOST_TRAITS];
} sk_genome;

extern const sk_field sk_chromosome_fields[];

/* These build a genome while the config is read. The arena must last as long as the model. */

/* Sets each chromosome's `start`, and adds the markers. `chromosomes` must last too. */
void sk_genome_init(sk_genome *genome, sk_chromosome *chromosomes, uint32_t chromosome_count,
                    uint32_t markers, sk_arena *arena);

/* Sets a locus's `base` from its `chromosome` and `at`, which must be on the map. */
void sk_genome_locate(const sk_genome *genome, sk_locus *locus);

/* New loci, evenly along all the chromosomes: the i-th lies (i + phase) / count of the way, where
 * `phase` is from 0 to below 1. The markers' is 0.5. */
sk_locus *sk_genome_spread(const sk_genome *genome, uint32_t count, double phase, sk_arena *arena);

/* Adds a track, and returns its number. It sorts `loci` by base and then by name, and keeps them;
 * loci without names must come in order. From then on founding, meiosis, mutation, storage and
 * snapshots all cover the track. */
uint32_t sk_genome_add(sk_genome *genome, sk_track_sort sort, const char *name, sk_locus *loci,
                       uint32_t count, sk_arena *arena);

/* Whether it is only markers, with no map. */
static inline bool sk_genome_is_bare(const sk_genome *genome)
{
    return genome->track_count == 1 && genome->chromosome_count == 0;
}

/* Reading a creature's genes. `side` is 0 for the haplotype from its mother, and 1 for the other.
 * Locus i of a track of bits is bit i % 64 of word i / 64. */

static inline const uint64_t *sk_track_bits(const sk_genome *genome, const sk_track *track,
                                            const uint64_t *genes, unsigned side)
{
    return genes + (size_t)side * genome->words + track->offset;
}

static inline const sk_effect *sk_track_effects(const sk_genome *genome, const sk_track *track,
                                                const uint64_t *genes, unsigned side)
{
    return (const sk_effect *)sk_track_bits(genome, track, genes, side);
}

static inline unsigned sk_allele(const sk_genome *genome, const sk_track *track,
                                 const uint64_t *genes, unsigned side, uint32_t locus)
{
    return sk_track_bits(genome, track, genes, side)[locus / 64] >> locus % 64 & 1;
}

/* Of allele 1: 0, 1 or 2. */
static inline unsigned sk_copies(const sk_genome *genome, const sk_track *track,
                                 const uint64_t *genes, uint32_t locus)
{
    return sk_allele(genome, track, genes, 0, locus) + sk_allele(genome, track, genes, 1, locus);
}

#endif
