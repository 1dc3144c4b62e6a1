/* Reading parts of creatures: those of `alter`, and a group's `creatures`. */
#ifndef SK_CONFIG_PATCHES_H
#define SK_CONFIG_PATCHES_H

#include "config/reader.h"
#include "world/patch.h"

/* A place that must be land on each of some islands. */
typedef struct {
    sk_point place;
    const cJSON *node;
    char *path;
} sk_wanted_place;

/* Starts as {0}. */
typedef struct {
    sk_wanted_place *places;
    size_t count, capacity;
    sk_place_index by_island;
} sk_wanted_places;

/* patch_fields.c */

/* Whom a patch is for. */
typedef struct {
    const sk_species *species;
    bool is_new;
    bool is_unused;     /* a branch's founder, which need not be within the branch's limits */
    const void *genome; /* a new one's, if it gives none; as for sk_found */
} sk_patch_target;

/* Checks all of a patch but the ground at its place. `gives` gets its traits and whole genome. */
sk_status sk_read_patch(sk_reader *reader, cJSON *node, const char *path, sk_patch_target target,
                        sk_patch *patch, sk_specimen *gives);

/* patch_places.c */
void sk_places_add(sk_wanted_places *wanted, const sk_patch *patch, sk_island_set islands,
                   const char *path);
sk_status sk_places_check(sk_reader *reader, sk_wanted_places *wanted);
void sk_places_free(sk_wanted_places *wanted);

#endif
