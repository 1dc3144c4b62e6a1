#include "parallel/share.h"

#include <stdlib.h>

#include "archipelago/founders.h"
#include "parallel/placement.h"

/* Tending this many land cells costs about as much as one creature does. */
enum { CELLS_A_CREATURE = 100 };

static double count_founders(const sk_plan *plan, uint32_t island)
{
    double count = 0;
    for (size_t i = 0; i < plan->founder_count; i++) {
        count += sk_group_size(&plan->founders[i], island, plan->sites[island].land);
    }
    return count;
}

void sk_share_init(sk_share *share, const sk_plan *plan, const sk_team *team,
                   const uint64_t *populations)
{
    uint32_t islands = plan->model.island_count;
    *share = (sk_share){plan, team, sk_alloc(islands, sizeof(int))};
    double *costs = sk_alloc(islands, sizeof *costs);
    for (uint32_t i = 0; i < islands; i++) {
        costs[i] = (populations ? (double)populations[i] : count_founders(plan, i)) +
                   (double)plan->sites[i].land / CELLS_A_CREATURE;
    }
    sk_place_islands(costs, islands, team->size, share->owners);
    free(costs);
    size_t count = 0;
    for (uint32_t i = 0; i < islands; i++) {
        count += share->owners[i] == team->rank;
    }
    share->units = sk_alloc(count, sizeof *share->units);
    for (uint32_t i = 0; i < islands; i++) {
        if (share->owners[i] == team->rank) {
            sk_unit_init(&share->units[share->count++], plan, i);
        }
    }
}

void sk_share_free(sk_share *share)
{
    for (uint32_t i = 0; i < share->count; i++) {
        sk_unit_free(&share->units[i]);
    }
    free(share->units);
    free(share->owners);
    *share = (sk_share){0};
}

static int by_island(const void *island, const void *unit)
{
    uint32_t wanted = *(const uint32_t *)island;
    uint32_t index = ((const sk_unit *)unit)->island.index;
    return (wanted > index) - (wanted < index);
}

sk_unit *sk_share_unit(const sk_share *share, uint32_t island)
{
    return bsearch(&island, share->units, share->count, sizeof *share->units, by_island);
}
