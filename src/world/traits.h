/* Heritable numbers with a cost: the body's, those that a kind adds, and the user's own. */
#ifndef SK_WORLD_TRAITS_H
#define SK_WORLD_TRAITS_H

#include "base/random.h"
#include "formats/field.h"

/* A kind's traits follow the body's, from SK_BODY_TRAITS on, and the user's own come last. */
enum { SK_MOST_TRAITS = 24, SK_MOST_OWN_TRAITS = 12, SK_FARTHEST_SIGHT = 32 };

extern const sk_trait_type sk_body_traits[];

enum { SK_INHERIT_EITHER, SK_INHERIT_AVERAGE, SK_INHERIT_FIVE_WAY };

/* A trait as one species has it. */
typedef struct {
    const sk_trait_type *type; /* NULL if the species lacks it; its value is then 0 */
    double initial, variation, mutation, cost, min, max;
    int32_t inheritance;
    int32_t loci; /* if there are any, see genes.h */
    double locus_mutation, noise;
} sk_trait;

extern const sk_field sk_trait_fields[];

/* `value` with a normal deviate added, and kept within the trait's range. */
float sk_trait_varied(const sk_trait *trait, double value, double deviation, sk_random *random);

float sk_trait_found(const sk_trait *trait, sk_random *random);

/* `father` is NULL for a clone. `scale` multiplies the mutation. */
float sk_trait_inherit(const sk_trait *trait, float mother, const float *father, double scale,
                       sk_random *random);

#endif
