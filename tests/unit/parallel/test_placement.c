#include "parallel/placement.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "unit.h"

enum { MOST = 64 };

static double heaviest_load(const double *costs, uint32_t count, int ranks)
{
    int owners[MOST];
    double loads[MOST] = {0};
    double heaviest = 0;
    sk_place_islands(costs, count, ranks, owners);
    for (uint32_t i = 0; i < count; i++) {
        CU_ASSERT_FATAL(owners[i] >= 0 && owners[i] < ranks);
        loads[owners[i]] += costs[i];
        heaviest = fmax(heaviest, loads[owners[i]]);
    }
    return heaviest;
}

TEST(like_islands_go_to_the_ranks_in_even_ranges)
{
    int owners[6];
    sk_place_islands((double[]){1, 1, 1, 1, 1, 1}, 6, 3, owners);
    CU_ASSERT_EQUAL(memcmp(owners, (int[]){0, 0, 1, 1, 2, 2}, sizeof owners), 0);
    sk_place_islands((double[6]){0}, 6, 3, owners);
    CU_ASSERT_EQUAL(memcmp(owners, (int[]){0, 0, 1, 1, 2, 2}, sizeof owners), 0);
}

TEST(a_giant_in_the_middle_gets_a_rank_to_itself)
{
    CU_ASSERT_EQUAL(heaviest_load((double[]){2, 3, 10, 3, 2}, 5, 2), 10);
}

TEST(spare_ranks_keep_the_heaviest_island_alone)
{
    CU_ASSERT_EQUAL(heaviest_load((double[]){1, 1, 5}, 3, 7), 5);
    CU_ASSERT_EQUAL(heaviest_load((double[]){4}, 1, 7), 4);
}

TEST(one_island_a_rank_stays_in_order_despite_noise)
{
    int owners[5];
    sk_place_islands((double[]){0.8, 0.7, 1.2, 1.1, 1.2}, 5, 5, owners);
    CU_ASSERT_EQUAL(memcmp(owners, (int[]){0, 1, 2, 3, 4}, sizeof owners), 0);
}

TEST(swaps_mend_what_greed_gets_wrong)
{
    CU_ASSERT_EQUAL(heaviest_load((double[]){3, 2, 3, 2, 2}, 5, 2), 6);
}

static double best_load(const double *costs, uint32_t count, int ranks)
{
    double best = INFINITY;
    for (int way = 0; way < (int)pow(ranks, count - 1); way++) {
        double loads[MOST] = {0}, heaviest = 0;
        for (int i = 0, digits = way; i < (int)count; i++, digits /= ranks) {
            heaviest = fmax(heaviest, loads[digits % ranks] += costs[i]);
        }
        best = fmin(best, heaviest);
    }
    return best;
}

TEST(it_is_within_a_tenth_of_the_best_of_all_placements)
{
    sk_random random = sk_random_keyed(2, 0, 0, "test");
    for (int trial = 0; trial < 300; trial++) {
        int ranks = 2 + (int)sk_random_below(&random, 3);
        uint32_t count = 4 + sk_random_below(&random, 5);
        double costs[MOST];
        for (uint32_t i = 0; i < count; i++) {
            costs[i] = exp(sk_random_normal(&random) * (trial % 2 ? 1 : 0.25));
        }
        CU_ASSERT(heaviest_load(costs, count, ranks) <= 1.1 * best_load(costs, count, ranks));
    }
}

TEST(no_rank_is_more_than_one_island_above_its_share)
{
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    for (int trial = 0; trial < 300; trial++) {
        uint32_t count = 1 + sk_random_below(&random, MOST);
        int ranks = 1 + (int)sk_random_below(&random, 20);
        double costs[MOST];
        double total = 0, largest = 0;
        for (uint32_t i = 0; i < count; i++) {
            costs[i] = exp(sk_random_normal(&random));
            total += costs[i];
            largest = fmax(largest, costs[i]);
        }
        double bound = (total - largest) / ranks + largest;
        CU_ASSERT(heaviest_load(costs, count, ranks) <= 1.031 * bound);
    }
}
