#include "base/sparse.h"
#include "base/text_index.h"
#include "unit.h"

TEST(a_sparse_array_keeps_what_it_is_given_as_it_grows)
{
    sk_sparse array = {0};
    CU_ASSERT_PTR_NULL(sk_sparse_find(&array, 0));
    for (uint64_t i = 0; i < 1000; i++) {
        *sk_sparse_at(&array, i << 32) += i + 1;
    }
    for (uint64_t i = 0; i < 1000; i++) {
        CU_ASSERT_EQUAL(*sk_sparse_at(&array, i << 32), i + 1);
        CU_ASSERT_PTR_NULL(sk_sparse_find(&array, (i << 32) + 1));
    }
    CU_ASSERT_EQUAL(array.count, 1000);
    sk_sparse_free(&array);
}

TEST(a_text_index_keeps_the_first_thing_of_a_name)
{
    int things[3];
    sk_text_index index = {0};
    sk_text_index_add(&index, "a", &things[0]);
    sk_text_index_add(&index, "", &things[1]);
    sk_text_index_add(&index, "a", &things[2]);
    CU_ASSERT_PTR_EQUAL(sk_text_index_find(&index, "a"), &things[0]);
    CU_ASSERT_PTR_EQUAL(sk_text_index_find(&index, ""), &things[1]);
    CU_ASSERT_PTR_NULL(sk_text_index_find(&index, "A"));
    sk_text_index_free(&index);
}
