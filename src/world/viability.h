/* How well its genes let a creature live. A placed creature dies at birth with the chance that is
 * left over; an unplaced kind weighs its parents by it, so there it includes fertility. */
#ifndef SK_WORLD_VIABILITY_H
#define SK_WORLD_VIABILITY_H

#include "skerry/kind.h" /* declares sk_viability */
#include "world/island.h"

/* Whether a placed creature can have no young. The chance is what incompatibilities take from its
 * fertility, and the lot is that of its id, so it is the same all its life and draws nothing. */
bool sk_is_sterile(const sk_population *population, uint32_t slot);

/* `father` is SK_NO_SLOT for a clone. */
static inline bool sk_is_sterile_couple(const sk_population *population, uint32_t mother,
                                        uint32_t father)
{
    return population->species->incompatibilities.lowers[SK_LOWERS_FERTILITY] &&
           (sk_is_sterile(population, mother) ||
            (father != SK_NO_SLOT && sk_is_sterile(population, father)));
}

#endif
