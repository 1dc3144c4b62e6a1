/* A species' `mating`: the trait by which mothers choose, and how narrowly. */
#ifndef SK_WORLD_MATE_CHOICE_H
#define SK_WORLD_MATE_CHOICE_H

#include "world/kind.h"

enum { SK_CHOOSINESS_EVOLVES = -1 };

typedef struct {
    const char *trait_name;      /* NULL without mate choice */
    const char *choosiness_name; /* NULL if it is fixed */
    double choosiness;           /* or SK_CHOOSINESS_EVOLVES */
    bool may_refuse_all;
    int32_t trait, choosiness_trait; /* places among the traits */
} sk_mating;

extern const sk_field sk_mating_fields[];

/* Takes what the table cannot from the species' `mating`, which may be NULL. */
sk_status sk_mating_read(sk_mating *mating, const cJSON *node, const char *path, sk_error *error);

/* Finds the traits. Messages start with the path within the species. */
sk_status sk_mating_configure(sk_species *species, sk_error *error);

#endif
