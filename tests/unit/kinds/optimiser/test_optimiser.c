#include <math.h>
#include <string.h>

#include "fixture.h"
#include "kinds/optimiser/optimiser.h"

enum { SIZE = 20000 };

#define CONFIG                                                                                     \
    "{'world': {'width': 1, 'height': 1}, 'events': [%s],"                                         \
    " 'species': {'a': {'kind': 'optimiser' %s, 'optimiser': {'size': %d, %s}}}}"
#define ZEROS "{'count': 10000, 'genome': {'genes': [0, 0, 0, 0]}}"
#define ONES "{'count': 10000, 'genome': {'genes': [1, 1, 1, 1]}}"
#define UNSELECTED "'length': 4, 'tournament': 1, 'elites': 0"

/* Five standard deviations of a share, over founding and one generation. */
#define ASSERT_NEAR(value, expected) CU_ASSERT_DOUBLE_EQUAL(value, expected, 5 * sqrt(0.5 / SIZE))

static fixture *after(int ticks, const char *species, int size, const char *keys)
{
    fixture *world = fixture_open(CONFIG, "", species, size, keys);
    fixture_tick(world, ticks);
    return world;
}

static const sk_candidate *at(const fixture *world, uint32_t slot)
{
    return sk_mind_at(world->population, slot);
}

static double statistic(const fixture *world, int which)
{
    double values[] = {NAN, NAN, (double)sk_counters_of(world->population)[which]};
    sk_kind_optimiser.report(world->population, values);
    return values[which];
}

static double first_mean(const char *species, const char *keys)
{
    fixture *world = after(1, species, SIZE, keys);
    double mean = statistic(world, SK_OPTIMISER_MEAN);
    fixture_close(world);
    return mean;
}

TEST(selection_moves_the_mean_as_theory_says)
{
#define PLAIN "'length': 1, 'elites': 0, 'mutations': 0, 'crossover_rate': 0"
    ASSERT_NEAR(first_mean("", PLAIN ", 'tournament': 1"), 1.0 / 2);
    ASSERT_NEAR(first_mean("", PLAIN ", 'tournament': 3"), 3.0 / 4);
    ASSERT_NEAR(first_mean("", PLAIN ", 'tournament': 4, 'goal': 'minimise'"), 1.0 / 5);
    ASSERT_NEAR(first_mean("", PLAIN ", 'selection': 'proportional'"), 2.0 / 3);
    ASSERT_NEAR(first_mean(", 'heredity': false", PLAIN), 1.0 / 2);
}

TEST(mutation_is_by_the_genome_and_scaled_by_the_species)
{
    const char *keys = UNSELECTED ", 'genes': 'bit', 'mutations': 0.4";
    ASSERT_NEAR(first_mean(", 'founders': " ZEROS, keys), 0.4);
    ASSERT_NEAR(first_mean(", 'mutation': 0.5, 'founders': " ZEROS, keys), 0.2);
}

/* The share of children whose first and last genes come from unlike founders. */
static double share_crossed(const char *keys)
{
    fixture *world = after(1, ", 'mutation': 0, 'founders': [" ZEROS ", " ONES "]", SIZE, keys);
    double crossed = 0;
    for (uint32_t slot = 0; slot < SIZE; slot++) {
        crossed += (at(world, slot)->genes[0] > 0.5) != (at(world, slot)->genes[3] > 0.5);
    }
    fixture_close(world);
    return crossed / SIZE;
}

TEST(each_crossover_parts_genes_as_often_as_it_should)
{
    ASSERT_NEAR(share_crossed(UNSELECTED ", 'crossover': 'one_point'"), 0.9 / 2);
    ASSERT_NEAR(share_crossed(UNSELECTED ", 'crossover': 'uniform'"), 0.9 / 4);
    ASSERT_NEAR(share_crossed(UNSELECTED ", 'crossover_rate': 0.4"), 0.4 / 4);
}

TEST(genes_stay_whole_and_within_their_own_bounds)
{
    fixture *world = after(20, "", 50,
                           "'genes': 'integer', 'length': 3, 'low': [-2e9, 5, -1], 'step': 10,"
                           " 'high': [2e9, 5, 3], 'mutations': 2, 'tournament': 1");
    for (uint32_t slot = 0; slot < 50; slot++) {
        const double *genes = at(world, slot)->genes;
        CU_ASSERT(fabs(genes[0]) <= 2e9 && genes[0] == floor(genes[0]));
        CU_ASSERT(genes[1] == 5 && fabs(genes[2] - 1) <= 2 && genes[2] == floor(genes[2]));
    }
    fixture_close(world);
}

