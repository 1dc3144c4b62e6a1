#include "parallel/placement.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "unit.h"

enum { MOST = 64 };

static void place(const double *costs, uint32_t count, int ranks, int *owners)
{
    double own_costs[MOST], breadths[MOST];
    int threads[MOST];
    for (int i = 0; i < MOST; i++) {
        breadths[i] = threads[i] = 1;
    }
    memcpy(own_costs, costs, count * sizeof *costs);
    sk_place_islands(&(sk_workload){count, own_costs, breadths}, &(sk_ranks){ranks, threads},
                     owners);
}

static double heaviest_load(const double *costs, uint32_t count, int ranks)
{
    int owners[MOST];
    double loads[MOST] = {0};
    double heaviest = 0;
    place(costs, count, ranks, owners);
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
    place((double[]){1, 1, 1, 1, 1, 1}, 6, 3, owners);
    CU_ASSERT_EQUAL(memcmp(owners, (int[]){0, 0, 1, 1, 2, 2}, sizeof owners), 0);
    place((double[6]){0}, 6, 3, owners);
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
    place((double[]){0.8, 0.7, 1.2, 1.1, 1.2}, 5, 5, owners);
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

TEST(a_rank_takes_islands_in_proportion_to_its_threads)
{
    double ones[] = {1, 1, 1, 1, 1, 1, 1, 1};
    int owners[8];
    sk_place_islands(&(sk_workload){8, ones, ones}, &(sk_ranks){2, (int[]){1, 3}}, owners);
    CU_ASSERT_EQUAL(memcmp(owners, (int[]){0, 0, 1, 1, 1, 1, 1, 1}, sizeof owners), 0);
}

TEST(a_tiled_giant_spreads_over_the_most_threads_and_an_untiled_one_does_not)
{
    sk_workload work = {4, (double[]){12, 1, 1, 1}, (double[]){8, 1, 1, 1}};
    sk_ranks ranks = {2, (int[]){1, 4}};
    int owners[4];
    sk_place_islands(&work, &ranks, owners);
    CU_ASSERT_EQUAL(memcmp(owners, (int[]){1, 0, 0, 0}, sizeof owners), 0);
    CU_ASSERT_EQUAL(sk_heaviest_load(&work, &ranks, owners), 3);
    work.breadths[0] = 1;
    CU_ASSERT_EQUAL(sk_heaviest_load(&work, &ranks, owners), 12);
    CU_ASSERT_STRING_EQUAL(sk_ranks_describe(&ranks).text, "2 ranks with 1 to 4 threads each");
}

TEST(the_slowest_island_bounds_the_cores_that_are_worth_asking_for)
{
    sk_workload work = {3, (double[]){60, 30, 10}, (double[]){1, 1, 1}};
    CU_ASSERT_EQUAL(sk_workload_layout(&work).cores, 2);
    work.breadths = (double[]){12, 10, 2};
    sk_layout layout = sk_workload_layout(&work);
    CU_ASSERT(layout.cores == 20 && layout.ranks == 1 && layout.threads == 20);
    work.breadths = (double[]){30, 30, 30};
    layout = sk_workload_layout(&work);
    CU_ASSERT(layout.cores == 50 && layout.ranks == 2 && layout.threads == 30);
}
