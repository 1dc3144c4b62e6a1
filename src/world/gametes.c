/* One meiosis is mostly branches that cannot be foreseen: on the number of crossovers, and on the
 * lengths between them. So here every loop runs over a batch of gametes, or over all its
 * crossovers.
 *
 * A track is copied in blocks of a fixed width, each from the haplotype that its first locus comes
 * from. Each crossover in turn then mends the rest of its block. */
#include "world/gametes.h"

#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "world/crossovers.h"

enum { BATCH = 64, LANES = 8, AHEAD = 8, EFFECTS_BLOCK = 16 };

typedef struct {
    int64_t base;
    uint32_t locus;        /* the first that it affects, in the track in hand */
    uint16_t gamete, side; /* the haplotype that it changes to */
} crossover;

typedef struct {
    const sk_genome *genome;
    size_t count;
    uint64_t *young;
    const uint64_t *parents[BATCH];
    uint64_t seeds[BATCH], states[BATCH];
    uint16_t sides[BATCH]; /* after its last crossover so far */
    crossover *crossovers; /* each gamete's are in order */
    size_t crossover_count, crossover_capacity;
    uint8_t *flips; /* for each gamete and block, whether the side differs from the last block's */
    size_t flip_capacity;
} gametes;

/* The gametes that have not yet passed the end of a chromosome. */
typedef struct {
    size_t count;
    uint64_t states[BATCH], coins[BATCH];
    double at[BATCH];
    uint16_t members[BATCH];
} walkers;

static inline void start_batch(gametes *some, const sk_meioses *all, size_t first)
{
    size_t words = all->genome->words;
    const sk_couple *couples = all->couples + first;
    sk_random random = *all->random;
    some->count = (size_t)sk_min(BATCH, 2 * (all->count - (int64_t)first));
    some->young = all->young + 2 * first * words;
    some->crossover_count = 0;
    for (size_t i = 0; i < some->count / 2; i++) {
        some->parents[2 * i] = all->parents + 2 * words * couples[i].mother;
        some->parents[2 * i + 1] = all->parents + 2 * words * couples[i].father;
    }
    for (size_t g = 0; g < some->count; g++) {
        some->states[g] = some->seeds[g] = sk_meiosis_seed(&random);
    }
    memset(some->sides, 0, sizeof some->sides);
    *all->random = random;
}

/* In whole vectors, since the lanes past the end do no harm. */
static inline void advance(walkers *left)
{
    for (size_t i = 0, count = sk_round_up(left->count, LANES); i < count; i++) {
        sk_crossover_draw draw = sk_crossover_next(&left->states[i]);
        left->coins[i] = draw.coin;
        left->at[i] += draw.gap;
    }
}

static inline void drop_those_past(gametes *some, walkers *left, double morgans)
{
    size_t kept = 0;
    for (size_t i = 0, count = left->count; i < count; i++) {
        double at = left->at[kept] = left->at[i];
        uint16_t gamete = left->members[kept] = left->members[i];
        some->states[gamete] = left->states[kept] = left->states[i];
        kept += at < morgans;
    }
    left->count = kept;
}

/* Returns the end of the list, after which there is room for one more of each gamete. */
static inline crossover *make_room(gametes *some)
{
    if (some->crossover_count + BATCH > some->crossover_capacity) {
        some->crossovers = sk_reserve(some->crossovers, &some->crossover_capacity,
                                      some->crossover_count + BATCH, sizeof(crossover));
    }
    return some->crossovers + some->crossover_count;
}

static inline void cross_at_joint(gametes *some, const walkers *all, int64_t base)
{
    crossover *end = make_room(some);
    for (size_t g = 0; g < all->count; g++) {
        *end = (crossover){base, 0, (uint16_t)g, some->sides[g] ^= (uint16_t)all->coins[g]};
        end += all->coins[g];
    }
    some->crossover_count = (size_t)(end - some->crossovers);
}

static inline void cross_within(gametes *some, const walkers *left, sk_chromosome chromosome)
{
    crossover *end = make_room(some);
    for (size_t i = 0, count = left->count; i < count; i++) {
        int64_t base = sk_crossover_base(&chromosome, left->at[i]);
        if (base < chromosome.length) {
            uint16_t gamete = left->members[i];
            *end++ = (crossover){chromosome.start + base, 0, gamete, some->sides[gamete] ^= 1};
        }
    }
    some->crossover_count = (size_t)(end - some->crossovers);
}

static inline void walk(gametes *some, walkers *left, const sk_chromosome *chromosome)
{
    left->count = some->count;
    for (size_t g = 0; g < BATCH; g++) {
        left->states[g] = some->states[g];
        left->at[g] = 0;
        left->members[g] = (uint16_t)g;
    }
    advance(left);
    if (chromosome == some->genome->chromosomes) {
        for (size_t g = 0; g < left->count; g++) {
            some->sides[g] = (uint16_t)left->coins[g];
        }
    } else {
        cross_at_joint(some, left, chromosome->start);
    }
    while (left->count > 0) {
        drop_those_past(some, left, chromosome->morgans);
        cross_within(some, left, *chromosome);
        advance(left);
    }
}

/* How a track is cut into blocks. The last is moved back so as to end with the track. */
typedef struct {
    size_t loci, bytes; /* in a block; constants where this is inlined */
    size_t count, last; /* how many there are, and the byte at which the last starts */
} blocking;

SK_ALWAYS_INLINE blocking blocks_of(const sk_track *track, size_t loci, size_t bytes)
{
    size_t all = track->words * sizeof(uint64_t);
    return (blocking){loci, bytes, (all + bytes - 1) / bytes, all - bytes};
}

