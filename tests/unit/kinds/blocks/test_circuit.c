/* Circuits against the model as the manual states it, worked out over the whole grid. */
#include <math.h>
#include <string.h>

#include "bench.h"
#include "unit.h"
#include "world/creature.h"

enum { CREATURES = 19 }; /* a full batch and a part of one */

/* Half are of any size down to the tiny, where flushing to zero decides the result. */
static float level(sk_random *random)
{
    float value = (float)sk_random_between(random, -1.2, 1.2);
    uint32_t halvings = sk_random_below(random, 44);
    return sk_blocks_limit(halvings < 22 ? value / (float)(1U << halvings) : value);
}

static void scramble_weights(const sk_blocks *blocks, float *weights, sk_random *random)
{
    for (uint32_t block = 0; block < blocks->count; block++) {
        for (unsigned plane = 0; plane < SK_BLOCK_SOURCES; plane++) {
            bool real = sk_block_source(blocks, block, plane) >= 0;
            weights[sk_weight_at(block, plane)] = real ? level(random) : 0;
        }
    }
}

/* Some are nearly empty, and some are full of neurons or of mouths. None bites. */
static void scramble(fixture *world, uint32_t slot, sk_random *random)
{
    static const uint8_t commonest[] = {SK_BLOCK_NOTHING, SK_BLOCK_NEURON, SK_BLOCK_MOUTH};
    static sk_blocks_levels levels;
    const sk_blocks *blocks = bench_settings(world);
    sk_blocks_mind mind = bench_mind(world, slot);
    double variety = sk_random_between(random, -0.2, 1);
    for (uint32_t block = 0; block < blocks->count; block++) {
        uint8_t type = (uint8_t)sk_random_below(random, SK_BLOCK_BITE);
        mind.types[block] = sk_random_chance(random, variety) ? type : commonest[slot % 3];
        mind.broken[block] = sk_random_chance(random, 0.05);
        levels.signals[block] = level(random);
        levels.sent[block] = level(random);
        levels.received[block] = level(random);
    }
    scramble_weights(blocks, mind.innate, random);
    scramble_weights(blocks, levels.live, random);
    bench_rewire(world, slot, &levels);
    sk_body *body = bench_body(world, slot);
    body->energy = 150;
    body->meal = (int16_t)sk_random_below(random, 3) * 40 - 40;
    body->age = SK_BLOCKS_RELAX_TICKS - sk_random_below(random, 2);
    sk_traits_at(world->population, slot)[SK_RELAXATION] = 0.01F;
}

static void learn(const sk_blocks *blocks, const sk_body *body, const float *innate,
                  sk_blocks_levels *levels)
{
    float gain = (float)(0.25 * body->meal / blocks->reward_scale);
    double kept = 1 - (double)0.01F;
    for (int squarings = 0; squarings < 5; squarings++) {
        kept *= kept;
    }
    float share = body->age == SK_BLOCKS_RELAX_TICKS - 1 ? (float)(1 - kept) : 0;
    for (uint32_t block = 0; block < blocks->count; block++) {
        for (unsigned plane = 0; plane < SK_BLOCK_SOURCES; plane++) {
            int32_t source = sk_block_source(blocks, block, plane);
            size_t at = sk_weight_at(block, plane);
            float sent = source < 0 ? 0 : levels->sent[source];
            float live = sk_blocks_limit(levels->live[at] + gain * levels->received[block] * sent);
            levels->live[at] = sk_blocks_limit(live + share * (innate[at] - live));
        }
    }
}

static float input_of(const sk_blocks *blocks, const sk_blocks_levels *levels, uint32_t block)
{
    float rows[3] = {0};
    for (unsigned plane = 0; plane < SK_BLOCK_SOURCES; plane++) {
        int32_t source = sk_block_source(blocks, block, plane);
        if (source >= 0) {
            rows[plane / 3] += levels->live[sk_weight_at(block, plane)] * levels->signals[source];
        }
    }
    return sk_blocks_limit(rows[0] + rows[1] + rows[2]);
}

