/* The streams are fixed, so these never fail by chance. Margins are about five standard errors. */
#include "base/random.h"

#include <math.h>

#include "base/error.h"
#include "base/maths.h"
#include "unit.h"

enum { DRAWS = 60000 };

static sk_random stream(void)
{
    return sk_random_keyed(1, 0, 0, "test");
}

TEST(the_generator_is_xoshiro256_plus_plus)
{
    sk_random random = {{1, 2, 3, 4}};
    CU_ASSERT_EQUAL(sk_random_bits(&random), 41943041);
    CU_ASSERT_EQUAL(sk_random_bits(&random), 58720359);
    CU_ASSERT_EQUAL(sk_random_bits(&random), 3588806011781223);
    CU_ASSERT_EQUAL(sk_random_bits(&random), 3591011842654386);
}

TEST(every_part_of_the_key_gives_an_unrelated_stream)
{
    const sk_random keyed[] = {sk_random_keyed(1, 0, 0, "a"), sk_random_keyed(2, 0, 0, "a"),
                               sk_random_keyed(1, 1, 0, "a"), sk_random_keyed(0, 1, 0, "a"),
                               sk_random_keyed(1, 0, 1, "a"), sk_random_keyed(1, 0, 0, "b")};
    for (size_t i = 0; i < SK_COUNT(keyed); i++) {
        for (size_t j = 0; j < i; j++) {
            sk_random a = keyed[i], b = keyed[j];
            int differing = 0;
            for (int draw = 0; draw < 100; draw++) {
                uint64_t bits = sk_random_bits(&a);
                differing += __builtin_popcountll(bits ^ sk_random_bits(&b));
            }
            CU_ASSERT_DOUBLE_EQUAL(differing, 3200, 200);
        }
    }
}

TEST(whole_numbers_below_a_limit_are_equally_likely)
{
    sk_random random = stream();
    int counts[6] = {0};
    for (int i = 0; i < DRAWS; i++) {
        counts[sk_random_below(&random, 6)]++;
    }
    for (int face = 0; face < 6; face++) {
        CU_ASSERT_DOUBLE_EQUAL(counts[face], DRAWS / 6.0, 450);
    }
}

TEST(chances_ranges_and_rounding_have_the_right_means)
{
    sk_random random = stream();
    double hits = 0, between = 0, rounded = 0;
    for (int i = 0; i < DRAWS; i++) {
        hits += sk_random_chance(&random, 0.3);
        between += sk_random_between(&random, -1, 3);
        rounded += sk_random_round(&random, 2.25);
    }
    CU_ASSERT_DOUBLE_EQUAL(hits / DRAWS, 0.3, 0.01);
    CU_ASSERT_DOUBLE_EQUAL(between / DRAWS, 1, 0.025);
    CU_ASSERT_DOUBLE_EQUAL(rounded / DRAWS, 2.25, 0.01);
}

TEST(normal_draws_have_the_right_mean_variance_and_tails)
{
    sk_random random = stream();
    double sum = 0, squares = 0, far = 0;
    for (int i = 0; i < DRAWS; i++) {
        double x = sk_random_normal(&random);
        sum += x;
        squares += x * x;
        far += fabs(x) > 1.96;
    }
    CU_ASSERT_DOUBLE_EQUAL(sum / DRAWS, 0, 0.02);
    CU_ASSERT_DOUBLE_EQUAL(squares / DRAWS, 1, 0.03);
    CU_ASSERT_DOUBLE_EQUAL(far / DRAWS, 0.05, 0.005);
}

TEST(gaps_are_geometric)
{
    static const double chances[] = {0.9, 0.5, 0.01, 9e-9};
    sk_random random = stream();
    for (size_t c = 0; c < SK_COUNT(chances); c++) {
        double sum = 0;
        for (int i = 0; i < DRAWS; i++) {
            sum += sk_random_gap(&random, chances[c]);
        }
        CU_ASSERT_DOUBLE_EQUAL((sum / DRAWS + 1) * chances[c], 1, 0.02);
    }
    CU_ASSERT_EQUAL(sk_random_gap(&random, 1), 0);
    CU_ASSERT_EQUAL(sk_random_gap(&random, 0), UINT32_MAX);
    CU_ASSERT_EQUAL(sk_random_gap(&random, 1e-30), UINT32_MAX);
}

TEST(a_gap_is_always_the_one_that_the_exact_logarithm_gives)
{
    static const double chances[] = {0.9, 0.02, 1e-4, 1e-6, 9e-9};
    for (size_t c = 0; c < SK_COUNT(chances); c++) {
        sk_random ours = stream(), theirs = stream();
        double scale = sk_random_gap_scale(chances[c]);
        int unlike = 0;
        for (int i = 0; i < DRAWS; i++) {
            double exact = floor(sk_log(1 - sk_random_unit(&theirs)) / scale);
            unlike += sk_random_scaled_gap(&ours, scale) != fmin(exact, UINT32_MAX);
        }
        CU_ASSERT_EQUAL(unlike, 0);
    }
}

TEST(every_order_of_a_shuffle_is_equally_likely)
{
    sk_random random = stream();
    int counts[3][3] = {{0}};
    for (int i = 0; i < DRAWS; i++) {
        uint32_t items[] = {0, 1, 2};
        sk_random_shuffle(&random, items, 3);
        counts[items[0]][items[1]]++;
    }
    for (int i = 0; i < 9; i++) {
        int first = i / 3, second = i % 3;
        CU_ASSERT_DOUBLE_EQUAL(counts[first][second], first == second ? 0 : DRAWS / 6.0, 450);
    }
}
