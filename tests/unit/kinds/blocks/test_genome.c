/* Founders, crossover, mutation and what is inherited of learning. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "unit.h"
#include "world/creature.h"

enum { MOTHER, FATHER, CHILD };
enum { WIDTH = 5, HEIGHT = 3, BLOCKS = WIDTH * HEIGHT, BIRTHS = 3000 };

/* The mother is all neurons with weights of 0.25 on themselves, and has learned 0.5 more. The
 * father is all plant sensors with -0.25, and has learned nothing. */
static fixture *family(const char *more)
{
    fixture *world = bench_open(WIDTH, HEIGHT, more);
    for (int32_t x = 0; x <= CHILD; x++) {
        bench_add(world, x, 0);
    }
    for (uint32_t parent = MOTHER; parent <= FATHER; parent++) {
        sk_blocks_mind mind = bench_mind(world, parent);
        sk_blocks_levels *levels = bench_levels(world, parent);
        for (uint32_t block = 0; block < BLOCKS; block++) {
            size_t at = sk_weight_at(block, SK_BLOCK_SELF);
            mind.types[block] = parent == MOTHER ? SK_BLOCK_NEURON : SK_BLOCK_PLANT_HERE;
            mind.plants[block] = (uint8_t)parent;
            mind.innate[at] = parent == MOTHER ? 0.25F : -0.25F;
            levels->live[at] = parent == MOTHER ? 0.75F : -0.25F;
        }
        bench_rewire(world, parent, levels);
    }
    return world;
}

/* Returns the child's innate weights of each block on itself. */
static const float *bear(fixture *world, bool sexual)
{
    sk_population *population = world->population;
    sk_creature mother = sk_creature_at(population, MOTHER);
    sk_creature father = sk_creature_at(population, FATHER);
    sk_creature_inherit(population, sk_creature_at(population, CHILD), &mother,
                        sexual ? &father : NULL, sk_creature_stream(population));
    static float weights[BLOCKS];
    const float *innate = bench_mind(world, CHILD).innate;
    CU_ASSERT_EQUAL(
        memcmp(bench_levels(world, CHILD)->live, innate, SK_BLOCK_SOURCES * sizeof weights), 0);
    for (size_t block = 0; block < BLOCKS; block++) {
        weights[block] = innate[sk_weight_at(block, SK_BLOCK_SELF)];
    }
    return weights;
}

TEST(a_clone_inherits_the_stated_share_of_what_its_mother_learned)
{
    for (int halves = 0; halves <= 2; halves++) {
        fixture *world = family(", 'mutation': 0");
        world->config.plan.model.species->learning.inherit_acquired = halves / 2.0;
        const float *weights = bear(world, false);
        for (int block = 0; block < BLOCKS; block++) {
            CU_ASSERT_EQUAL(weights[block], 0.25 + 0.25 * halves);
            CU_ASSERT_EQUAL(bench_mind(world, CHILD).types[block], SK_BLOCK_NEURON);
        }
        fixture_close(world);
    }
}

TEST(what_two_parents_learned_is_averaged)
{
    fixture *world = family(", 'mutation': 0, 'learning': {'inherit_acquired': 1}");
    const float *weights = bear(world, true);
    for (int block = 0; block < BLOCKS; block++) {
        bool maternal = bench_mind(world, CHILD).types[block] == SK_BLOCK_NEURON;
        CU_ASSERT_EQUAL(weights[block], (maternal ? 0.25 : -0.25) + 0.5 / 2);
    }
    fixture_close(world);
}

static bool fills_a_rectangle(const uint8_t *sources, uint8_t parent)
{
    unsigned columns = 0, rows = 0;
    int count = 0;
    for (int block = 0; block < BLOCKS; block++) {
        if (sources[block] == parent) {
            columns |= 1U << block % WIDTH;
            rows |= 1U << block / WIDTH;
            count++;
        }
    }
    return count > 0 && count == (32 - __builtin_clz(columns) - __builtin_ctz(columns)) *
                                     (32 - __builtin_clz(rows) - __builtin_ctz(rows));
}

TEST(crossover_swaps_a_rectangle_of_whole_blocks_and_favours_neither_parent)
{
    fixture *world = family(", 'mutation': 0");
    int paternal[BLOCKS] = {0};
    int mixed = 0;
    for (int birth = 0; birth < BIRTHS; birth++) {
        const float *weights = bear(world, true);
        sk_blocks_mind child = bench_mind(world, CHILD);
        CU_ASSERT(fills_a_rectangle(child.plants, MOTHER) ||
                  fills_a_rectangle(child.plants, FATHER));
        mixed += memchr(child.plants, !child.plants[0], BLOCKS) != NULL;
        for (int block = 0; block < BLOCKS; block++) {
            bool his = child.plants[block] == FATHER;
            CU_ASSERT((weights[block] < 0) == his &&
                      (child.types[block] != SK_BLOCK_NEURON) == his);
            paternal[block] += his;
        }
    }
    for (int block = 0; block < BLOCKS; block++) {
        CU_ASSERT_DOUBLE_EQUAL(paternal[block], BIRTHS / 2.0, 140);
    }
    CU_ASSERT(mixed > 0.9 * BIRTHS);
    fixture_close(world);
}

