/* The settings of migration. */
#ifndef SK_ARCHIPELAGO_MIGRATION_H
#define SK_ARCHIPELAGO_MIGRATION_H

#include "formats/field.h"

typedef enum {
    SK_RING,
    SK_LINE,
    SK_GRID,
    SK_TORUS,
    SK_COMPLETE,
    SK_STAR,
    SK_SMALL_WORLD,
    SK_DISTANCE,
    SK_FILE
} sk_topology;

/* What the numbers in a route file are. */
typedef enum { SK_WEIGHTS, SK_RATES, SK_DISTANCES } sk_route_values;

enum { SK_KEEP_LEARNED, SK_FORGET_LEARNED };

typedef enum {
    SK_CHOOSE_RANDOM,
    SK_CHOOSE_EVOLVED,
    SK_CHOOSE_MOST_ENERGY,
    SK_CHOOSE_YOUNG
} sk_choice;

typedef struct {
    int32_t topology;
    int32_t columns, neighbours;
    double rewiring;
    cJSON *file;
    int32_t values;
    double distance_scale, max_distance;
    int32_t interval;
    double probability;
    int32_t choose;
    int32_t travel_time;
    double mortality, hazard;
    double bridge_rate;
    int32_t learned;
} sk_migration;

extern const sk_field sk_migration_fields[];

/* Whether each route's weight is a creature's chance of taking it, in place of `probability`. */
static inline bool sk_uses_rates(const sk_migration *migration)
{
    return migration->topology == SK_FILE && migration->values == SK_RATES;
}

#endif
