#include "sim/ancestors.h"

#include <stdlib.h>

#include "base/memory.h"

/* Searches are mostly of one step while no more than one place in this many is in use. */
enum { SPARSENESS = 3, FIRST_BITS = 6 };

static const sk_ancestor EMPTY = {.id = -1};

static sk_ancestors make_empty(int bits)
{
    size_t capacity = (size_t)1 << bits;
    sk_ancestor *places = sk_resize(NULL, capacity + 1, sizeof *places);
    for (size_t i = 0; i <= capacity; i++) {
        places[i] = EMPTY;
    }
    return (sk_ancestors){places, 0, capacity, 64 - bits};
}

void sk_ancestors_init(sk_ancestors *ancestors)
{
    *ancestors = make_empty(FIRST_BITS);
}

void sk_ancestors_free(sk_ancestors *ancestors)
{
    free(ancestors->places);
    *ancestors = (sk_ancestors){0};
}

/* Its place, or the empty one that it would have. */
static inline size_t find(const sk_ancestors *ancestors, int64_t id)
{
    size_t at = sk_ancestors_home(ancestors, id);
    while (ancestors->places[at].id != id && ancestors->places[at].id >= 0) {
        at = (at + 1) & (ancestors->capacity - 1);
    }
    return at;
}

static void grow(sk_ancestors *ancestors)
{
    sk_ancestors larger = make_empty(64 - ancestors->shift + 1);
    for (size_t i = 0; i < ancestors->capacity; i++) {
        if (ancestors->places[i].id >= 0) {
            larger.places[find(&larger, ancestors->places[i].id)] = ancestors->places[i];
        }
    }
    larger.count = ancestors->count;
    free(ancestors->places);
    *ancestors = larger;
}

sk_ancestor *sk_ancestors_get(sk_ancestors *ancestors, int64_t id)
{
    if (SPARSENESS * ancestors->count > ancestors->capacity) {
        grow(ancestors);
    }
    sk_ancestor *ancestor = &ancestors->places[find(ancestors, id)];
    ancestors->count += ancestor->id < 0;
    ancestor->id = id;
    return ancestor;
}

/* Those that had been pushed past the gap move back into it, so nothing marks a removal. */
bool sk_ancestors_take(sk_ancestors *ancestors, int64_t id, sk_ancestor *taken)
{
    sk_ancestor *places = ancestors->places;
    size_t gap = find(ancestors, id), mask = ancestors->capacity - 1;
    if (places[gap].id < 0) {
        return false;
    }
    *taken = places[gap];
    for (size_t at = (gap + 1) & mask; places[at].id >= 0; at = (at + 1) & mask) {
        if (((at - sk_ancestors_home(ancestors, places[at].id)) & mask) >= ((at - gap) & mask)) {
            places[gap] = places[at];
            gap = at;
        }
    }
    places[gap] = EMPTY;
    ancestors->count--;
    return true;
}
