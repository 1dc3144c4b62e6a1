#include "world/genes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "world/meiosis.h"

/* A count of markers that fills one word and part of the next. */
enum { MARKERS = 70, MOST_WORDS = 400 };

#define MAP "'chromosomes': [{'morgans': 2}, {'morgans': 0}, {'morgans': 3, 'length': 40}], "
#define BEAK "'own_traits': {'beak': {'loci': 37, 'variation': 1}}"

static fixture *species_with(const char *settings)
{
    return fixture_open("{'species': {'a': {'kind': 'wright_fisher', 'markers': {'count': %d},"
                        " 'wright_fisher': {'size': 1000}, %s}}}",
                        MARKERS, settings);
}

static double allele(const sk_genome *genome, const sk_track *track, const uint64_t *genes,
                     unsigned side, uint32_t locus)
{
    return track->sort == SK_TRAIT_TRACK ? sk_track_effects(genome, track, genes, side)[locus]
                                         : (float)sk_allele(genome, track, genes, side, locus);
}

/* Every allele is the number of its side. */
static void make_hybrid(const sk_genome *genome, uint64_t *genes)
{
    memset(genes, 0, MOST_WORDS * sizeof *genes);
    for (const sk_track *track = genome->tracks; track < genome->tracks + genome->track_count;
         track++) {
        uint64_t *words = genes + genome->words + track->offset;
        for (uint32_t i = 0; i < track->count; i++) {
            if (track->sort == SK_TRAIT_TRACK) {
                ((sk_effect *)words)[i] = 1;
            } else {
                words[i / 64] |= UINT64_C(1) << i % 64;
            }
        }
    }
}

TEST(founders_start_near_one_half_and_counting_matches_brute_force)
{
    fixture *world = species_with(MAP BEAK);
    const sk_genome *genome = &world->population->species->genome;
    const sk_pool *pool = &world->population->living;
    double totals[MARKERS + 1] = {0};
    sk_markers_count(genome, pool->genes, pool->count, totals);
    for (uint32_t marker = 0; marker < MARKERS; marker++) {
        unsigned expected = 0;
        for (uint32_t slot = 0; slot < pool->count; slot++) {
            expected += sk_copies(genome, genome->tracks, sk_pool_at(pool, slot).genes, marker);
        }
        CU_ASSERT_EQUAL(totals[marker], expected);
        CU_ASSERT(expected > 890 && expected < 1110);
    }
    CU_ASSERT_EQUAL(totals[MARKERS], 0);
    memset(pool->genes, 0xff, pool->count * pool->gene_words * sizeof *pool->genes);
    double full[MARKERS] = {0};
    sk_markers_count(genome, pool->genes, pool->count, full);
    CU_ASSERT_EQUAL(full[MARKERS - 1], 2000);
    fixture_close(world);
}

static unsigned side_at(const sk_crossovers *crossovers, int64_t base)
{
    unsigned side = crossovers->first;
    for (uint32_t k = 0; k < crossovers->count; k++) {
        side ^= crossovers->at[k] <= base;
    }
    return side;
}

TEST(the_crossovers_found_again_are_those_that_made_every_locus_of_the_gamete)
{
    fixture *world = species_with(MAP BEAK ", 'loci': {'p': {'at': 2}, 'q': {'at': 0},"
                                           " 'r': {'chromosome': 2, 'at': 1.5}}");
    const sk_genome *genome = &world->population->species->genome;
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    uint64_t parent[MOST_WORDS], child[MOST_WORDS] = {0};
    make_hybrid(genome, parent);
    unsigned wrong = 0, disordered = 0, on_the_second = 0;
    for (int i = 0; i < 2000; i++) {
        sk_crossovers crossovers;
        sk_meiosis(genome, child + genome->words, parent, &random);
        sk_crossovers_of(genome, child, 1, &crossovers);
        for (uint32_t k = 0; k < crossovers.count; k++) {
            int64_t at = crossovers.at[k];
            disordered += at <= (k > 0 ? crossovers.at[k - 1] : 0) || at >= genome->length;
            on_the_second += at > genome->chromosomes[1].start && at < genome->chromosomes[2].start;
        }
        for (const sk_track *track = genome->tracks; track < genome->tracks + 3; track++) {
            for (uint32_t locus = 0; locus < track->count; locus++) {
                wrong += allele(genome, track, child, 1, locus) !=
                         side_at(&crossovers, track->loci[locus].base);
            }
        }
        wrong += sk_genes_fault(genome, child) != NULL;
    }
    CU_ASSERT_EQUAL(genome->track_count, 3);
    CU_ASSERT_EQUAL(wrong, 0);
    CU_ASSERT_EQUAL(disordered, 0);
    CU_ASSERT_EQUAL(on_the_second, 0);
    fixture_close(world);
}

TEST(without_chromosomes_every_locus_assorts_freely)
{
    fixture *world = species_with("'own_traits': {'beak': {'loci': 71}}");
    const sk_genome *genome = &world->population->species->genome;
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    uint64_t parent[MOST_WORDS], child[MOST_WORDS];
    make_hybrid(genome, parent);
    double squares = 0, loci = MARKERS + 71;
    for (int i = 0; i < 4000; i++) {
        sk_meiosis(genome, child, parent, &random);
        double deviation = -loci / 2;
        for (const sk_track *track = genome->tracks; track < genome->tracks + 2; track++) {
            for (uint32_t locus = 0; locus < track->count; locus++) {
                deviation += allele(genome, track, child, 0, locus);
            }
        }
        squares += deviation * deviation;
    }
    CU_ASSERT_DOUBLE_EQUAL(squares / 4000, loci / 4, 4);
    fixture_close(world);
}

