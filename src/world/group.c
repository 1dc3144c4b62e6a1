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

const sk_group *sk_group_draw(const sk_group *groups, uint32_t count, uint32_t island,
                              uint32_t land, sk_random *random)
{
    if (count == 1) {
        return groups;
    }
    int64_t here = 0;
    int64_t elsewhere = 0;
    for (uint32_t i = 0; i < count; i++) {
        here += sk_group_size(&groups[i], island, land);
        elsewhere += groups[i].count > 0 || groups[i].density > 0;
    }
    int64_t drawn = (int64_t)(sk_random_unit(random) * (double)(here > 0 ? here : elsewhere));
    for (uint32_t i = 0; i < count; i++) {
        drawn -= here > 0 ? sk_group_size(&groups[i], island, land)
                          : groups[i].count > 0 || groups[i].density > 0;
        if (drawn < 0) {
            return &groups[i];
        }
    }
    return NULL;
}
