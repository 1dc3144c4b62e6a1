#include "world/genome.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"

const sk_field sk_chromosome_fields[] = {
    {SK_FIELD(sk_chromosome, morgans, SK_REAL), "1",
     "The mean number of crossovers on it in a gamete.", 0, 20, "morgans"},
    {SK_FIELD(sk_chromosome, length, SK_INT), NULL,
     "Its length, along which crossovers fall evenly. By default 100,000,000 for each morgan, or "
     "that many if `morgans` is 0.",
     1, 2000000000, "bases"},
    {0}};

void sk_genome_init(sk_genome *genome, sk_chromosome *chromosomes, uint32_t chromosome_count,
                    uint32_t markers, sk_arena *arena)
{
    *genome = (sk_genome){chromosomes, chromosome_count};
    for (uint32_t c = 0; c < chromosome_count; c++) {
        chromosomes[c].start = genome->length;
        genome->length += chromosomes[c].length;
    }
    sk_locus *loci = chromosome_count > 0 ? sk_genome_spread(genome, markers, 0.5, arena) : NULL;
    sk_genome_add(genome, SK_MARKER_TRACK, "markers", loci, markers, arena);
    genome->seed = genome->words;
    genome->words += chromosome_count > 0;
}

void sk_genome_locate(const sk_genome *genome, sk_locus *locus)
{
    const sk_chromosome *chromosome = &genome->chromosomes[locus->chromosome];
    double share = locus->at > 0 ? locus->at / chromosome->morgans : 0;
    locus->base = chromosome->start +
                  sk_min((int64_t)floor(share * chromosome->length + 0.5), chromosome->length - 1);
}

sk_locus *sk_genome_spread(const sk_genome *genome, uint32_t count, double phase, sk_arena *arena)
{
    sk_locus *loci = sk_arena_alloc(arena, count, sizeof *loci);
    const sk_chromosome *on = genome->chromosomes;
    for (uint32_t i = 0; i < count && genome->chromosome_count > 0; i++) {
        int64_t base =
            sk_min((int64_t)((i + phase) * (double)genome->length / count), genome->length - 1);
        while (base >= on->start + on->length) {
            on++;
        }
        loci[i].chromosome = (int32_t)(on - genome->chromosomes);
        loci[i].at = (double)(base - on->start) * on->morgans / on->length;
        loci[i].base = base;
    }
    return loci;
}

static int by_place(const void *first, const void *second)
{
    const sk_locus *a = first, *b = second;
    return a->base != b->base ? (a->base > b->base ? 1 : -1) : strcmp(a->name, b->name);
}

/* With several entries to a locus, a search from the guide seldom takes a step. */
static void make_guide(sk_track *track, int64_t length, sk_arena *arena)
{
    while (length >> track->shift > 8 * (int64_t)track->count) {
        track->shift++;
    }
    size_t entries = (size_t)(length >> track->shift) + 1;
    uint32_t *guide = sk_arena_alloc(arena, entries, sizeof *guide);
    uint32_t locus = 0;
    for (size_t entry = 0; entry < entries; entry++) {
        while (locus < track->count && track->loci[locus].base < (int64_t)entry << track->shift) {
            locus++;
        }
        guide[entry] = locus;
    }
    track->guide = guide;
}

uint32_t sk_genome_add(sk_genome *genome, sk_track_sort sort, const char *name, sk_locus *loci,
                       uint32_t count, sk_arena *arena)
{
    if (genome->track_count == SK_MOST_TRACKS) {
        sk_fatal("a genome has no room for %s", name);
    }
    uint32_t words = sort == SK_TRAIT_TRACK ? (count + 1) / 2 : (count + 63) / 64;
    sk_track *track = &genome->tracks[genome->track_count];
    *track = (sk_track){name, sort, count, genome->words, words, loci};
    genome->words += words;
    if (loci && count > 0 && loci[0].name) {
        qsort(loci, count, sizeof *loci, by_place);
    }
    for (uint32_t i = 0; loci && i < count; i++) {
        track->fastest = fmax(track->fastest, loci[i].mutation);
    }
    if (loci && genome->chromosome_count > 0) {
        make_guide(track, genome->length, arena);
    }
    return genome->track_count++;
}
