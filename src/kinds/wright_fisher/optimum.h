/* Stabilising selection: fitness is a bell in the gap between a trait and an island's optimum. */
#ifndef SK_KINDS_WRIGHT_FISHER_OPTIMUM_H
#define SK_KINDS_WRIGHT_FISHER_OPTIMUM_H

#include "skerry/kind.h"

typedef struct {
    const char *trait; /* NULL if there is no optimum */
    double value, width;
    sk_json *offsets;
    int32_t trait_index;
    const double *by_habitat; /* of `offsets`; NULL if there are none */
} sk_optimum;

extern const sk_field sk_optimum_fields[];

sk_status sk_optimum_configure(sk_optimum *optimum, const sk_species *species,
                               const sk_model *model, sk_error *error);

/* Multiplies each creature's fitness by its bell over the highest bell of any that can breed, and
 * returns that highest. So a distant optimum does not round everyone's fitness to 0. */
double sk_optimum_weigh(const sk_optimum *optimum, const sk_population *population,
                        double *fitness);

#endif
