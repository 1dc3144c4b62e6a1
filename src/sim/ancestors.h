/* The creatures through whom a genealogy has yet to be followed back, found by id. */
#ifndef SK_SIM_ANCESTORS_H
#define SK_SIM_ANCESTORS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t id;        /* negative in an empty place */
    uint32_t first[2]; /* for each haplotype, the head of a list of the caller's; 0 at first */
} sk_ancestor;

/* A hash table with open addressing. */
typedef struct {
    sk_ancestor *places; /* and one more that stays empty, so that any has a next */
    size_t count, capacity;
    int shift;
} sk_ancestors;

void sk_ancestors_init(sk_ancestors *ancestors);
void sk_ancestors_free(sk_ancestors *ancestors);

/* Adds it if need be. The result lasts until the next of these two calls. */
sk_ancestor *sk_ancestors_get(sk_ancestors *ancestors, int64_t id);

/* Removes it, if it is there. */
bool sk_ancestors_take(sk_ancestors *ancestors, int64_t id, sk_ancestor *taken);

/* Where the search for an id starts. */
static inline size_t sk_ancestors_home(const sk_ancestors *ancestors, int64_t id)
{
    return (size_t)((uint64_t)id * UINT64_C(0x9e3779b97f4a7c15) >> ancestors->shift);
}

#endif
