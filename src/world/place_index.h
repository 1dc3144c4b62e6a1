/* Finds the items of a list, such as events, that belong to one place, so that an island need not
 * look through those of all the others. A place is an island, a habitat, or everywhere. */
#ifndef SK_WORLD_PLACE_INDEX_H
#define SK_WORLD_PLACE_INDEX_H

#include "world/island.h"
#include "world/island_set.h"

/* An island's place is its number. A habitat's is its number plus SK_HABITAT_PLACES. */
enum { SK_EVERYWHERE = SK_MOST_ISLANDS, SK_HABITAT_PLACES = SK_EVERYWHERE + 1 };

typedef struct {
    uint32_t place, rank, item;
} sk_placed;

/* Starts as {0}. Add to it, then sort it. Release `entries` with free(). */
typedef struct sk_place_index {
    sk_placed *entries;
    size_t count, capacity;
} sk_place_index;

/* The entries of one place, by rank and then by item. */
typedef struct {
    const sk_placed *at;
    size_t count;
} sk_placed_list;

void sk_place_index_add(sk_place_index *index, sk_placed entry);
void sk_place_index_add_on(sk_place_index *index, sk_island_set islands, uint32_t rank,
                           uint32_t item);
void sk_place_index_sort(sk_place_index *index);
sk_placed_list sk_place_index_find(const sk_place_index *index, uint32_t place);

/* Of several lists, the one whose first entry comes first; NULL if all are empty. */
sk_placed_list *sk_placed_first(sk_placed_list *lists, size_t count);

/* Removes a list's first entry, and returns its item. */
static inline uint32_t sk_placed_take(sk_placed_list *list)
{
    list->count--;
    return list->at++->item;
}

#endif
