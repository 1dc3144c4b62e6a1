/* The settings of an island's surroundings, and habitats, which override some of them. */
#ifndef SK_WORLD_HABITAT_H
#define SK_WORLD_HABITAT_H

#include "world/climate.h"
#include "world/plants.h"

enum { SK_EDGES_WRAP, SK_EDGES_SEA };

typedef struct {
    double water, rock;
    int32_t feature_size;
    double peak;
} sk_terrain;

typedef struct {
    int32_t width, height;
    int32_t edges;
    int32_t tile;
    cJSON *map, *elevation;
    const struct sk_map *drawn; /* what either of those names */
    sk_terrain terrain;
    double sea_level, uplift;
    int32_t escape;
    bool eat_when_pushed;
    sk_climate climate;
    cJSON *plants;
    sk_plant_type plant_types[SK_MOST_PLANTS]; /* numbered across all habitats, by name */
} sk_world;

extern const sk_field sk_world_fields[];

typedef struct {
    const char *name;
    sk_world values;
    unsigned char given[sizeof(sk_world)]; /* 1 for each byte of `values` that overrides */
} sk_habitat;

void sk_habitat_apply(const sk_habitat *habitat, sk_world *world);

#endif
