/* The settings of migration. */
#ifndef SK_ARCHIPELAGO_MIGRATION_H
#define SK_ARCHIPELAGO_MIGRATION_H

#include "base/field.h"

typedef enum { SK_RING, SK_LINE, SK_COMPLETE, SK_DISTANCE } sk_topology;

enum { SK_KEEP_LEARNED, SK_FORGET_LEARNED };

enum { SK_CHOOSE_RANDOM };

typedef struct {
    int32_t topology;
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
