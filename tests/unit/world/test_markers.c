#include "world/markers.h"

#include <string.h>

#include "unit.h"

/* A count that fills one word and part of the next. */
enum { COUNT = 70, WORDS = 2, CREATURES = 1000 };

static const uint64_t MIXED[2 * WORDS] = {UINT64_MAX, 63, 0, 0};
static const uint64_t ZEROS[2 * WORDS] = {0};

static int ones(const uint64_t *copy)
{
    return __builtin_popcountll(copy[0]) + __builtin_popcountll(copy[1]);
}

TEST(founders_start_near_one_half_and_counting_matches_brute_force)
{
    static uint64_t creatures[CREATURES][2 * WORDS];
    sk_markers markers = {COUNT};
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    int expected[64 * WORDS] = {0};
    for (int i = 0; i < CREATURES; i++) {
        sk_markers_found(&markers, creatures[i], &random);
        for (int bit = 0; bit < 128 * WORDS; bit++) {
            expected[bit % (64 * WORDS)] += (int)(creatures[i][bit / 64] >> bit % 64 & 1);
        }
    }
    double totals[64 * WORDS] = {0};
    sk_markers_count(&markers, (const uint64_t *)creatures, CREATURES, totals);
    for (int marker = 0; marker < 64 * WORDS; marker++) {
        CU_ASSERT_EQUAL(totals[marker], expected[marker]);
        CU_ASSERT(marker >= COUNT || (totals[marker] > 890 && totals[marker] < 1110));
    }
    memset(creatures, 0xff, sizeof creatures);
    sk_markers_count(&markers, (const uint64_t *)creatures, CREATURES, totals);
    CU_ASSERT_EQUAL(totals[69], expected[69] + 2 * CREATURES);
}

TEST(a_clone_has_its_mother_s_markers)
{
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    uint64_t child[2 * WORDS];
    sk_markers_inherit(&(sk_markers){COUNT}, child, MIXED, NULL, &random);
    CU_ASSERT_EQUAL(memcmp(child, MIXED, sizeof child), 0);
}

TEST(each_parent_gives_one_copy_with_its_markers_unlinked)
{
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    double squares = 0;
    for (int i = 0; i < 4000; i++) {
        uint64_t child[2 * WORDS];
        sk_markers_inherit(&(sk_markers){COUNT}, child, ZEROS, MIXED, &random);
        CU_ASSERT_EQUAL(ones(child), 0);
        double deviation = ones(child + WORDS) - COUNT / 2.0;
        squares += deviation * deviation;
    }
    CU_ASSERT_DOUBLE_EQUAL(squares / 4000, COUNT / 4.0, 2);
}

TEST(both_copies_mutate_at_the_stated_rate)
{
    static const double rates[] = {0.001, 0.05, 1};
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    for (int r = 0; r < 3; r++) {
        int births = (int)(40 / rates[r]);
        double flips[2] = {0};
        uint64_t beyond = 0;
        for (int i = 0; i < births; i++) {
            uint64_t child[2 * WORDS];
            sk_markers_inherit(&(sk_markers){COUNT, rates[r]}, child, ZEROS, NULL, &random);
            flips[0] += ones(child);
            flips[1] += ones(child + WORDS);
            beyond |= (child[1] | child[3]) >> (COUNT - 64);
        }
        CU_ASSERT_DOUBLE_EQUAL(flips[0], 40 * COUNT, 260);
        CU_ASSERT_DOUBLE_EQUAL(flips[1], 40 * COUNT, 260);
        CU_ASSERT_EQUAL(beyond, 0);
    }
}
