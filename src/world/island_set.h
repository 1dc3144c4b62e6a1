/* Some of a run's islands, or all of them. */
#ifndef SK_WORLD_ISLAND_SET_H
#define SK_WORLD_ISLAND_SET_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct {
    const uint32_t *members; /* in rising order, each once; NULL for all */
    uint32_t count;
} sk_island_set;

static inline int sk_island_order(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a;
    uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static inline bool sk_island_set_has(sk_island_set set, uint32_t island)
{
    return !set.members || bsearch(&island, set.members, set.count, sizeof island, sk_island_order);
}

/* For walking through a set, in a run that has `all` islands. */
static inline uint32_t sk_island_set_size(sk_island_set set, uint32_t all)
{
    return set.members ? set.count : all;
}

static inline uint32_t sk_island_set_at(sk_island_set set, uint32_t i)
{
    return set.members ? set.members[i] : i;
}

#endif
