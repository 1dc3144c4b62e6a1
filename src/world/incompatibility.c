#include "world/incompatibility.h"

static const char *const LOWERINGS[] = {"viability", "fertility", NULL};

const sk_field sk_incompatible_pair_fields[] = {
    {"loci", SK_JSON, offsetof(sk_incompatible_pair, names), NULL,
     "The names of two of the species' `loci`, whose alleles 1 are incompatible."},
    {"effect", SK_REAL, offsetof(sk_incompatible_pair, harm.effect), NULL,
     "This pair's own, in place of the one for all.", 0, 1},
    {"dominance", SK_REAL, offsetof(sk_incompatible_pair, harm.dominance), NULL,
     "This pair's own, in place of the one for all.", 0, 1},
    {"lowers", SK_CHOICE, offsetof(sk_incompatible_pair, harm.lowers), NULL,
     "This pair's own, in place of the one for all.", .choices = LOWERINGS},
    {0}};

const sk_field sk_incompatibility_fields[] = {
    {"pairs", SK_JSON, offsetof(sk_incompatibilities, pair_settings), "[]",
     "Given pairs of incompatible loci.", .fields = sk_incompatible_pair_fields},
    {SK_FIELD(sk_incompatibilities, loci, SK_INT), "0",
     "Further loci, evenly along the chromosomes, at which derived alleles arise. Founders have "
     "none.",
     0, SK_MOST_INCOMPATIBLE_LOCI, "loci"},
    {SK_FIELD(sk_incompatibilities, mutation, SK_REAL), "0.0001",
     "Chance that a copy of such a locus becomes derived at a birth. It never mutates back.", 0, 1},
    {SK_FIELD(sk_incompatibilities, chance, SK_REAL), "0.01",
     "Chance that the derived alleles of any two such loci are incompatible.", 0, 1},
    {SK_FIELD(sk_incompatibilities, seed, SK_INT), "0",
     "Decides which are. It is apart from the run's seed, so that an allele means the same in "
     "branches, replicates and saved creatures.",
     0, INT32_MAX},
    {"effect", SK_REAL, offsetof(sk_incompatibilities, harm.effect), "0.5",
     "The share that a pair takes from a creature with two copies of both alleles.", 0, 1},
    {"dominance", SK_REAL, offsetof(sk_incompatibilities, harm.dominance), "1",
     "Multiplies the effect once for each of the two alleles of which there is only one copy.", 0,
     1},
    {"lowers", SK_CHOICE, offsetof(sk_incompatibilities, harm.lowers), "\"viability\"",
     "What the share is taken from.", .choices = LOWERINGS},
    {0}};

/* SplitMix64's output for the pair's number. The Python package repeats this, so it cannot change.
 */
static double lot_of(uint64_t seed, uint64_t first, uint64_t second)
{
    uint64_t bits = (seed << 32 | first << 16 | second) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (double)(int64_t)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

void sk_incompatibilities_draw(sk_incompatibilities *all, sk_genome *genome, sk_arena *arena)
{
    uint32_t count = (uint32_t)all->loci;
    sk_locus *loci = sk_genome_spread(genome, count, 0.25, arena);
    for (uint32_t i = 0; i < count; i++) {
        loci[i].mutation = all->mutation;
    }
    all->track = sk_genome_add(genome, SK_CLAIMED_TRACK, "incompatibilities", loci, count, arena);
    genome->tracks[all->track].one_way = true;
    size_t words = genome->tracks[all->track].words;
    uint64_t *partners = sk_arena_alloc(arena, count * words, sizeof *partners);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 1; j < count; j++) {
            bool clashes = lot_of((uint64_t)all->seed, i, j) < all->chance;
            partners[i * words + j / 64] |= (uint64_t)clashes << j % 64;
        }
    }
    all->partners = partners;
}

/* For a creature with so many copies, from 1 to 2, of each allele. */
static double lowered(double share, const sk_harm *harm, unsigned first, unsigned second)
{
    double loss =
        harm->effect * (first == 2 ? 1 : harm->dominance) * (second == 2 ? 1 : harm->dominance);
    share *= 1 - loss;
    return share > 1e-100 ? share : 0; /* far from subnormal, where CPUs differ */
}

static double of_given_pairs(const sk_incompatibilities *all, const sk_genome *genome,
                             const uint64_t *genes, int32_t of)
{
    const sk_track *track = &genome->tracks[genome->selected];
    double share = 1;
    for (uint32_t p = 0; p < all->pair_count; p++) {
        const sk_incompatible_pair *pair = &all->pairs[p];
        unsigned first = sk_copies(genome, track, genes, pair->loci[0]);
        unsigned second = sk_copies(genome, track, genes, pair->loci[1]);
        if (pair->harm.lowers == of && first > 0 && second > 0) {
            share = lowered(share, &pair->harm, first, second);
        }
    }
    return share;
}

/* Most creatures carry no pair, so the partners of a word's alleles are first tested together. */
static bool any_clash(const uint64_t *rows, uint64_t alleles, const uint64_t *carried, size_t word,
                      size_t words)
{
    uint64_t clashes = 0;
    for (; alleles; alleles &= alleles - 1) {
        const uint64_t *row = rows + (size_t)__builtin_ctzll(alleles) * words;
        for (size_t w = word; w < words; w++) {
            clashes |= row[w] & carried[w];
        }
    }
    return clashes != 0;
}

static double of_locus(const sk_incompatibilities *all, const sk_genome *genome,
                       const uint64_t *genes, const uint64_t *carried, uint32_t locus, double share)
{
    const sk_track *track = &genome->tracks[all->track];
    const uint64_t *row = all->partners + (size_t)locus * track->words;
    unsigned copies = sk_copies(genome, track, genes, locus);
    for (uint32_t w = locus / 64; w < track->words && share > 0; w++) {
        for (uint64_t clashes = row[w] & carried[w]; clashes; clashes &= clashes - 1) {
            uint32_t other = 64 * w + (uint32_t)__builtin_ctzll(clashes);
            share = lowered(share, &all->harm, copies, sk_copies(genome, track, genes, other));
        }
    }
    return share;
}

static double of_drawn_pairs(const sk_incompatibilities *all, const sk_genome *genome,
                             const uint64_t *genes, double share)
{
    const sk_track *track = &genome->tracks[all->track];
    size_t words = track->words;
    uint64_t carried[SK_MOST_INCOMPATIBLE_LOCI / 64];
    for (size_t w = 0; w < words; w++) {
        carried[w] =
            sk_track_bits(genome, track, genes, 0)[w] | sk_track_bits(genome, track, genes, 1)[w];
    }
    for (size_t w = 0; w < words; w++) {
        bool clashes = any_clash(all->partners + 64 * w * words, carried[w], carried, w, words);
        for (uint64_t alleles = clashes ? carried[w] : 0; alleles; alleles &= alleles - 1) {
            uint32_t locus = (uint32_t)(64 * w) + (uint32_t)__builtin_ctzll(alleles);
            share = of_locus(all, genome, genes, carried, locus, share);
        }
    }
    return share;
}

double sk_compatibility(const sk_incompatibilities *all, const sk_genome *genome,
                        const uint64_t *genes, int32_t of)
{
    if (!all->lowers[of]) {
        return 1;
    }
    double share = of_given_pairs(all, genome, genes, of);
    return all->track && all->harm.lowers == of ? of_drawn_pairs(all, genome, genes, share) : share;
}
