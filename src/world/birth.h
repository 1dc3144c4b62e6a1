/* Births and introductions, which are also counted here. */
#ifndef SK_WORLD_BIRTH_H
#define SK_WORLD_BIRTH_H

#include "world/island.h"

/* Between ticks, adds a founder on a free cell, and returns its slot. `genome` is a mind that
 * holds a genome alone, or NULL for the kind's own founder. */
uint32_t sk_found(sk_population *population, uint32_t cell, const void *genome, sk_random *random);

/* In all that follows, `father` is SK_NO_SLOT for a clone. A child's energy comes out of its
 * mother's, as far as hers goes. It acts from the next tick, unless it dies at birth. */

/* Whether this tick has room for another birth. */
static inline bool sk_has_room(const sk_population *population)
{
    return population->births_left > 0;
}

/* Makes a child straight on a free cell, and returns its slot; SK_NO_SLOT if this tick has had all
 * the births that species->most_young allows. */
uint32_t sk_bear(sk_population *population, uint32_t mother, uint32_t father, uint32_t cell,
                 int32_t energy);

/* Gives the mother one more embryo, up to SK_LARGEST_LITTER, unless a parent is sterile. The world
 * delivers them after `gestation` ticks, or leaves that to the kind if it is SK_NEVER. */
void sk_conceive(sk_population *population, uint32_t mother, uint32_t father, uint32_t gestation);

/* Puts her first embryo on a free cell. Returns as sk_bear does. */
uint32_t sk_deliver(sk_population *population, uint32_t mother, uint32_t cell, int32_t energy);

/* Delivers as many as have room beside her, each with this share of her energy. */
void sk_deliver_litter(sk_population *population, uint32_t mother, double share);

/* Likewise for a litter that is made on the spot. False if there is room for none, or a parent is
 * sterile. */
bool sk_bear_litter(sk_population *population, uint32_t mother, uint32_t father, uint32_t size,
                    double share);

/* Adds a line to the lineage log, if the island keeps one. Only one with a father needs `genes`. */
void sk_log_descent(const sk_population *population, const sk_life *life, const uint64_t *genes,
                    sk_origin origin);

/* How many a line of the log has on average, if it has any. */
double sk_breakpoints_a_birth(const sk_species *species);

/* Notes in the lineage log that a creature now carries the genome of a donor of its species. */
void sk_log_rewrite(sk_population *population, uint32_t slot, int64_t donor);

#endif
