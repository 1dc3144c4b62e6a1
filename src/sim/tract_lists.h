/* Many short lists of tracts of a genome, which are added to in any order and then read once.
 *
 * A list is a chain of blocks, and is known by the place of its newest tract. So adding reads no
 * tract, and most lists are one block that can be fetched ahead. With a link for each tract,
 * waiting for memory took over half of the time. */
#ifndef SK_SIM_TRACT_LISTS_H
#define SK_SIM_TRACT_LISTS_H

#include <stddef.h>
#include <stdint.h>

#include "base/prefetch.h"

enum { SK_TRACTS_A_BLOCK = 8 };

/* Bases of an ancestor's haplotype, and the node that is next below it there. */
typedef struct {
    int64_t left, right;
    int32_t node;
    uint32_t rest; /* in the first of a block: the list before that block */
} sk_tract;

typedef struct {
    sk_tract *items;
    size_t count, capacity;
} sk_tracts;

/* The list 0 is empty. */
typedef struct {
    sk_tracts pool;
    uint32_t *spare; /* the starts of free blocks, with room for all */
    size_t spare_count, spare_capacity;
} sk_tract_lists;

void sk_tract_lists_init(sk_tract_lists *lists);
void sk_tract_lists_free(sk_tract_lists *lists);

/* Returns its start. */
uint32_t sk_tract_lists_add_block(sk_tract_lists *lists);

static inline void sk_tract_push(sk_tract_lists *lists, uint32_t *list, sk_tract tract)
{
    uint32_t place = *list + 1;
    if (*list == 0 || place % SK_TRACTS_A_BLOCK == 0) {
        place = lists->spare_count > 0 ? lists->spare[--lists->spare_count]
                                       : sk_tract_lists_add_block(lists);
    }
    tract.rest = *list;
    lists->pool.items[place] = tract;
    *list = place;
}

/* Ends a list, and gives its tracts in place of those that `taken` had. */
void sk_tract_list_take(sk_tract_lists *lists, uint32_t list, sk_tracts *taken);

SK_ALWAYS_INLINE void sk_tract_list_expect(const sk_tract_lists *lists, uint32_t list)
{
    uint32_t start = list - list % SK_TRACTS_A_BLOCK;
    __builtin_prefetch(&lists->pool.items[start]);
    __builtin_prefetch(&lists->pool.items[start + (list - start) / 2]);
    __builtin_prefetch(&lists->pool.items[list].node);
}

#endif
