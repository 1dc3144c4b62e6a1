/* Drawing parents by fitness in a constant time, by Chen and Asau's guide table. */
#ifndef SK_WORLD_LOTS_H
#define SK_WORLD_LOTS_H

#include <stddef.h>

#include "base/random.h"

typedef struct {
    uint32_t count;
    double *reach;   /* the fitness of each slot and all before it; NULL if all are as fit */
    uint32_t *guide; /* for each equal share of the total, the first slot that can lie in it */
    double total, shares_per_unit;
} sk_lots;

/* Room for a creature's lot. The guide has two entries more than there are creatures. */
enum { SK_LOT_SIZE = sizeof(double) + 3 * sizeof(uint32_t) };

/* `room` has SK_LOT_SIZE bytes for each, and starts with their fitnesses. If these are all 0, so is
 * the total, and nobody may be drawn. */
sk_lots sk_lots_make(void *room, uint32_t count);

static inline double sk_lots_fitness(const sk_lots *lots, uint32_t slot)
{
    return lots->reach ? lots->reach[slot] - (slot > 0 ? lots->reach[slot - 1] : 0) : 1;
}

static inline uint32_t sk_lots_draw(const sk_lots *lots, sk_random *random)
{
    if (!lots->reach) {
        return sk_random_below(random, lots->count);
    }
    double drawn = sk_random_unit(random) * lots->total;
    size_t slot = lots->guide[(uint32_t)(drawn * lots->shares_per_unit)];
    /* Most draws need a step or two, which no branch could foresee. */
    slot += lots->reach[slot] <= drawn;
    slot += lots->reach[slot] <= drawn;
    while (lots->reach[slot] <= drawn) {
        slot++;
    }
    return (uint32_t)slot;
}

#endif
