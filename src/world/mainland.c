#include "world/mainland.h"

uint32_t sk_mainland_draw(const sk_mainland *mainland, sk_random *random)
{
    uint32_t low = 0;
    uint32_t high = mainland->taxon_count - 1;
    double drawn = sk_random_unit(random) * mainland->reach[high];
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (mainland->reach[middle] > drawn) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}
