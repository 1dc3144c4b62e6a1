/* The standard distributions of abundance. Each fills a list, from the commonest taxon to the
 * rarest, and gives the same list whatever the seed. */
#ifndef SK_CONFIG_ABUNDANCES_H
#define SK_CONFIG_ABUNDANCES_H

#include <stdint.h>

/* The commonest taxon has about e^(count / alpha) individuals. */
enum { SK_MOST_TAXA_PER_ALPHA = 100 };

void sk_abundances_log_series(double *abundances, uint32_t count, double alpha);
void sk_abundances_lognormal(double *abundances, uint32_t count, double sigma);
void sk_abundances_geometric(double *abundances, uint32_t count, double ratio);

#endif
