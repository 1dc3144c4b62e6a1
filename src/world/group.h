/* Creatures to put on islands: founders, or those that an event introduces. */
#ifndef SK_WORLD_GROUP_H
#define SK_WORLD_GROUP_H

#include "world/island_set.h"
#include "world/traits.h"

/* What a founder takes from a creature that was saved from another run. */
typedef struct {
    const void *genome;               /* as for sk_found */
    float traits[SK_MOST_TRAITS + 1]; /* then any taxon; NaN where it is to be drawn as usual */
    const uint64_t *genes, *known;    /* the bits that are not known are drawn; NULL to draw all */
    const char *learned;              /* its genome and what it learned, packed; NULL for naive */
    size_t learned_size;
} sk_specimen;

typedef struct sk_patch sk_patch;

typedef struct {
    uint32_t species;
    int32_t count; /* on each island; or -1 to go by density */
    double density;
    sk_island_set islands;
    const void *genome; /* as for sk_found */
    uint32_t label;
    bool is_labelled;             /* by name, and not by default */
    const sk_specimen *specimens; /* if there are any, the group is drawn from them */
    uint32_t specimen_count;
    /* If the config lists the creatures: the rest of each specimen. Each then comes once, in order.
     */
    const sk_patch *patches;
} sk_group;

/* How many of the group belong on this island, given its land. */
uint32_t sk_group_size(const sk_group *group, uint32_t island, uint32_t land);

typedef struct {
    const sk_group *group;
    int64_t reach; /* its size, and that of all before it */
} sk_group_lot;

/* A species' groups on one island, kept by sk_group_draw. Release `lots` with free(). */
typedef struct {
    sk_group_lot *lots; /* NULL before the first draw */
    uint32_t count;
    uint32_t land; /* that their sizes are for */
    int64_t total;
} sk_group_odds;

#endif
