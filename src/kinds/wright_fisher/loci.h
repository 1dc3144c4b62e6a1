/* The kind's own selected loci, which are unlinked whatever chromosomes the species has.
 *
 * A mind is two bytes for each locus: the allele from the mother, then the one from the father. */
#ifndef SK_KINDS_WRIGHT_FISHER_LOCI_H
#define SK_KINDS_WRIGHT_FISHER_LOCI_H

#include "kinds/wright_fisher/settings.h"

/* Reads `loci`, and declares a gauge for each locus. */
sk_status sk_loci_configure(sk_species *species, const sk_model *model, sk_error *error);

/* The kind's hooks. */
void sk_loci_found(const sk_species *species, sk_creature child, sk_random *random);
void sk_loci_inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                     const sk_creature *father, sk_random *random);
void sk_loci_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec);
void sk_loci_report(const sk_population *population, double *values);

#endif
