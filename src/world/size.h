/* Body size: a trait that scales upkeep and reserves, and decides who can eat whom. */
#ifndef SK_WORLD_SIZE_H
#define SK_WORLD_SIZE_H

#include "formats/field.h"
#include "world/pool.h"

typedef struct {
    const char *trait_name; /* NULL for a species whose bodies are all alike */
    double upkeep_exponent, largest_prey;

    /* Derived. */
    int32_t trait;
    double usual; /* the trait's `initial` */
} sk_size;

extern const sk_field sk_size_fields[];

typedef struct sk_species sk_species;
typedef struct sk_population sk_population;

sk_status sk_size_configure(sk_species *species, sk_error *error);

static inline bool sk_size_matters(const sk_size *size)
{
    return size->trait_name != NULL;
}

/* The rest are for a species whose size matters. */

/* What multiplies `energy.upkeep` for a creature with these traits. */
double sk_size_upkeep(const sk_species *species, const float *traits);

/* What a body of this size holds, if one of the founders' mean size holds `capacity`. */
int32_t sk_size_reserves(const sk_species *species, double size, int32_t capacity);

/* Whether a creature, which is an sk_ref, is too large for this hunter. */
bool sk_size_spares(const sk_population *hunters, uint32_t slot, uint32_t prey);

#endif
