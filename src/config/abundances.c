#include "config/abundances.h"

#include <math.h>
#include <stdlib.h>

#include "base/maths.h"
#include "base/random.h"

/* Fisher's series has alpha x^n / n taxa of n individuals, with x such that these add up to
 * `count`. The taxa are its quantiles. Large n are taken a thousandth at a time. */
void sk_abundances_log_series(double *abundances, uint32_t count, double alpha)
{
    double rest = sk_exp(-(count / alpha));                             /* 1 - x */
    double decay = rest < 1e-6 ? rest : -sk_log(fmax(1 - rest, 1e-15)); /* -log x */
    double passed = 0;
    double n = 1;
    for (uint32_t rank = 0; rank < count;) {
        double width = 1 + floor(n / 1000);
        double middle = n + (width - 1) / 2;
        passed += alpha * width * sk_exp(-decay * middle) / middle;
        for (; rank < count && (passed >= rank + 0.5 || decay * n > 50); rank++) {
            abundances[count - 1 - rank] = middle;
        }
        n += width;
    }
}

static int by_falling_size(const void *a, const void *b)
{
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first < second) - (first > second);
}

void sk_abundances_lognormal(double *abundances, uint32_t count, double sigma)
{
    sk_random random = sk_random_keyed(0, 0, 0, "abundances");
    for (uint32_t i = 0; i < count; i++) {
        abundances[i] = sk_exp(sigma * sk_random_normal(&random));
    }
    qsort(abundances, count, sizeof *abundances, by_falling_size);
}

void sk_abundances_geometric(double *abundances, uint32_t count, double ratio)
{
    double abundance = 1;
    for (uint32_t i = 0; i < count; i++) {
        abundances[i] = abundance;
        abundance = abundance > 1e-200 ? abundance * ratio : 0; /* far from subnormal */
    }
}
