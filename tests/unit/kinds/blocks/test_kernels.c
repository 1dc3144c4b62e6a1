/* Every vector kernel that this CPU runs, against the scalar reference. */
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "unit.h"
#include "world/creature.h"

/* Half are of any size down to the tiny, where flushing to zero decides the result. */
static float level(sk_random *random)
{
    float value = (float)sk_random_between(random, -1.2, 1.2);
    uint32_t halvings = sk_random_below(random, 44);
    return sk_blocks_limit(halvings < 22 ? value / (float)(1U << halvings) : value);
}

static void scramble(fixture *world, sk_random *random)
{
    const sk_blocks *blocks = bench_settings(world);
    sk_blocks_mind mind = bench_mind(world, 0);
    for (uint32_t block = 0; block < blocks->count; block++) {
        uint32_t type = sk_random_below(random, 2 * SK_BLOCK_TYPES);
        mind.types[block] = type < SK_BLOCK_TYPES ? (uint8_t)type : SK_BLOCK_NEURON;
        mind.broken[block] = sk_random_chance(random, 0.05);
        mind.signals[block] = level(random);
        mind.sent[block] = level(random);
        mind.received[block] = level(random);
        for (unsigned plane = 0; plane < SK_BLOCK_SOURCES; plane++) {
            if (sk_block_source(blocks, block, plane) >= 0) {
                mind.live[plane * blocks->padded + block] = level(random);
                mind.innate[plane * blocks->padded + block] = level(random);
            }
        }
    }
    sk_creature_settle(world->population->species, sk_creature_at(world->population, 0));
}

static void compare(fixture *world, sk_simd simd, sk_random *random)
{
    const sk_blocks *blocks = bench_settings(world);
    size_t size = world->population->species->mind_size;
    const sk_blocks_kernels kernels[2] = {sk_blocks_choose_kernels(blocks, SK_SIMD_SCALAR),
                                          sk_blocks_choose_kernels(blocks, simd)};
    CU_ASSERT(kernels[0].signal != kernels[1].signal);
    void *minds[2] = {sk_mind_at(world->population, 0), sk_alloc_aligned(1, size)};
    memcpy(minds[1], minds[0], size);
    _Alignas(SK_CACHE_LINE) float inputs[2][SK_BLOCKS_MOST];
    for (int step = 0; step < 6; step++) {
        float amount = level(random);
        for (int i = 0; i < 2; i++) {
            if (step % 3 == 0) {
                kernels[i].signal(blocks, minds[i], inputs[i]);
            } else if (step % 3 == 1) {
                kernels[i].reinforce(blocks, minds[i], 4 * amount);
            } else {
                kernels[i].relax(blocks, minds[i], amount < 0 ? -amount : amount);
            }
        }
        CU_ASSERT_EQUAL(memcmp(minds[0], minds[1], size), 0);
        CU_ASSERT_EQUAL(memcmp(inputs[0], inputs[1], blocks->count * sizeof(float)), 0);
    }
    free(minds[1]);
}

static void compare_at_size(int32_t width, int32_t height, int brains)
{
    fixture *world = bench_open(width, height, "");
    sk_random *random = sk_creature_stream(world->population);
    bench_add(world, 0, 0);
    for (int brain = 0; brain < brains; brain++) {
        bench_settings(world)->passes = 1 + brain % 4;
        for (sk_simd simd = SK_SIMD_SCALAR + 1; simd < SK_SIMD_COUNT; simd++) {
            if (sk_simd_available(simd)) {
                scramble(world, random);
                compare(world, simd, random);
            }
        }
    }
    fixture_close(world);
}

TEST(kernels_agree_bit_for_bit_on_the_default_grid)
{
    compare_at_size(8, 8, 100);
}

TEST(kernels_agree_bit_for_bit_on_grids_of_many_sizes)
{
    static const int32_t sides[] = {1, 2, 3, 4, 7, 8, 9, 16, 17, 31, 32};
    for (size_t x = 0; x < SK_COUNT(sides); x++) {
        for (size_t y = 0; y < SK_COUNT(sides); y++) {
            compare_at_size(sides[x], sides[y], 3);
        }
    }
}

TEST(limiting_clamps_and_flushes_what_is_tiny)
{
    CU_ASSERT(sk_blocks_limit(3) == 1 && sk_blocks_limit(-3) == -1);
    CU_ASSERT_EQUAL(sk_blocks_limit(-SK_BLOCKS_TINY), -SK_BLOCKS_TINY);
    CU_ASSERT_EQUAL(sk_blocks_limit(SK_BLOCKS_TINY / 2), 0);
}
