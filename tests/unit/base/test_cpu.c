#include "base/cpu.h"

#include <stdlib.h>

#include "unit.h"

TEST(the_widest_kernel_that_runs_here_is_the_default)
{
    sk_simd chosen = SK_SIMD_COUNT;
    sk_error error;
    setenv("SKERRY_SIMD", "", 1);
    CU_ASSERT_EQUAL_FATAL(sk_simd_choose(&chosen, &error), SK_OK);
    CU_ASSERT(sk_simd_available(chosen));
    for (int wider = (int)chosen + 1; wider < SK_SIMD_COUNT; wider++) {
        CU_ASSERT_FALSE(sk_simd_available((sk_simd)wider));
    }
}

TEST(a_named_kernel_is_used_if_it_runs_here_and_refused_if_not)
{
    CU_ASSERT(sk_simd_available(SK_SIMD_SCALAR));
    CU_ASSERT_FALSE(sk_simd_available(SK_SIMD_AVX2) && sk_simd_available(SK_SIMD_NEON));
    for (sk_simd simd = 0; simd < SK_SIMD_COUNT; simd++) {
        sk_simd chosen = SK_SIMD_COUNT;
        sk_error error = {0};
        setenv("SKERRY_SIMD", sk_simd_name(simd), 1);
        sk_status status = sk_simd_choose(&chosen, &error);
        if (sk_simd_available(simd)) {
            CU_ASSERT(status == SK_OK && chosen == simd);
        } else {
            CU_ASSERT_EQUAL(status, SK_BAD_INPUT);
            ASSERT_CONTAINS(error.message, "this CPU cannot run");
        }
    }
}

TEST(an_unknown_kernel_gets_a_suggestion)
{
    sk_simd chosen;
    sk_error error;
    setenv("SKERRY_SIMD", "scaler", 1);
    CU_ASSERT_EQUAL(sk_simd_choose(&chosen, &error), SK_BAD_INPUT);
    ASSERT_CONTAINS(error.message, "did you mean \"scalar\"?");
}
