#include "archipelago/founders.h"

#include "base/maths.h"
#include "world/birth.h"

uint32_t sk_group_size(const sk_group *group, uint32_t island, uint32_t land)
{
    if (group->islands && !group->islands[island]) {
        return 0;
    }
    if (group->count >= 0) {
        return (uint32_t)group->count;
    }
    return (uint32_t)sk_max(group->density > 0, (int64_t)(group->density * land + 0.5));
}

void sk_group_introduce(const sk_group *group, sk_island *island, sk_random *random)
{
    sk_population *population = &island->populations[group->species];
    uint32_t size = sk_group_size(group, island->index, island->grid.land_count);
    bool placed = sk_species_can(population->species, SK_CAN_STAND);
    uint32_t room = 0;
    uint32_t *cells = sk_island_free_cells(island, &room);
    size = placed ? (uint32_t)sk_min(size, room) : size;
    sk_pool_reserve(&population->living, 2 * ((size_t)population->living.count + size));
    for (uint32_t i = 0; i < size; i++) {
        uint32_t cell = placed ? sk_island_draw_cell(cells, &room, random) : SK_NO_CELL;
        sk_found(population, cell, group->genome, random);
    }
}
