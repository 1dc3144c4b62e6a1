#include "world/genes.h"

#include <math.h>
#include <string.h>

#include "base/maths.h"
#include "world/meiosis.h"

static sk_effect *effects_of(const sk_genome *genome, const sk_track *track, uint64_t *genes,
                             size_t side)
{
    return (sk_effect *)(genes + side * genome->words + track->offset);
}

static float as_effect(double value)
{
    /* Far from subnormal, where CPUs differ. */
    return fabs(value) < 1e-25 ? 0 : (float)sk_clamp(value, -SK_LARGEST_EFFECT, SK_LARGEST_EFFECT);
}

void sk_genes_found_markers(const sk_genome *genome, uint64_t *genes, sk_random *random)
{
    const sk_track *markers = &genome->tracks[0];
    memset(genes, 0, 2 * (size_t)genome->words * sizeof *genes);
    for (size_t side = 0; side < 2; side++) {
        for (int64_t word = 0; word < markers->words; word++) {
            int64_t bits = sk_min(64, markers->count - word * 64);
            genes[side * genome->words + (size_t)word] = sk_random_bits(random) >> (64 - bits);
        }
    }
}

static void found_bits(const sk_track *track, uint64_t *bits, sk_random *random)
{
    memset(bits, 0, track->words * sizeof *bits);
    for (uint32_t i = 0; i < track->count; i++) {
        double frequency = track->loci[i].frequency;
        bits[i / 64] |= (uint64_t)(frequency > 0 && sk_random_chance(random, frequency)) << i % 64;
    }
}

void sk_genes_found_bits(const sk_genome *genome, uint64_t *genes, sk_random *random)
{
    for (uint32_t k = 1; k < genome->track_count; k++) {
        const sk_track *track = &genome->tracks[k];
        if (track->sort != SK_TRAIT_TRACK) {
            found_bits(track, genes + track->offset, random);
            found_bits(track, genes + genome->words + track->offset, random);
        }
    }
}

/* The first site from this one on that mutates, or one that is not below `sites`. */
static uint64_t next_site(uint64_t site, uint64_t sites, double scale, sk_random *random)
{
    uint32_t gap = UINT32_MAX;
    while (gap == UINT32_MAX && site < sites) {
        site += gap = sk_random_scaled_gap(random, scale);
    }
    return site;
}

/* Sites are visited at the rate of the track's fastest locus, so a slower one lets some pass. */
static void mutate_locus(const sk_species *species, const sk_track *track, uint64_t *words,
                         uint64_t locus, double rate, sk_random *random)
{
    if (track->sort == SK_TRAIT_TRACK) {
        double step = species->traits[track->trait].mutation * species->mutation;
        sk_effect *effect = (sk_effect *)words + locus;
        *effect = as_effect(*effect + step * sk_random_normal(random));
        return;
    }
    double own =
        track->sort == SK_MARKER_TRACK ? rate : track->loci[locus].mutation * species->mutation;
    if (own >= rate || sk_random_chance(random, own / rate)) {
        uint64_t bit = UINT64_C(1) << locus % 64;
        words[locus / 64] = track->one_way ? words[locus / 64] | bit : words[locus / 64] ^ bit;
    }
}

static __attribute__((noinline)) void mutate_sites(const sk_species *species, const sk_track *track,
                                                   uint64_t *genes, uint64_t sites, double rate,
                                                   sk_random *random)
{
    double scale = sk_random_gap_scale(rate);
    for (uint64_t site = next_site(0, sites, scale, random); site < sites;
         site = next_site(site + 1, sites, scale, random)) {
        uint64_t *haplotype = genes + site / track->count * species->genome.words;
        mutate_locus(species, track, haplotype + track->offset, site % track->count, rate, random);
    }
}

/* One draw settles most births: it is the one that the first gap would take, and a draw above the
 * expected number of mutations always puts the first of them past the end. */
static inline void mutate_track(const sk_species *species, const sk_track *track, uint64_t *genes,
                                uint32_t count, double rate, sk_random *random)
{
    uint64_t sites = 2 * (uint64_t)track->count * count;
    sk_random ahead = *random;
    if (sk_random_unit(&ahead) >= (double)sites * rate) {
        *random = ahead;
    } else {
        mutate_sites(species, track, genes, sites, rate, random);
    }
}

static double mutation_rate(const sk_species *species, const sk_track *track)
{
    if (track->sort != SK_TRAIT_TRACK) {
        return sk_clamp(track->fastest * species->mutation, 0, 1);
    }
    const sk_trait *trait = &species->traits[track->trait];
    return trait->mutation * species->mutation > 0 ? trait->locus_mutation : 0;
}

void sk_genes_mutate(const sk_species *species, uint64_t *genes, uint32_t count, sk_random *random)
{
    const sk_genome *genome = &species->genome;
    mutate_track(species, &genome->tracks[0], genes, count, species->markers.mutation, random);
    for (uint32_t k = 1; k < genome->track_count; k++) {
        const sk_track *track = &genome->tracks[k];
        mutate_track(species, track, genes, count, mutation_rate(species, track), random);
    }
}

static const char *fault_in_track(const sk_track *track, const uint64_t *words)
{
    if (track->sort != SK_TRAIT_TRACK) {
        bool spills = track->count % 64 && words[track->count / 64] >> track->count % 64;
        return spills ? "has more alleles than loci" : NULL;
    }
    bool sound = true;
    for (uint32_t i = 0; i < 2 * track->words; i++) {
        sound &= fabsf(((const sk_effect *)words)[i]) <= SK_LARGEST_EFFECT;
    }
    return sound ? NULL : "has an allele of a trait that is out of range";
}

