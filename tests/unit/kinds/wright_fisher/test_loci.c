#include <math.h>

#include "fixture.h"
#include "kinds/wright_fisher/loci.h"
#include "world/group_draw.h"

enum { SIZE = 20000 };

#define CONFIG                                                                                     \
    "{'islands': {'count': 2, 'habitats': ['dark', 'pale']}, 'migration': {'probability': 0},"     \
    " 'world': {'width': 1, 'height': 1}, 'habitats': {'dark': {}, 'pale': {}},"                   \
    " 'species': {'a': {'kind': 'wright_fisher', 'markers': {'count': 0} %s,"                      \
    " 'wright_fisher': {'size': %d, 'loci': {%s}}}}}"

static double frequency(const fixture *world, int locus)
{
    double copies[SK_MOST_LOCI];
    sk_loci_report(world->population, copies);
    return copies[locus] / (2 * world->population->living.count);
}

/* Five standard deviations of founding and one generation, at their greatest. */
#define ASSERT_NEAR(value, expected) CU_ASSERT_DOUBLE_EQUAL(value, expected, 5 * sqrt(0.25 / SIZE))

static double after_a_generation(const char *species, const char *loci)
{
    fixture *world = fixture_open(CONFIG, species, SIZE, loci);
    fixture_tick(world, 1);
    double found = frequency(world, 0);
    fixture_close(world);
    return found;
}

TEST(selection_moves_a_frequency_as_dominance_says)
{
    ASSERT_NEAR(after_a_generation("", "'x': {'selection': 2, 'dominance': 0}"), 1.0 / 1.5);
    ASSERT_NEAR(after_a_generation("", "'x': {'selection': 2, 'dominance': 1}"), 1.5 / 2.5);
    ASSERT_NEAR(after_a_generation("", "'x': {'selection': -1, 'dominance': 0}"), 0.25 / 0.75);
    ASSERT_NEAR(after_a_generation("", "'x': {'frequency': 0.2}"), 0.2);
}

TEST(fitness_is_that_of_the_islands_habitat)
{
    ASSERT_NEAR(after_a_generation("", "'x': {'selection': {'dark': 2, 'pale': -1}}"), 1.25 / 2);
    ASSERT_NEAR(after_a_generation("", "'x': {'selection': {'pale': -1}}"), 0.5);
}

TEST(mutation_is_scaled_by_the_species)
{
    ASSERT_NEAR(after_a_generation("", "'x': {'frequency': 0, 'mutation': 0.2}"), 0.2);
    CU_ASSERT_EQUAL(after_a_generation(", 'mutation': 0", "'x': {'frequency': 0, 'mutation': 0.2}"),
                    0);
}

TEST(founder_groups_give_exact_copies_and_loci_are_ordered_by_name)
{
    fixture *world =
        fixture_open(CONFIG, ", 'founders': [{'count': 1, 'genome': {'z': [1, 0]}}, {'count': 9}]",
                     10, "'z': {'frequency': 0}, 'y': {'frequency': 1}");
    CU_ASSERT_EQUAL(frequency(world, 0), 18.0 / 20);
    CU_ASSERT_EQUAL(frequency(world, 1), 1.0 / 20);
    CU_ASSERT_STRING_EQUAL(world->population->species->statistics[1].name,
                           "wright_fisher_allele_count_z");
    fixture_close(world);
}

TEST(without_heredity_groups_count_by_their_size_on_the_island)
{
    ASSERT_NEAR(after_a_generation(
                    ", 'heredity': false, 'founders': [{'count': 10, 'genome': {'x': [1, 1]}},"
                    " {'count': 90}, {'count': 500, 'islands': [1], 'genome': {'x': [1, 1]}}]",
                    "'x': {'frequency': 0}"),
                0.1);
}

TEST(without_heredity_an_island_with_no_group_draws_evenly_from_the_others)
{
    fixture *world =
        fixture_open(CONFIG,
                     ", 'heredity': false, 'founders': [{'count': 0}, {'count': 1, 'islands': [1]},"
                     " {'count': 500, 'islands': [1]}]",
                     SIZE, "");
    int drawn[3] = {0};
    for (int i = 0; i < SIZE; i++) {
        sk_random *random = &world->population->island->streams[SK_STREAM_FOUNDING];
        drawn[sk_group_draw(world->population, random) - world->population->species->groups]++;
    }
    CU_ASSERT_EQUAL(drawn[0], 0);
    ASSERT_NEAR((double)drawn[1] / SIZE, 0.5);
    fixture_close(world);
}

/* The share of the young whose mother gave them allele 1 at both loci. */
static double kept_together(const char *species)
{
    fixture *world = fixture_open(CONFIG, species, SIZE, "'x': {}, 'y': {}");
    fixture_tick(world, 1);
    double count = 0;
    for (uint32_t slot = 0; slot < SIZE; slot++) {
        const uint8_t *alleles = sk_mind_at(world->population, slot);
        count += alleles[0] && alleles[2];
    }
    fixture_close(world);
    return count / SIZE;
}

#define HYBRIDS ", 'founders': {'count': 5, 'genome': {'x': [1, 0], 'y': [1, 0]}}"

TEST(loci_assort_freely_with_sex_and_not_at_all_in_clones)
{
    ASSERT_NEAR(kept_together(HYBRIDS), 0.25);
    CU_ASSERT_EQUAL(kept_together(HYBRIDS ", 'reproduction': 'clonal'"), 1);
}

TEST(those_of_no_fitness_never_breed_and_an_island_of_them_dies_out)
{
    CU_ASSERT_EQUAL(after_a_generation("", "'x': {'selection': -1, 'dominance': 1}"), 0);
    fixture *world = fixture_open(CONFIG, "", 10, "'x': {'selection': -1, 'frequency': 1}");
    fixture_tick(world, 2);
    CU_ASSERT_EQUAL(world->population->living.count, 0);
    fixture_close(world);
}

TEST(a_neutral_species_has_no_mind_and_no_scratch)
{
    fixture *world = fixture_open(CONFIG, "", 10, "");
    CU_ASSERT_EQUAL(
        world->population->species->mind_size + world->population->species->scratch_size, 0);
    fixture_close(world);
}

#define REFUSED(loci, message) ASSERT_CONTAINS(fixture_refusal(CONFIG, "", 10, loci), message)

TEST(a_bad_locus_is_refused)
{
    REFUSED("'x': {'selection': -2}",
            "species.a.wright_fisher.loci.x.selection: expected a number from -1");
    REFUSED("'x': {'selection': {'drak': 1}}", "\"dark\"");
    REFUSED("'x': {'selection': -0.6, 'dominance': 2}", "1 + hs is below 0");
    REFUSED("'x': {'dominence': 1}", "\"dominance\"");
    REFUSED("'x/y': {}", "letters, digits and _");
}
