#include "base/maths.h"

#include <float.h>
#include <math.h>

#include "base/log_parts.h"

static const double PI = 3.141592653589793;

static inline double split(double x, int64_t *exponent)
{
    if (x >= DBL_MIN && x <= DBL_MAX) {
        return sk_split_normal(x, exponent);
    }
    int power = 0;
    double mantissa = frexp(x, &power);
    *exponent = power - (mantissa < SK_ROOT_HALF);
    return mantissa < SK_ROOT_HALF ? 2 * mantissa : mantissa;
}

/* log m = 2 atanh((m - 1) / (m + 1)), whose series is short for m near 1. */
double sk_log(double x)
{
    static const double odd_reciprocals[] = {1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15,
                                             1.0 / 13, 1.0 / 11, 1.0 / 9,  1.0 / 7,
                                             1.0 / 5,  1.0 / 3,  1.0};
    int64_t exponent = 0;
    double mantissa = split(x, &exponent);
    double s = (mantissa - 1) / (mantissa + 1);
    double sum = 0;
    for (int i = 0; i < 11; i++) {
        sum = sum * (s * s) + odd_reciprocals[i];
    }
    return 2 * s * sum + (double)exponent * SK_LN2;
}

double sk_rough_log(double x)
{
    int64_t exponent = 0;
    double mantissa = split(x, &exponent);
    return sk_rough_log_of_split(mantissa, exponent);
}

double sk_exp(double x)
{
    if (x < -700) {
        return 0;
    }
    x = x < 709 ? x : 709;
    double doublings = floor(x / SK_LN2 + 0.5);
    double rest = x - doublings * SK_LN2;
    double sum = 1;
    for (int k = 14; k > 0; k--) {
        sum = 1 + sum * rest / k;
    }
    return ldexp(sum, (int)doublings);
}

double sk_sin_turns(double turns)
{
    double near = turns - floor(turns + 0.5);
    if (fabs(near) > 0.25) {
        near = (near > 0 ? 0.5 : -0.5) - near;
    }
    double x = 2 * PI * near;
    double sum = 1;
    for (int k = 20; k > 0; k -= 2) {
        sum = 1 - sum * (x * x / (k * (k + 1)));
    }
    return sk_clamp(x * sum, -1, 1);
}

double sk_cos_turns(double turns)
{
    return sk_sin_turns(turns + 0.25);
}

static double asin_series(double x)
{
    double term = x;
    double sum = x;
    for (int k = 1; k < 52; k += 2) {
        term *= x * x * k / (k + 1);
        sum += term / (k + 2);
    }
    return sum;
}

double sk_asin(double x)
{
    return x <= 0.5 ? asin_series(x) : PI / 2 - 2 * asin_series(sqrt((1 - x) / 2));
}
