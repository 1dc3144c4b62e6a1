/* The checksums of statistics, and the rows that a resumed run lacks. */
#include "store/stats_layout.h"

#include <stdlib.h>

#include "fixture.h"

TEST(the_checksums_of_parts_add_up_wherever_the_values_are_cut)
{
    const int64_t values[] = {3, 0, -7, INT64_MAX, 12};
    size_t count = SK_COUNT(values);
    for (size_t cut = 0; cut <= count; cut++) {
        CU_ASSERT_EQUAL(sk_series_sum(SK_I64, values + cut, count - cut, 40 + cut) +
                            sk_series_sum(SK_I64, values, cut, 40),
                        sk_series_sum(SK_I64, values, count, 40));
    }
}

TEST(a_checksum_notices_any_flipped_bit_and_values_that_have_moved)
{
    int64_t values[] = {3, 0, 12};
    uint64_t sum = sk_series_sum(SK_I64, values, 3, 0);
    for (int bit = 0; bit < 3 * 64; bit++) {
        uint64_t *word = (uint64_t *)&values[bit / 64];
        *word ^= UINT64_C(1) << bit % 64;
        CU_ASSERT_NOT_EQUAL(sk_series_sum(SK_I64, values, 3, 0), sum);
        *word ^= UINT64_C(1) << bit % 64;
    }
    CU_ASSERT_NOT_EQUAL(sk_series_sum(SK_I64, (int64_t[]){12, 0, 3}, 3, 0), sum);
    CU_ASSERT_NOT_EQUAL(sk_series_sum(SK_I64, values, 3, 1), sum);
}

TEST(missing_values_of_every_type_add_nothing_but_zeros_do)
{
    const sk_number types[] = {SK_I32, SK_I64, SK_F64};
    for (size_t i = 0; i < SK_COUNT(types); i++) {
        void *values = sk_alloc(4, sk_series_bytes(types[i]));
        CU_ASSERT_NOT_EQUAL(sk_series_sum(types[i], values, 4, 9), 0);
        sk_series_fill_missing(types[i], values, 4);
        CU_ASSERT_EQUAL(sk_series_sum(types[i], values, 4, 9), 0);
        free(values);
    }
}

TEST(a_count_that_is_gained_between_rows_lacks_the_next_row_too)
{
    fixture *world = fixture_open(
        "{'ticks': 100, 'output': {'every': 10}, 'species': {'a': {'kind': 'blocks'}}}");
    const sk_plan *plan = &world->config.plan;
    sk_series population = sk_series_at(plan, SK_VAR_POPULATION);
    sk_series births = sk_series_at(plan, SK_VAR_BIRTHS);
    CU_ASSERT_EQUAL(sk_series_rows_lacked(&population, plan, 20), 3);
    CU_ASSERT_EQUAL(sk_series_rows_lacked(&births, plan, 20), 3);
    CU_ASSERT_EQUAL(sk_series_rows_lacked(&population, plan, 25), 3);
    CU_ASSERT_EQUAL(sk_series_rows_lacked(&births, plan, 25), 4);
    fixture_close(world);
}