SK_ALWAYS_INLINE void find_flips(gametes *some, const sk_track *given, blocking blocks)
{
    const sk_track track = *given;
    size_t row = blocks.count + 1;
    uint8_t *flips = some->flips = sk_reserve(some->flips, &some->flip_capacity, BATCH * row, 1);
    memset(flips, 0, BATCH * row);
    for (crossover *one = some->crossovers, *end = one + some->crossover_count; one < end; one++) {
        one->locus = sk_loci_before(&track, one->base);
        flips[one->gamete * row + (one->locus + blocks.loci - 1) / blocks.loci] ^= 1;
    }
}

/* Only the lines that are copied first, after which the CPU sees what is coming. */
SK_ALWAYS_INLINE void fetch(char *to, const char *from, size_t lines)
{
    for (size_t i = lines > AHEAD ? lines - AHEAD : 0; i < lines; i++) {
        __builtin_prefetch(from + i * SK_CACHE_LINE);
        __builtin_prefetch(to + i * SK_CACHE_LINE, 1);
    }
}

/* Backwards, so that the last block gives way where it overlaps. */
SK_ALWAYS_INLINE void copy_blocks(gametes *some, const sk_track *track, blocking blocks)
{
    find_flips(some, track, blocks);
    size_t words = some->genome->words, stride = words * sizeof(uint64_t), offset = track->offset;
    const uint8_t *flips = some->flips;
    char *to = (char *)(some->young + offset);
    for (size_t g = 0, count = some->count; g < count; g++) {
        const char *from = (const char *)(some->parents[g] + offset);
        if (blocks.bytes == SK_CACHE_LINE && g + AHEAD < count) {
            fetch(to + AHEAD * stride,
                  (const char *)(some->parents[g + AHEAD] + offset) +
                      some->sides[g + AHEAD] * stride,
                  blocks.count);
        }
        size_t side = some->sides[g], at = blocks.last;
        for (size_t block = blocks.count; block > 0; block--) {
            side ^= flips[block];
            memcpy(to + at, from + side * stride + at, blocks.bytes);
            at = (block - 2) * blocks.bytes;
        }
        flips += blocks.count + 1;
        to += stride;
    }
}

static inline void mend_bits(const gametes *some, const sk_track *track)
{
    size_t words = some->genome->words;
    for (size_t k = 0; k < some->crossover_count; k++) {
        crossover one = some->crossovers[k];
        size_t word = track->offset + (size_t)sk_min(one.locus / 64, track->words - 1);
        uint64_t mask = -(uint64_t)(one.locus < track->count) << one.locus % 64;
        uint64_t *to = &some->young[one.gamete * words + word];
        *to ^= (*to ^ some->parents[one.gamete][one.side * words + word]) & mask;
    }
}

static inline void mend_effects(const gametes *some, const sk_track *track)
{
    typedef int32_t block __attribute__((vector_size(EFFECTS_BLOCK * sizeof(sk_effect))));
    static const int32_t steps[2 * EFFECTS_BLOCK] = {[EFFECTS_BLOCK... 2 * EFFECTS_BLOCK - 1] = -1};
    size_t words = some->genome->words, offset = track->offset;
    size_t last = 2 * (size_t)track->words - EFFECTS_BLOCK;
    uint64_t *young = some->young + offset;
    for (const crossover *one = some->crossovers, *end = one + some->crossover_count; one < end;
         one++) {
        size_t first = one->locus < last ? one->locus : last;
        const uint64_t *from = some->parents[one->gamete] + one->side * words + offset;
        sk_effect *to = (sk_effect *)(young + one->gamete * words) + first;
        block old, other, mask;
        memcpy(&old, to, sizeof old);
        memcpy(&other, (const sk_effect *)from + first, sizeof other);
        memcpy(&mask, steps + EFFECTS_BLOCK - (one->locus - first), sizeof mask);
        old ^= (old ^ other) & mask;
        memcpy(to, &old, sizeof old);
    }
}

static inline void copy_track(gametes *some, const sk_track *track)
{
    if (track->sort != SK_TRAIT_TRACK) {
        copy_blocks(some, track, blocks_of(track, 64, sizeof(uint64_t)));
        mend_bits(some, track);
    } else if (track->count < EFFECTS_BLOCK) {
        copy_blocks(some, track, blocks_of(track, 1, sizeof(sk_effect)));
    } else {
        copy_blocks(some, track,
                    blocks_of(track, EFFECTS_BLOCK, EFFECTS_BLOCK * sizeof(sk_effect)));
        mend_effects(some, track);
    }
}

static inline void make_gametes(const sk_meioses *all)
{
    const sk_genome *genome = all->genome;
    gametes some = {genome};
    walkers left = {0};
    for (size_t first = 0; first < all->count; first += BATCH / 2) {
        start_batch(&some, all, first);
        for (uint32_t c = 0; c < genome->chromosome_count; c++) {
            walk(&some, &left, &genome->chromosomes[c]);
        }
        for (uint32_t k = 0; k < genome->track_count; k++) {
            if (genome->tracks[k].count > 0) {
                copy_track(&some, &genome->tracks[k]);
            }
        }
        for (size_t g = 0; g < some.count; g++) {
            some.young[g * genome->words + genome->seed] = some.seeds[g];
        }
    }
    free(some.crossovers);
    free(some.flips);
}

SK_FOR_EACH_WIDTH(sk_gametes_make, make_gametes, const sk_meioses *)
