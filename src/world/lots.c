#include "world/lots.h"

#include <math.h>
#include <string.h>

#include "base/error.h"

sk_lots sk_lots_make(void *room, uint32_t count)
{
    sk_lots lots = {count, room, (uint32_t *)((double *)room + count)};
    double total = 0, least = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        least = least < lots.reach[slot] ? least : lots.reach[slot];
        lots.reach[slot] = total += lots.reach[slot];
    }
    if (total == 0 && least == 0) {
        return lots;
    }
    lots.total = total;
    lots.shares_per_unit = count / total;
    if (!(least >= 0 && isfinite(total) && isfinite(lots.shares_per_unit))) {
        sk_fatal("a kind gave parents fitnesses that are negative, not numbers, or too large or "
                 "small to add up");
    }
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
