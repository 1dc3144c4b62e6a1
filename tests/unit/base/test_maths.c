#include "base/maths.h"

#include <math.h>

#include "unit.h"

/* The greatest error over a range: absolute where the true value is below `scale`, and relative
 * elsewhere. */
static double worst(double (*ours)(double), double (*theirs)(double), double low, double high,
                    double scale)
{
    double greatest = 0;
    for (int i = 0; i <= 9973; i++) {
        double x = low + (high - low) * i / 9973;
        double error = fabs(ours(x) - theirs(x)) / fmax(scale, fabs(theirs(x)));
        greatest = isnan(error) ? INFINITY : fmax(greatest, error);
    }
    return greatest;
}

static double sin_turns(double turns)
{
    return sin(2 * M_PI * turns);
}

static double cos_turns(double turns)
{
    return cos(2 * M_PI * turns);
}

TEST(log_agrees_with_libm)
{
    CU_ASSERT(worst(sk_log, log, 1e-300, 1e-290, 0) < 1e-15);
    CU_ASSERT(worst(sk_log, log, 1e-3, 10, 0) < 1e-15);
    CU_ASSERT(worst(sk_log, log, 1 - 1e-7, 1 - 1e-9, 0) < 1e-15);
    CU_ASSERT(worst(sk_log, log, 10, 1e300, 0) < 1e-15);
    CU_ASSERT_EQUAL(sk_log(1), 0);
}

TEST(exp_agrees_with_libm_and_stays_normal_and_finite)
{
    CU_ASSERT(worst(sk_exp, exp, -5, 5, 0) < 2e-15);
    CU_ASSERT(worst(sk_exp, exp, -700, 700, 0) < 2e-13);
    CU_ASSERT_EQUAL(sk_exp(0), 1);
    CU_ASSERT_EQUAL(sk_exp(-720), 0);
    CU_ASSERT(isfinite(sk_exp(1e9)));
}

TEST(sine_and_cosine_agree_with_libm)
{
    CU_ASSERT(worst(sk_sin_turns, sin_turns, -3, 3, 1) < 1e-14);
    CU_ASSERT(worst(sk_cos_turns, cos_turns, -3, 3, 1) < 1e-14);
    CU_ASSERT_EQUAL(sk_sin_turns(0.5), 0);
    CU_ASSERT_EQUAL(sk_sin_turns(1e9), 0);
}

TEST(arcsine_agrees_with_libm)
{
    CU_ASSERT(worst(sk_asin, asin, 0, 1, 1) < 2e-15);
}

TEST(clamping_sends_nan_to_the_low_end)
{
    CU_ASSERT(sk_clamp(-3, 1, 2) == 1 && sk_clamp(3, 1, 2) == 2 && sk_clamp(1.5, 1, 2) == 1.5);
    CU_ASSERT(sk_clamp(NAN, 1, 2) == 1);
}

TEST(the_next_multiple_is_always_later)
{
    CU_ASSERT(sk_next_multiple(0, 5) == 5 && sk_next_multiple(4, 5) == 5);
    CU_ASSERT_EQUAL(sk_next_multiple(5, 5), 10);
}

TEST(the_rough_logarithm_keeps_within_its_bound)
{
    CU_ASSERT(worst(sk_rough_log, sk_log, 0.5, 2, 1) < SK_ROUGH_LOG_ERROR);
    CU_ASSERT(fabs(sk_rough_log(0x1p-53) - sk_log(0x1p-53)) < SK_ROUGH_LOG_ERROR);
}