TEST(a_clone_has_its_mother_s_genes)
{
    fixture *world = species_with(MAP BEAK ", 'reproduction': 'clonal'");
    sk_species *species = &world->config.plan.model.species[0];
    species->markers.mutation = 0;
    const sk_pool *pool = &world->population->living;
    size_t size = pool->gene_words * sizeof *pool->genes;
    uint64_t *before = sk_copy(pool->genes, size * pool->count);
    fixture_tick(world, 1);
    for (uint32_t slot = 0; slot < pool->count; slot++) {
        sk_creature child = sk_pool_at(pool, slot);
        CU_ASSERT_EQUAL(
            memcmp(child.genes, before + (size_t)child.life->mother * pool->gene_words, size), 0);
    }
    free(before);
    fixture_close(world);
}

/* Sums, on each side, the sizes of what mutation makes of a track of zeros. */
static void mutate_zeros(const sk_species *species, uint32_t k, uint32_t first, uint32_t end,
                         int births, double squares[2])
{
    const sk_genome *genome = &species->genome;
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    unsigned faults = 0;
    squares[0] = squares[1] = 0;
    for (int i = 0; i < births; i++) {
        uint64_t child[MOST_WORDS] = {0};
        sk_genes_mutate(species, child, 1, &random);
        faults += sk_genes_fault(genome, child) != NULL;
        for (uint32_t n = 2 * first; n < 2 * end; n++) {
            squares[n % 2] += pow(allele(genome, &genome->tracks[k], child, n % 2, n / 2), 2);
        }
    }
    CU_ASSERT_EQUAL(faults, 0);
}

TEST(both_copies_of_a_marker_mutate_at_the_stated_rate)
{
    static const double rates[] = {0.001, 0.05, 1};
    fixture *world = species_with(MAP BEAK);
    sk_species *species = &world->config.plan.model.species[0];
    for (size_t r = 0; r < SK_COUNT(rates); r++) {
        double flips[2];
        species->markers.mutation = rates[r];
        mutate_zeros(species, 0, 0, MARKERS, (int)(40 / rates[r]), flips);
        CU_ASSERT_DOUBLE_EQUAL(flips[0], 40 * MARKERS, 260);
        CU_ASSERT_DOUBLE_EQUAL(flips[1], 40 * MARKERS, 260);
    }
    fixture_close(world);
}

TEST(each_selected_locus_mutates_at_its_own_rate_times_the_species)
{
    static const double expected[] = {0, 400, 4000};
    fixture *world = species_with(
        "'mutation': 2, 'loci': {'p': {}, 'q': {'mutation': 0.01}, 'r': {'mutation': 0.1}}");
    for (uint32_t locus = 0; locus < 3; locus++) {
        double flips[2];
        mutate_zeros(world->population->species, 1, locus, locus + 1, 10000, flips);
        CU_ASSERT_DOUBLE_EQUAL(flips[0] + flips[1], expected[locus], 4 * sqrt(expected[locus]));
    }
    fixture_close(world);
}

TEST(a_trait_gains_the_stated_variance_from_mutation)
{
    fixture *world = species_with("'mutation': 2, 'own_traits': {'beak': {'loci': 37,"
                                  " 'locus_mutation': 0.05, 'mutation': 0.3}}");
    double squares[2], expected = 5000 * 37 * 0.05 * 0.6 * 0.6;
    mutate_zeros(world->population->species, 1, 0, 37, 5000, squares);
    CU_ASSERT_DOUBLE_EQUAL(squares[0], expected, 0.08 * expected);
    CU_ASSERT_DOUBLE_EQUAL(squares[1], expected, 0.08 * expected);
    fixture_close(world);
}

TEST(founders_without_variation_show_exactly_the_initial_value)
{
    static const float values[] = {1, 4, 0.05F, 600, -3, 1e9F};
    for (int loci = 1; loci < 50; loci += 3) {
        fixture *world = fixture_open("{'species': {'a': {'kind': 'wright_fisher', 'wright_fisher':"
                                      " {'size': 1}, 'traits': {'dispersal': {'loci': %d}}}}}",
                                      loci);
        const sk_genome *genome = &world->population->species->genome;
        uint64_t *genes = world->population->living.genes;
        for (size_t i = 0; i < SK_COUNT(values); i++) {
            sk_genes_found_trait(genome, SK_DISPERSAL, genes, values[i], 0, NULL);
            CU_ASSERT_EQUAL((float)sk_genetic_value(genome, SK_DISPERSAL, genes), values[i]);
        }
        fixture_close(world);
    }
}

TEST(damaged_genes_fail_verification)
{
    fixture *world = species_with(MAP BEAK);
    const sk_genome *genome = &world->population->species->genome;
    const uint32_t words[] = {1, genome->seed, genome->tracks[1].offset};
    for (size_t i = 0; i < SK_COUNT(words); i++) {
        sk_error error;
        uint64_t *word = world->population->living.genes + genome->words + words[i], was = *word;
        *word = UINT64_MAX;
        CU_ASSERT_EQUAL(sk_island_verify(world->island, &error), SK_FAILED);
        *word = was;
        CU_ASSERT_EQUAL(sk_island_verify(world->island, &error), SK_OK);
    }
    fixture_close(world);
}
