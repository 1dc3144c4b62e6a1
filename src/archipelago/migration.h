/* The settings of migration. */
#ifndef SK_ARCHIPELAGO_MIGRATION_H
#define SK_ARCHIPELAGO_MIGRATION_H

#include "base/field.h"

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
    double distance_scale, max_distance;
    int32_t interval;
    double probability;
    int32_t choose;
    int32_t travel_time;
    double mortality;
    int32_t learned;
} sk_migration;

extern const sk_field sk_migration_fields[];

#endif
