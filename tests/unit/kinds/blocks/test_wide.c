/* Wide circuits against those in fours. */
#include <string.h>

#include "bench.h"
#include "kinds/blocks/wide.h"
#include "unit.h"

static void compare_reports(const fixture *one, const fixture *other)
{
    double values[2][SK_BLOCKS_ACQUIRED + 1] = {0};
    one->population->species->kind->report(one->population, values[0]);
    other->population->species->kind->report(other->population, values[1]);
    for (size_t i = 0; i < SK_COUNT(values[0]); i++) {
        CU_ASSERT_EQUAL(values[0][i], values[1][i]);
    }
    CU_ASSERT(values[0][SK_BLOCKS_ACQUIRED] > 0);
}

TEST(every_kernel_gives_the_same_lives_to_circuits_of_every_type_of_block)
{
    for (sk_simd simd = SK_SIMD_SCALAR + 1; simd < SK_SIMD_COUNT; simd++) {
        for (int side = 3; sk_simd_available(simd) && side <= 9; side += 2) {
            fixture *plain = bench_crowd(SK_SIMD_SCALAR, side, ""),
                    *fast = bench_crowd(simd, side, "");
            for (int round = 0; round < 4; round++) {
                fixture_tick(plain, 12);
                fixture_tick(fast, 12);
                CU_ASSERT_EQUAL(fixture_digest(plain), fixture_digest(fast));
                compare_reports(plain, fast);
            }
            CU_ASSERT(fast->population->living.count > 2 * SK_WIDE_LANES);
            fixture_close(plain);
            fixture_close(fast);
        }
    }
}

static bool is_wide(fixture *world, size_t neurons, size_t sensors, size_t mouths)
{
    sk_blocks_mind mind = bench_mind(world, 0);
    memset(mind.types, SK_BLOCK_NOTHING, bench_settings(world)->count);
    memset(mind.types, SK_BLOCK_MOUTH, neurons + sensors + mouths);
    memset(mind.types, SK_BLOCK_BIAS, neurons + sensors);
    memset(mind.types, SK_BLOCK_NEURON, neurons);
    sk_circuit *circuit = sk_mind_at(world->population, 0);
    sk_circuit_wire(bench_settings(world), circuit);
    return sk_circuit_is_wide(circuit);
}

TEST(a_circuit_is_wide_if_it_fits_in_the_vectors)
{
    fixture *world = bench_open(8, 8, "");
    bench_add(world, 0, 0);
    bench_settings(world)->wide = true;
    CU_ASSERT(is_wide(world, 0, 0, 0) && is_wide(world, 10, 15, 6));
    CU_ASSERT(!is_wide(world, 10, 16, 6) && !is_wide(world, 10, 0, 7));
    bench_settings(world)->wide = false;
    CU_ASSERT(!is_wide(world, 1, 1, 1));
    fixture_close(world);
}

TEST(no_wide_circuit_reaches_the_genome)
{
    int refused = 0;
    for (size_t width = 1; width <= SK_WIDE_LANES; width++) {
        fixture *world = bench_open((int32_t)width, 1, "");
        bench_add(world, 0, 0);
        bench_settings(world)->wide = true;
        for (size_t mouths = 0; mouths <= width; mouths++) {
            if (!is_wide(world, 0, width - mouths, mouths)) {
                refused++;
                continue;
            }
            sk_wide wide = sk_wide_open(sk_mind_at(world->population, 0));
            CU_ASSERT((void *)(wide.receiver_blocks + wide.receivers) <=
                      (void *)bench_mind(world, 0).innate);
        }
        fixture_close(world);
    }
    CU_ASSERT(refused > 0);
}
