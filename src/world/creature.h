/* Making a creature's body, traits, genes and mind, before it has an id or a place. */
#ifndef SK_WORLD_CREATURE_H
#define SK_WORLD_CREATURE_H

#include "world/population.h"

static inline float sk_ancestry_blend(float mother, float father)
{
    float share = (mother + father) / 2;
    return share > 1e-20F ? share : 0; /* far from subnormal, where CPUs differ */
}

static const sk_body SK_NEW_BODY = {.cell = SK_NO_CELL, .lifespan = SK_NEVER};

static inline sk_life sk_new_life(int64_t mother, int64_t father, uint32_t generation)
{
    return (sk_life){SK_NOBODY,      mother, father, .generation = generation, .embryo = SK_NO_SLOT,
                     .due = SK_NEVER};
}

/* See sk_found for `genome`. */
void sk_creature_found(const sk_population *population, sk_creature child, const void *genome,
                       sk_random *random);

/* `father` is NULL for a clone. */
void sk_creature_inherit(const sk_population *population, sk_creature child,
                         const sk_creature *mother, const sk_creature *father, sk_random *random);

/* Rebuilds what is derived: the upkeep, and the mind's own tables. Call it after changing a
 * creature's genome or traits, or its species' settings. */
void sk_creature_settle(const sk_species *species, sk_creature creature);

/* If not, settling only sets its upkeep to 0. */
static inline bool sk_has_derived_state(const sk_species *species)
{
    return species->kind->settle || sk_species_can(species, SK_CAN_STARVE);
}

/* Makes it naive again. */
void sk_creature_forget(const sk_species *species, sk_creature creature, sk_random *random);

#endif
