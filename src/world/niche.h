/* Niches: each plant's value on a spectrum, and how well an eater's trait matches it. */
#ifndef SK_WORLD_NICHE_H
#define SK_WORLD_NICHE_H

#include <math.h>

#include "formats/field.h"

/* The value of a plant that came up without a niche, which suits everyone. */
#define SK_NO_NICHE 0x1p100F

/* A plant type's spectrum. */
typedef struct {
    const cJSON *peaks; /* a list of numbers, which may be empty; or NULL */
    double spread, shift;
} sk_niche;

typedef struct {
    const char *trait_name;
    double width; /* 0 for a species to which all plants are alike */
    double ignore_below;

    /* Derived. */
    int32_t trait;
    float tolerance; /* the gap at which the chance falls to `ignore_below` */
} sk_feeding;

extern const sk_field sk_niche_fields[], sk_feeding_fields[];

typedef struct sk_species sk_species;
typedef struct sk_island sk_island;
typedef struct sk_population sk_population;

bool sk_niche_has_peaks(const sk_niche *niche);

/* The value of a plant that comes up now. It draws on no stream, so a niche changes nothing for a
 * species without `feeding`. */
float sk_niche_draw(const sk_island *island, uint32_t cell, int type);

sk_status sk_feeding_configure(sk_species *species, sk_error *error);

static inline bool sk_feeding_matters(const sk_feeding *feeding)
{
    return feeding->width > 0;
}

static inline bool sk_niche_suits(float value, float trait, float tolerance)
{
    return (fabsf(value - trait) <= tolerance) | (value == SK_NO_NICHE);
}

/* Whether the plant on this cell is worth this creature's trying. The senses pass over any other.
 * This and the next are for a species whose feeding matters. */
bool sk_feeding_suits(const sk_population *population, uint32_t slot, uint32_t cell);

/* One try at the plant on this cell. It counts a miss. */
bool sk_feeding_cracks(sk_population *population, uint32_t slot, uint32_t cell);

#endif
