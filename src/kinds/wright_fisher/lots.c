#include "kinds/wright_fisher/lots.h"

#include <string.h>

sk_lots sk_lots_make(void *room, uint32_t count)
{
    sk_lots lots = {count, room, (uint32_t *)((double *)room + count)};
    double total = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        lots.reach[slot] = total += lots.reach[slot];
    }
    if (total == 0) {
        return lots;
    }
    lots.total = total;
    lots.shares_per_unit = count / total;
    /* A share starts after the last slot that ends in an earlier one. */
    memset(lots.guide, 0, ((size_t)count + 2) * sizeof *lots.guide);
    for (uint32_t slot = 0; slot < count; slot++) {
        lots.guide[(uint32_t)(lots.reach[slot] * lots.shares_per_unit) + 1] = slot + 1;
    }
    for (uint32_t share = 1, first = 0; share <= count; share++) {
        lots.guide[share] = first = lots.guide[share] > first ? lots.guide[share] : first;
    }
    return lots;
}
