#include "world/meiosis.h"

#include <string.h>

#include "world/crossovers.h"

/* Two at one base undo each other. */
static inline void add(sk_crossovers *crossovers, int64_t base)
{
    uint32_t count = crossovers->count;
    if (count > 0 && crossovers->at[count - 1] >= base) {
        crossovers->count--;
    } else if (count < SK_MOST_CROSSOVERS) {
        crossovers->at[crossovers->count++] = base;
    }
}

static void draw_crossovers(const sk_genome *genome, uint64_t seed, sk_crossovers *crossovers)
{
    crossovers->first = crossovers->count = 0;
    for (uint32_t c = 0; c < genome->chromosome_count; c++) {
        const sk_chromosome *chromosome = &genome->chromosomes[c];
        sk_crossover_draw first = sk_crossover_next(&seed);
        if (c == 0) {
            crossovers->first = (unsigned)first.coin;
        } else if (first.coin) {
            add(crossovers, chromosome->start);
        }
        double at = first.gap;
        while (at < chromosome->morgans) {
            int64_t base = sk_crossover_base(chromosome, at);
            if (base < chromosome->length) {
                add(crossovers, chromosome->start + base);
            }
            at += sk_crossover_next(&seed).gap;
        }
    }
}

void sk_crossovers_of(const sk_genome *genome, const uint64_t *genes, unsigned side,
                      sk_crossovers *crossovers)
{
    draw_crossovers(genome, genes[side * genome->words + genome->seed], crossovers);
}

static inline void copy_bits(uint64_t *to, const uint64_t *from, uint32_t first, uint32_t end)
{
    uint64_t mask = UINT64_MAX << first % 64;
    for (uint32_t word = first / 64; word * 64 < end; word++) {
        mask &= end - word * 64 < 64 ? ~(UINT64_MAX << end % 64) : UINT64_MAX;
        to[word] ^= (to[word] ^ from[word]) & mask;
        mask = UINT64_MAX;
    }
}

/* Copies every second stretch of a track from the haplotype that the gamete did not start on. */
static void cross(const sk_track *track, uint64_t *gamete, const uint64_t *other,
                  const sk_crossovers *crossovers)
{
    for (uint32_t k = 0; k < crossovers->count; k += 2) {
        uint32_t first = sk_loci_before(track, crossovers->at[k]);
        uint32_t end =
            k + 1 < crossovers->count ? sk_loci_before(track, crossovers->at[k + 1]) : track->count;
        if (track->sort == SK_TRAIT_TRACK) {
            memcpy((sk_effect *)gamete + first, (const sk_effect *)other + first,
                   (end - first) * sizeof(sk_effect));
        } else {
            copy_bits(gamete, other, first, end);
        }
    }
}

/* Two effects share a word, so two bits of a draw make its mask. */
static void assort_effects(uint64_t *gamete, const uint64_t *parent, size_t stride, uint32_t words,
                           sk_random *random)
{
    static const uint64_t masks[4] = {0, UINT32_MAX, ~(uint64_t)UINT32_MAX, UINT64_MAX};
    uint64_t bits = 0;
    for (uint32_t word = 0; word < words; word++) {
        bits = word % 32 == 0 ? sk_random_bits(random) : bits >> 2;
        gamete[word] = parent[word] ^ ((parent[word] ^ parent[stride + word]) & masks[bits & 3]);
    }
}

static void assort(const sk_genome *genome, uint64_t *gamete, const uint64_t *parent,
                   sk_random *random)
{
    for (uint32_t k = 0; k < genome->track_count; k++) {
        const sk_track *track = &genome->tracks[k];
        if (track->sort == SK_TRAIT_TRACK) {
            assort_effects(gamete + track->offset, parent + track->offset, genome->words,
                           track->words, random);
            continue;
        }
        for (uint32_t word = track->offset; word < track->offset + track->words; word++) {
            gamete[word] = sk_assort_word(parent + word, genome->words, random);
        }
    }
}

void sk_meiosis(const sk_genome *genome, uint64_t *gamete, const uint64_t *parent,
                sk_random *random)
{
    if (genome->chromosome_count == 0) {
        assort(genome, gamete, parent, random);
        return;
    }
    uint64_t seed = sk_meiosis_seed(random);
    sk_crossovers crossovers;
    draw_crossovers(genome, seed, &crossovers);
    const uint64_t *other = parent + (size_t)(1 - crossovers.first) * genome->words;
    memcpy(gamete, parent + (size_t)crossovers.first * genome->words,
           genome->words * sizeof *gamete);
    gamete[genome->seed] = seed;
    for (uint32_t k = 0; k < genome->track_count; k++) {
        const sk_track *track = &genome->tracks[k];
        if (track->count > 0) {
            cross(track, gamete + track->offset, other + track->offset, &crossovers);
        }
    }
}
