/* The taxa of a species that has a mainland. A creature has its mother's, and mates only within it.
 *
 * A taxon is kept as one more number after a creature's traits, so that no other species pays for
 * it. A float holds it exactly. */
#ifndef SK_WORLD_TAXA_H
#define SK_WORLD_TAXA_H

#include "world/population.h"

static inline bool sk_has_taxa(const sk_species *species)
{
    return species->mainland.taxon_count > 0;
}

static inline uint32_t sk_taxon_at(const sk_population *population, uint32_t slot)
{
    return (uint32_t)sk_traits_at(population, slot)[population->species->trait_count];
}

static inline bool sk_same_taxon(const sk_population *population, uint32_t slot, uint32_t other)
{
    return !sk_has_taxa(population->species) ||
           sk_taxon_at(population, slot) == sk_taxon_at(population, other);
}

/* The rest are for a species with taxa, between ticks. */

/* As sk_found, which draws the taxon. */
uint32_t sk_found_of_taxon(sk_population *population, uint32_t cell, const void *genome,
                           uint32_t taxon, sk_random *random);

/* How many taxa live here. */
uint32_t sk_taxa_count(const sk_population *population);

/* Brings population->taxa up to date, and adds those that have come and gone to `tallies`. */
void sk_taxa_follow(sk_population *population, sk_tallies *tallies);

#endif