TEST(the_elites_are_the_best_and_are_not_evaluated_again)
{
    fixture *world = after(1, "", 30, "'elites': 4, 'mutations': 10, 'tournament': 1");
    for (int tick = 0; tick < 20; tick++) {
        double before[30];
        for (uint32_t slot = 0; slot < 30; slot++) {
            before[slot] = at(world, slot)->fitness;
        }
        fixture_tick(world, 1);
        for (uint32_t elite = 0; elite < 4; elite++) {
            uint32_t better = 0, same = 0;
            for (uint32_t slot = 0; slot < 30; slot++) {
                better += before[slot] > at(world, elite)->fitness;
                same += before[slot] == at(world, elite)->fitness;
            }
            CU_ASSERT(same > 0 && better <= elite);
        }
    }
    CU_ASSERT_EQUAL(statistic(world, SK_OPTIMISER_EVALUATIONS), 30 + 21 * 26);
    fixture_close(world);
}

static double evaluations_in_3_ticks(const char *event, const char *keys)
{
    fixture *world = fixture_open(CONFIG, event, "", 10, keys);
    fixture_tick(world, 1);
    fixture_reload(world);
    fixture_tick(world, 2);
    double count = statistic(world, SK_OPTIMISER_EVALUATIONS);
    fixture_close(world);
    return count;
}

TEST(a_fitness_is_found_again_only_if_it_may_have_changed)
{
    const char *noise = "{'at': 2, 'set': {'species.a.optimiser.sum.noise': 1}}";
    const char *step = "{'at': 2, 'set': {'species.a.optimiser.step': 1}}";
    const char *genes = "{'at': 2, 'alter': {'genome': {'genes': [0.125]}}}";
    CU_ASSERT_EQUAL(evaluations_in_3_ticks(step, "'length': 1"), 10 + 3 * 9);
    CU_ASSERT_EQUAL(evaluations_in_3_ticks(noise, "'length': 1"), 20 + 3 * 9);
    CU_ASSERT_EQUAL(evaluations_in_3_ticks(genes, "'length': 1"), 20 + 3 * 9);
    CU_ASSERT_EQUAL(evaluations_in_3_ticks("", "'reevaluate': true"), 10 + 3 * 10);
}

TEST(an_empty_island_stays_empty_and_one_founder_fills_it)
{
    fixture *world = after(2, ", 'founders': {'count': 0}", 10, "'elites': 3");
    CU_ASSERT_EQUAL(sk_living_count(world->population), 0);
    fixture_close(world);
    world = after(1, ", 'founders': {'count': 1}", 10,
                  "'elites': 3, 'length': 1, 'crossover': 'one_point'");
    CU_ASSERT_EQUAL(sk_living_count(world->population), 10);
    fixture_close(world);
}

#define REFUSED(species, keys, message)                                                            \
    ASSERT_CONTAINS(fixture_refusal(CONFIG, "", species, 10, keys), message)

TEST(bad_settings_are_refused)
{
    REFUSED("", "'fitness': 'sun'", "\"sum\"");
    REFUSED("", "'fitness': 3", "optimiser.fitness: expected");
    REFUSED("", "'sum': {'nose': 1}", "\"noise\"");
    REFUSED("", "'elites': 10", "no room for children");
    REFUSED("", "'goal': 'minimise', 'selection': 'proportional'", "cannot minimise");
    REFUSED("", "'low': [0, 0]", "has 2 bounds, but the length is 10");
    REFUSED("", "'length': 2, 'low': [0, 'x']", "optimiser.low[1]");
    REFUSED("", "'low': 2", "2 is above `high`");
    REFUSED("", "'genes': 'integer', 'high': 1.5", "optimiser.high");
    REFUSED("", "'genes': 'bit', 'high': 3", "a bit is from 0 to 1");
    REFUSED(", 'founders': {'genome': {'genes': [2]}}", "'length': 1", "gene 0 must be a number");
    REFUSED(", 'mainland': {}", "'length': 1", "a.mainland: the optimiser kind cannot honour");
    REFUSED(", 'loci': {'x': {}}", "'length': 1", "a.loci: the optimiser kind cannot honour");
}
