#include "world/group.h"

#include "base/maths.h"

uint32_t sk_group_size(const sk_group *group, uint32_t island, uint32_t land)
{
    if (!sk_island_set_has(group->islands, island)) {
        return 0;
    }
    if (group->count >= 0) {
        return (uint32_t)group->count;
    }
    return (uint32_t)sk_max(group->density > 0, (int64_t)(group->density * land + 0.5));
}
