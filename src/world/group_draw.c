#include "world/group_draw.h"

#include "world/place_index.h"

/* The place of the groups that have creatures on any island. */
enum { SOMEWHERE = SK_EVERYWHERE + 1 };

void sk_groups_index(sk_species *species, sk_arena *arena)
{
    sk_place_index *index = sk_arena_alloc(arena, 1, sizeof *index);
    for (uint32_t i = 0; species->group_count > 1 && i < species->group_count; i++) {
        const sk_group *group = &species->groups[i];
        if (group->count > 0 || group->density > 0) {
            sk_place_index_add_on(index, group->islands, 0, i);
            sk_place_index_add(index, (sk_placed){.place = SOMEWHERE, .item = i});
        }
    }
    sk_place_index_sort(index);
    sk_arena_keep(arena, index->entries);
    species->groups_by_place = index;
}

void sk_groups_weigh(sk_population *population)
{
    const sk_species *species = population->species;
    const sk_island *island = population->island;
    sk_group_odds *odds = &population->group_odds;
    if (species->group_count == 1 || (odds->lots && odds->land == island->grid.land_count)) {
        return;
    }
    sk_placed_list lists[] = {sk_place_index_find(species->groups_by_place, SK_EVERYWHERE),
                              sk_place_index_find(species->groups_by_place, island->index)};
    odds->lots = sk_resize(odds->lots, lists[0].count + lists[1].count + 1, sizeof *odds->lots);
    odds->land = island->grid.land_count;
    odds->count = 0;
    odds->total = 0;
    for (sk_placed_list *list; (list = sk_placed_first(lists, SK_COUNT(lists)));) {
        const sk_group *group = &species->groups[sk_placed_take(list)];
        odds->total += sk_group_size(group, island->index, odds->land);
        odds->lots[odds->count++] = (sk_group_lot){group, odds->total};
    }
}

static const sk_group *find_lot(const sk_group_odds *odds, int64_t drawn)
{
    uint32_t low = 0;
    for (uint32_t high = odds->count - 1; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (odds->lots[middle].reach > drawn) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return odds->lots[low].group;
}

const sk_group *sk_group_draw(sk_population *population, sk_random *random)
{
    const sk_species *species = population->species;
    if (species->group_count == 1) {
        return species->groups;
    }
    const sk_group_odds *odds = &population->group_odds;
    sk_groups_weigh(population);
    double unit = sk_random_unit(random);
    if (odds->total > 0) {
        return find_lot(odds, (int64_t)(unit * (double)odds->total));
    }
    sk_placed_list all = sk_place_index_find(species->groups_by_place, SOMEWHERE);
    return all.count > 0 ? &species->groups[all.at[(size_t)(unit * (double)all.count)].item] : NULL;
}
