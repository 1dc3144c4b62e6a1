/* Births and introductions, which are also counted here. */
#ifndef SK_WORLD_BIRTH_H
#define SK_WORLD_BIRTH_H

#include "world/island.h"

/* Between ticks, adds a founder on a free cell, and returns its slot. `genome` is a mind that
 * holds a genome alone, or NULL for the kind's own founder. */
uint32_t sk_found(sk_population *population, uint32_t cell, const void *genome, sk_random *random);

/* In all that follows, `father` is SK_NO_SLOT for a clone. A child's energy comes out of its
 * mother's, as far as hers goes. It acts from the next tick. */

/* Whether this tick has room for another birth. */
static inline bool sk_has_room(const sk_population *population)
{
    return population->births_left > 0;
}

/* Makes a child straight on a free cell, and returns its slot; SK_NO_SLOT if this tick has had all
 * the births that species->most_young allows. */
uint32_t sk_bear(sk_population *population, uint32_t mother, uint32_t father, uint32_t cell,
                 int32_t energy);

/* Gives the mother one more embryo, up to SK_LARGEST_LITTER. The world delivers them after
 * `gestation` ticks, or leaves that to the kind if it is SK_NEVER. */
void sk_conceive(sk_population *population, uint32_t mother, uint32_t father, uint32_t gestation);

/* Puts her first embryo on a free cell. Returns as sk_bear does. */
uint32_t sk_deliver(sk_population *population, uint32_t mother, uint32_t cell, int32_t energy);

/* Delivers as many as have room beside her, each with this share of her energy. */
void sk_deliver_litter(sk_population *population, uint32_t mother, double share);

/* Draws the size of a litter, as the species' `breeding` says. */
uint32_t sk_litter_size(const sk_population *population);

/* Whether it is old and rich enough to be a mother, not male, and not pregnant. It has no branch,
 * since one on sex would be mispredicted half the time. */
static inline bool sk_is_ready_to_breed(const sk_breeding *breeding, const sk_body *body)
{
    return (body->energy >= breeding->energy) & (body->age >= (uint32_t)breeding->maturity) &
           (body->sex != SK_MALE) & !(body->flags & (SK_PREGNANT | SK_GONE));
}

/* Whether it is ready to breed, on an island that is not barren. */
bool sk_is_fertile(const sk_population *population, uint32_t slot);

/* Whether `father` is old enough, of the right sex and taxon, and someone else. */
bool sk_can_sire(const sk_population *population, uint32_t mother, uint32_t father);

/* Starts a litter as the species' `breeding` says. False if it is due at once and has no room. */
bool sk_breed(sk_population *population, uint32_t mother, uint32_t father);

/* Breeds if it is fertile: alone, or with the nearest mate in sight. */
bool sk_breed_nearby(sk_population *population, uint32_t mother);

/* Adds a line to the lineage log, if the island keeps one. */
void sk_log_descent(const sk_population *population, const sk_life *life, sk_origin origin);

/* Notes in the lineage log that a creature now carries the genome of a donor of its species. */
void sk_log_rewrite(sk_population *population, uint32_t slot, int64_t donor);

#endif
