/* Cues: what a plant shows, on which its rule makes it depend whether it feeds or harms.
 *
 * Kinds may sense cues. Only eating applies a rule, so a meal is the one way to its answer. */
#ifndef SK_WORLD_CUES_H
#define SK_WORLD_CUES_H

#include "world/island.h"

/* A bit for each cue that is on, of those that the plant here shows (model->cues_of); or 0. */
static inline unsigned sk_plant_cues(const sk_island *island, uint32_t cell)
{
    return island->plants.cues ? island->plants.cues[cell] : 0;
}

/* The rest is for the world alone. */

/* The cues of the plant on this cell follow from where and when it came up, so they draw on no
 * stream and need no storage. */
uint8_t sk_cues_draw(const sk_island *island, uint32_t cell, int type);

/* Works out those of all the plants that stand, once they have been founded or read. */
void sk_cues_lay_out(sk_island *island);

/* Keeps the island's truth tables in step with its settings. */
void sk_cues_update_rules(sk_island *island);

/* As a tick starts, each creature in these slots meets the cues of the plant that it stands on. */
void sk_cues_meet(sk_population *population, uint32_t first, uint32_t end);

/* The creature meets the plant on this cell. Returns whether its rule holds for that eater. */
bool sk_cues_judge(sk_population *population, uint32_t slot, uint32_t cell);

#endif