const char *sk_genes_fault(const sk_genome *genome, const uint64_t *genes)
{
    const char *fault = NULL;
    for (unsigned side = 0; side < 2; side++) {
        for (uint32_t k = 0; k < genome->track_count && !fault; k++) {
            const sk_track *track = &genome->tracks[k];
            fault = fault_in_track(track, sk_track_bits(genome, track, genes, side));
        }
        if (genome->chromosome_count > 0 &&
            genes[side * genome->words + genome->seed] >> SK_SEED_BITS) {
            fault = "has a seed of meiosis that is out of range";
        }
    }
    return fault;
}

void sk_genes_adopt(const sk_species *species, uint64_t *genes, const sk_specimen *specimen,
                    bool with_markers)
{
    const sk_genome *genome = &species->genome;
    for (uint32_t t = 0; t < species->trait_count; t++) {
        if (genome->of_trait[t] && !isnan(specimen->traits[t])) {
            sk_genes_shift(genome, t, genes, specimen->traits[t]);
        }
    }
    for (size_t word = 0; specimen->genes && word < 2 * (size_t)genome->words; word++) {
        if (with_markers || word % genome->words >= genome->tracks[0].words) {
            genes[word] ^= (genes[word] ^ specimen->genes[word]) & specimen->known[word];
        }
    }
}

/* Each has four sums, in one order on every machine. Even so each addition waits for the one
 * before, so several creatures can be summed side by side. */
enum { ABREAST = 4 };

SK_ALWAYS_INLINE void add_up(const sk_genome *genome, uint32_t t, const uint64_t *genes,
                             double *values, size_t creatures)
{
    typedef float singles __attribute__((vector_size(4 * sizeof(float))));
    typedef double doubles __attribute__((vector_size(4 * sizeof(double))));
    const sk_track *track = &genome->tracks[genome->of_trait[t]];
    const sk_effect *hers = sk_track_effects(genome, track, genes, 0);
    const sk_effect *his = sk_track_effects(genome, track, genes, 1);
    size_t row = 2 * (size_t)(his - hers), whole = track->count / 4 * 4;
    doubles sums[ABREAST] = {{0}};
    for (size_t i = 0; i < whole; i += 4) {
        for (size_t k = 0; k < creatures; k++) {
            singles a, b;
            memcpy(&a, hers + k * row + i, sizeof a);
            memcpy(&b, his + k * row + i, sizeof b);
            a += b;
            sums[k] += (doubles){a[0], a[1], a[2], a[3]};
        }
    }
    for (size_t k = 0; k < creatures; k++) {
        values[k] = (sums[k][0] + sums[k][2]) + (sums[k][1] + sums[k][3]);
    }
    for (size_t i = whole; i < track->count; i++) {
        for (size_t k = 0; k < creatures; k++) {
            values[k] += hers[k * row + i] + his[k * row + i];
        }
    }
}

double sk_genetic_value(const sk_genome *genome, uint32_t t, const uint64_t *genes)
{
    double value = 0;
    add_up(genome, t, genes, &value, 1);
    return value;
}

static inline void express_all(const sk_newborns *all)
{
    const sk_genome *genome = &all->species->genome;
    const sk_trait trait = all->species->traits[all->t];
    size_t row = 2 * (size_t)genome->words, i = 0;
    for (; trait.noise == 0 && i + ABREAST <= all->count; i += ABREAST) {
        double values[ABREAST];
        add_up(genome, all->t, all->genes + i * row, values, ABREAST);
        for (size_t k = 0; k < ABREAST; k++) {
            all->values[(i + k) * all->stride] = (float)sk_clamp(values[k], trait.min, trait.max);
        }
    }
    for (; i < all->count; i++) {
        all->values[i * all->stride] =
            sk_genes_express(all->species, all->t, all->genes + i * row, all->random);
    }
}

SK_FOR_EACH_CPU(sk_genes_express_all, express_all, const sk_newborns *)

/* The last locus takes up what rounding left over, or a sight of 4 could add up to 3.9999998. */
void sk_genes_shift(const sk_genome *genome, uint32_t t, uint64_t *genes, double value)
{
    const sk_track *track = &genome->tracks[genome->of_trait[t]];
    const uint32_t firsts[] = {0, track->count - 1};
    for (size_t pass = 0; pass < SK_COUNT(firsts); pass++) {
        double step =
            (value - sk_genetic_value(genome, t, genes)) / (2 * (track->count - firsts[pass]));
        for (size_t side = 0; side < 2; side++) {
            sk_effect *effects = effects_of(genome, track, genes, side);
            for (uint32_t i = firsts[pass]; i < track->count; i++) {
                effects[i] = as_effect(effects[i] + step);
            }
        }
    }
}

void sk_genes_found_trait(const sk_genome *genome, uint32_t t, uint64_t *genes, double mean,
                          double deviation, sk_random *random)
{
    const sk_track *track = &genome->tracks[genome->of_trait[t]];
    double each = deviation / sqrt(2.0 * track->count);
    for (size_t side = 0; side < 2; side++) {
        sk_effect *effects = effects_of(genome, track, genes, side);
        for (uint32_t i = 0; i < track->count; i++) {
            effects[i] = each > 0 ? as_effect(each * sk_random_normal(random)) : 0;
        }
    }
    sk_genes_shift(genome, t, genes, mean + sk_genetic_value(genome, t, genes));
}
