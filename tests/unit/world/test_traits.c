#include "world/traits.h"

#include "unit.h"

enum { BIRTHS = 20000 };

typedef struct {
    double mean, variance, least, greatest;
    double as_mother, as_father, between; /* shares */
} brood;

/* The children of a mother with 10 and, if `sexual`, a father with 20. */
static brood breed(sk_trait trait, bool sexual, double scale)
{
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    const float father = 20;
    brood young = {.least = 1e9};
    for (int i = 0; i < BIRTHS; i++) {
        double value = sk_trait_inherit(&trait, 10, sexual ? &father : NULL, scale, &random);
        young.mean += value / BIRTHS;
        young.variance += value * value / BIRTHS;
        young.least = value < young.least ? value : young.least;
        young.greatest = value > young.greatest ? value : young.greatest;
        young.as_mother += (double)(value == 10) / BIRTHS;
        young.as_father += (double)(value == 20) / BIRTHS;
        young.between += (double)(value > 10 && value < 20) / BIRTHS;
    }
    young.variance -= young.mean * young.mean;
    return young;
}

TEST(founders_vary_about_the_initial_value)
{
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    sk_trait trait = {.initial = 50, .variation = 2, .max = 100};
    double sum = 0, squares = 0;
    for (int i = 0; i < BIRTHS; i++) {
        double deviation = sk_trait_found(&trait, &random) - 50;
        sum += deviation;
        squares += deviation * deviation;
    }
    CU_ASSERT_DOUBLE_EQUAL(sum / BIRTHS, 0, 0.07);
    CU_ASSERT_DOUBLE_EQUAL(squares / BIRTHS, 4, 0.2);
}

TEST(mutation_is_scaled_and_stays_in_range)
{
    brood young = breed((sk_trait){.mutation = 0.5, .max = 100}, false, 4);
    CU_ASSERT_DOUBLE_EQUAL(young.mean, 10, 0.07);
    CU_ASSERT_DOUBLE_EQUAL(young.variance, 4, 0.2);
    young = breed((sk_trait){.mutation = 0.5, .max = 100}, false, 0);
    CU_ASSERT(young.least == 10 && young.greatest == 10);
    young = breed((sk_trait){.mutation = 5, .min = 9, .max = 12}, false, 1);
    CU_ASSERT(young.least == 9 && young.greatest == 12);
}

TEST(either_takes_one_parent_s_value_and_average_their_mean)
{
    brood young = breed((sk_trait){.max = 100, .inheritance = SK_INHERIT_EITHER}, true, 1);
    CU_ASSERT_DOUBLE_EQUAL(young.as_mother, 0.5, 0.02);
    CU_ASSERT_DOUBLE_EQUAL(young.as_mother + young.as_father, 1, 1e-9);
    young = breed((sk_trait){.max = 100, .inheritance = SK_INHERIT_AVERAGE}, true, 1);
    CU_ASSERT(young.least == 15 && young.greatest == 15);
}

TEST(the_five_ways_are_equally_likely)
{
    brood young = breed((sk_trait){.max = 100, .inheritance = SK_INHERIT_FIVE_WAY}, true, 1);
    CU_ASSERT_DOUBLE_EQUAL(young.as_mother, 0.2, 0.015);
    CU_ASSERT_DOUBLE_EQUAL(young.as_father, 0.2, 0.015);
    /* All of one way, half of the mother's 0 to 20, and a quarter of the father's 0 to 40. */
    CU_ASSERT_DOUBLE_EQUAL(young.between, 0.2 * (1 + 0.5 + 0.25), 0.015);
    CU_ASSERT(young.least < 0.1 && young.greatest > 39.9 && young.greatest <= 40);
}

TEST(without_mutation_the_five_ways_stay_within_the_parents)
{
    brood young = breed((sk_trait){.max = 100, .inheritance = SK_INHERIT_FIVE_WAY}, true, 0);
    CU_ASSERT(young.least == 10 && young.greatest == 20);
    CU_ASSERT_DOUBLE_EQUAL(young.between, 0.2, 0.015);
}
