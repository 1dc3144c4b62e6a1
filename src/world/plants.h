/* Plants: how they appear, age and feed. */
#ifndef SK_WORLD_PLANTS_H
#define SK_WORLD_PLANTS_H

#include "base/codec.h"
#include "base/field.h"

enum { SK_MOST_PLANTS = 16, SK_MOST_ENERGY = 1000000000 };

enum { SK_SPROUT };

/* All zero for a type that does not grow in this habitat. */
typedef struct {
    int32_t growth;
    int32_t energy;
    double rate;
    int32_t lifespan;
    double seasonality;
} sk_plant_type;

extern const sk_field sk_plant_fields[];

/* An island's plants, by cell. Their types are in the grid's content. */
typedef struct {
    uint32_t *born;
} sk_plants;

typedef struct sk_island sk_island;

/* Gives a new island the plants that it would have if they had long grown uneaten. */
void sk_plants_found(sk_island *island);

void sk_plants_grow(sk_island *island);

/* Reading needs the grid first. */
void sk_plants_visit(sk_island *island, sk_codec *codec);
void sk_plants_free(sk_plants *plants);

/* What eating the plant on this cell would give. There must be one. */
int32_t sk_plant_energy(const sk_island *island, uint32_t cell);

/* Puts a new plant on a land cell that has none. */
void sk_plant_add(sk_island *island, uint32_t cell, int type);

/* Takes away the plant on this cell. */
void sk_plant_remove(sk_island *island, uint32_t cell);

#endif
