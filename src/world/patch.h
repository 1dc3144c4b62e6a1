/* Part of a creature, in the form in which creatures are printed, to be merged into a real one. */
#ifndef SK_WORLD_PATCH_H
#define SK_WORLD_PATCH_H

#include "world/island.h"

struct sk_patch {
    const cJSON *fields; /* the config's */
    /* A new genome, if there is one: whole, as for sk_found; or else the genes that change. */
    const void *genome;
    const cJSON *genes;
    bool has_place;
    sk_point place;
};

/* The member of `fields` for a section of the mind; NULL if that is missing or empty. */
const cJSON *sk_patch_section(const cJSON *fields, sk_section section);

/* Whether `genes` leaves nothing of the genome in `mind`. */
bool sk_patch_covers_genome(const sk_species *species, void *mind, const cJSON *genes);

/* Gives a mind the patch's genome, with a newborn's learning and state, and then merges in those of
 * the patch. `regrows` asks for a newborn's without a new genome. The parts of a mind must fit each
 * other, so this can fail for one creature and not for another; it then changes nothing. */
sk_status sk_patch_mind(const sk_patch *patch, const sk_species *species, sk_creature creature,
                        bool regrows, sk_random *random, sk_error *error);

/* The cell of the patch's place; SK_NO_CELL if it has none on this grid. */
uint32_t sk_patch_cell(const sk_patch *patch, const sk_grid *grid);

/* These two take a patch that the config has checked, between ticks, and cannot fail. */

/* Changes a living creature, and moves it if the place is free. */
void sk_patch_alter(const sk_patch *patch, sk_population *population, uint32_t slot,
                    sk_random *random);

/* Completes one that has just been founded with the patch's traits, genome and place. */
void sk_patch_newcomer(const sk_patch *patch, sk_population *population, uint32_t slot,
                       sk_random *random);

#endif
