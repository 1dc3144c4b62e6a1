#include "sim/tract_lists.h"

#include <stdlib.h>

#include "base/memory.h"

void sk_tract_lists_init(sk_tract_lists *lists)
{
    *lists = (sk_tract_lists){{0}};
    sk_tract_lists_add_block(lists); /* so that no list is 0 */
}

void sk_tract_lists_free(sk_tract_lists *lists)
{
    free(lists->pool.items);
    free(lists->spare);
    *lists = (sk_tract_lists){{0}};
}

uint32_t sk_tract_lists_add_block(sk_tract_lists *lists)
{
    sk_tracts *pool = &lists->pool;
    size_t start = pool->count, end = start + SK_TRACTS_A_BLOCK;
    if (end >= UINT32_MAX) {
        sk_fatal("the genealogy has more lines of descent than can be followed at once");
    }
    pool->items = sk_reserve(pool->items, &pool->capacity, end, sizeof *pool->items);
    lists->spare = sk_reserve(lists->spare, &lists->spare_capacity, end / SK_TRACTS_A_BLOCK,
                              sizeof *lists->spare);
    pool->count = end;
    return (uint32_t)start;
}

void sk_tract_list_take(sk_tract_lists *lists, uint32_t list, sk_tracts *taken)
{
    const sk_tract *pool = lists->pool.items;
    taken->count = 0;
    while (list) {
        uint32_t start = list - list % SK_TRACTS_A_BLOCK;
        if (taken->count + SK_TRACTS_A_BLOCK > taken->capacity) {
            taken->items = sk_reserve(taken->items, &taken->capacity,
                                      taken->count + SK_TRACTS_A_BLOCK, sizeof *pool);
        }
        for (uint32_t place = start; place <= list; place++) {
            taken->items[taken->count++] = pool[place];
        }
        lists->spare[lists->spare_count++] = start;
        list = pool[start].rest;
    }
}
