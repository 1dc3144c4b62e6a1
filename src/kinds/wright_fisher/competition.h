/* Competition by likeness, after Dieckmann and Doebeli: two creatures compete by exp(-gap^2 / 2
 * width^2), where the gap is between their traits.
 *
 * Summing over pairs would take N^2 steps, and plain bins would put kinks in fitness, which a
 * narrow cluster would take for disruptive selection. So this is Greengard and Strain's fast Gauss
 * transform: creatures fall into boxes half a width across, and the bell between two boxes is a
 * Taylor series in the offsets from their centres. Each pair's term is within 6e-9 of the truth. */
#ifndef SK_KINDS_WRIGHT_FISHER_COMPETITION_H
#define SK_KINDS_WRIGHT_FISHER_COMPETITION_H

#include "skerry/kind.h"

/* The terms of the series; and how many boxes apart two can be and still compete. */
enum { SK_COMPETITION_TERMS = 12, SK_COMPETITION_REACH = 18 };

typedef struct {
    const char *trait; /* NULL if there is no competition */
    double width;
    int32_t trait_index;
    /* Of the bell, at each number of boxes from minus the reach to the reach. */
    const double (*derivatives)[SK_COMPETITION_TERMS];
} sk_competition;

extern const sk_field sk_competition_fields[];

sk_status sk_competition_configure(sk_competition *competition, const sk_species *species,
                                   const sk_model *model, sk_error *error);

/* Divides each creature's fitness by its mean likeness to all on its island, itself included. */
void sk_competition_weigh(const sk_competition *competition, const sk_population *population,
                          double *fitness);

#endif