TEST(weights_and_types_mutate_at_their_scaled_rates)
{
    fixture *world = family(", 'mutation': 4");
    bench_settings(world)->weight_step = 0.1;
    bench_settings(world)->type_mutation = 0.025;
    double changed = 0, squares = 0;
    int types[SK_BLOCK_TYPES] = {0};
    for (int birth = 0; birth < BIRTHS; birth++) {
        const float *weights = bear(world, false);
        for (int block = 0; block < BLOCKS; block++) {
            changed += weights[block] != 0.25F;
            squares += (weights[block] - 0.25) * (weights[block] - 0.25);
            types[bench_mind(world, CHILD).types[block]]++;
        }
    }
    CU_ASSERT_DOUBLE_EQUAL(changed / (BIRTHS * BLOCKS), 4 * 0.03, 0.008);
    CU_ASSERT_DOUBLE_EQUAL(sqrt(squares / changed), 0.1, 0.005);
    CU_ASSERT_DOUBLE_EQUAL(types[SK_BLOCK_NOTHING], BIRTHS * BLOCKS * 0.1 / 4, 170);
    for (int type = SK_BLOCK_DISTANCE; type < SK_BLOCK_TYPES; type++) {
        CU_ASSERT(type == SK_BLOCK_CUE ? types[type] == 0 : types[type] > 40);
    }
    fixture_close(world);
}

TEST(new_types_come_at_their_odds)
{
    fixture *world = fixture_open(
        "{'world': {'plants': {'fig': {'cues': ['a', 'b']}}}, 'species': {'a': {'kind': 'blocks',"
        " 'founders': {'count': 1}, 'blocks': {'type_mutation': 1, 'width': 32, 'height': 32,"
        " 'new_types': {'cue': 3, 'push': 1, 'eat': 0}}}}}");
    sk_blocks_mind mind = bench_mind(world, 0);
    sk_blocks_mutate(world->population->species, &mind, sk_creature_stream(world->population));
    int cues[SK_MOST_PLANTS] = {0}, pushes = 0;
    for (int block = 0; block < 1024; block++) {
        cues[mind.plants[block]] += mind.types[block] == SK_BLOCK_CUE;
        pushes += mind.types[block] == SK_BLOCK_PUSH;
    }
    CU_ASSERT_EQUAL(cues[0] + cues[1] + pushes, 1024);
    CU_ASSERT(abs(cues[0] - 384) < 50 && abs(cues[1] - 384) < 50);
    fixture_close(world);
}

/* Each block is marked with its own number, so a copy shows where it came from. */
TEST(duplication_copies_one_rectangle_whole_even_over_itself)
{
    fixture *world = family("");
    sk_blocks *blocks = bench_settings(world);
    blocks->weight_mutation = blocks->type_mutation = 0;
    blocks->duplication = 1;
    sk_blocks_mind mother = bench_mind(world, MOTHER);
    for (uint32_t block = 0; block < BLOCKS; block++) {
        mother.plants[block] = (uint8_t)block;
        mother.innate[sk_weight_at(block, SK_BLOCK_SELF)] = (float)block / 16;
    }
    int sizes[BLOCKS + 1] = {0};
    for (int birth = 0; birth < BIRTHS; birth++) {
        const float *weights = bear(world, false);
        int copied = 0, shift = 0;
        for (int block = 0; block < BLOCKS; block++) {
            int source = bench_mind(world, CHILD).plants[block];
            CU_ASSERT_EQUAL(weights[block], (float)source / 16);
            if (source != block) {
                CU_ASSERT(copied++ == 0 || source - block == shift);
                shift = source - block;
            }
        }
        sizes[copied]++;
    }
    CU_ASSERT(sizes[1] > 0 && sizes[12] > 0 && sizes[5] + sizes[7] + sizes[BLOCKS] == 0);
    fixture_close(world);
}

TEST(mutation_keeps_weights_in_range_and_those_from_off_the_grid_at_zero)
{
    fixture *world = family(", 'mutation': 1000");
    sk_blocks *blocks = bench_settings(world);
    blocks->weight_step = 10;
    bear(world, false);
    for (uint32_t i = 0; i < SK_BLOCK_SOURCES * BLOCKS; i++) {
        bool real = sk_block_source(blocks, i % BLOCKS, i / BLOCKS) >= 0;
        float size = fabsf(bench_mind(world, CHILD).innate[sk_weight_at(i % BLOCKS, i / BLOCKS)]);
        CU_ASSERT(real ? size > 0 && size <= 1 : size == 0);
    }
    fixture_close(world);
}

TEST(the_default_founder_has_eight_kinds_of_sensor_and_without_variation_is_a_clone)
{
    fixture *world = bench_open(8, 8, "");
    size_t size = world->population->species->mind_size;
    fixture_add(world, 0, 0, 0);
    fixture_add(world, 0, 1, 0);
    bench_settings(world)->variation = 0.2;
    fixture_add(world, 0, 2, 0);
    const void *first = sk_mind_at(world->population, 0);
    CU_ASSERT_EQUAL(memcmp(first, sk_mind_at(world->population, 1), size), 0);
    CU_ASSERT_NOT_EQUAL(memcmp(first, sk_mind_at(world->population, 2), size), 0);
    int kinds = 0;
    for (unsigned type = 0; type < SK_BLOCK_TYPES; type++) {
        kinds += sk_block_senses(type) && memchr(bench_mind(world, 0).types, (int)type, 64);
    }
    CU_ASSERT(kinds >= 8);
    fixture_close(world);
}