static void pass_signals(const sk_blocks *blocks, sk_blocks_mind mind, const float *readings,
                         sk_blocks_levels *levels)
{
    float inputs[SK_BLOCKS_MOST] = {0};
    for (int32_t pass = 0; pass <= blocks->passes; pass++) {
        for (uint32_t block = 0; pass > 0 && block < blocks->count; block++) {
            bool listens = mind.types[block] == SK_BLOCK_NEURON || sk_block_acts(mind.types[block]);
            inputs[block] = listens && !mind.broken[block] ? input_of(blocks, levels, block) : 0;
        }
        for (uint32_t block = 0; block < blocks->count; block++) {
            if (sk_block_senses(mind.types[block])) {
                levels->signals[block] = mind.broken[block] ? 0 : readings[block];
            } else if (pass > 0 && mind.types[block] == SK_BLOCK_NEURON) {
                levels->signals[block] = inputs[block];
            }
        }
    }
    float keep = (float)blocks->activity_memory;
    for (uint32_t block = 0; block < blocks->count; block++) {
        float signal = levels->signals[block], input = inputs[block];
        levels->sent[block] = sk_blocks_limit(signal + keep * (levels->sent[block] - signal));
        levels->received[block] = sk_blocks_limit(input + keep * (levels->received[block] - input));
    }
}

static void compare_one_tick(fixture *world)
{
    static sk_blocks_levels expected[CREATURES];
    const sk_blocks *blocks = bench_settings(world);
    for (uint32_t slot = 0; slot < CREATURES; slot++) {
        scramble(world, slot, sk_creature_stream(world->population));
        expected[slot] = *bench_levels(world, slot);
        learn(blocks, bench_body(world, slot), bench_mind(world, slot).innate, &expected[slot]);
    }
    fixture_tick(world, 1);
    size_t size = blocks->count * sizeof(float);
    for (uint32_t slot = 0; slot < CREATURES; slot++) {
        const sk_blocks_levels *found = bench_levels(world, slot);
        pass_signals(blocks, bench_mind(world, slot), found->signals, &expected[slot]);
        CU_ASSERT_EQUAL(memcmp(found->live, expected[slot].live, SK_BLOCK_SOURCES * size), 0);
        CU_ASSERT_EQUAL(memcmp(found->signals, expected[slot].signals, size), 0);
        CU_ASSERT_EQUAL(memcmp(found->sent, expected[slot].sent, size), 0);
        CU_ASSERT_EQUAL(memcmp(found->received, expected[slot].received, size), 0);
    }
}

static void compare_at_size(int32_t width, int32_t height, int ticks)
{
    fixture *world = bench_open(width, height, "");
    bench_settings(world)->healing_time = 0;
    for (int32_t i = 0; i < CREATURES; i++) {
        bench_add(world, i % 9, i / 9 * 3);
    }
    sk_simd *simd = &world->config.plan.model.simd;
    sk_simd widest = *simd;
    for (int tick = 0; tick < ticks; tick++) {
        bench_settings(world)->passes = 1 + tick % 3;
        *simd = tick / 2 % 2 ? SK_SIMD_SCALAR : widest;
        bench_settings(world)->wide = *simd == SK_SIMD_AVX512;
        compare_one_tick(world);
    }
    fixture_close(world);
}

TEST(circuits_follow_the_model_bit_for_bit_on_the_default_grid)
{
    compare_at_size(8, 8, 24);
}

TEST(circuits_follow_the_model_bit_for_bit_on_grids_of_many_sizes)
{
    static const int32_t sides[] = {1, 2, 3, 9, 32};
    for (size_t x = 0; x < SK_COUNT(sides); x++) {
        for (size_t y = 0; y < SK_COUNT(sides); y++) {
            compare_at_size(sides[x], sides[y], 3);
        }
    }
}

TEST(no_mix_of_blocks_makes_a_circuit_that_reaches_the_genome)
{
    for (int32_t width = 1; width <= 13; width++) {
        fixture *world = bench_open(width, 1, "");
        bench_add(world, 0, 0);
        bench_settings(world)->wide = false;
        for (int32_t neurons = 0; neurons <= width; neurons++) {
            memset(bench_mind(world, 0).types, SK_BLOCK_MOUTH, (size_t)width);
            memset(bench_mind(world, 0).types, SK_BLOCK_NEURON, (size_t)neurons);
            void *mind = sk_mind_at(world->population, 0);
            sk_circuit_wire(bench_settings(world), mind);
            CU_ASSERT((void *)sk_circuit_open(mind).actions_end <=
                      (void *)bench_mind(world, 0).innate);
        }
        fixture_close(world);
    }
}

TEST(limiting_clamps_and_flushes_what_is_tiny)
{
    CU_ASSERT(sk_blocks_limit(3) == 1 && sk_blocks_limit(-3) == -1);
    CU_ASSERT_EQUAL(sk_blocks_limit(-SK_BLOCKS_TINY), -SK_BLOCKS_TINY);
    CU_ASSERT_EQUAL(sk_blocks_limit(SK_BLOCKS_TINY / 2), 0);
}
