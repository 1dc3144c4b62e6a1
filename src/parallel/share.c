#include "parallel/share.h"

#include <stdlib.h>

#include "archipelago/founders.h"
#include "parallel/placement.h"

/* Tending this many land cells costs about as much as one creature does. */
enum { CELLS_A_CREATURE = 100 };

static double count_founders(const sk_plan *plan, uint32_t island)
{
    double count = 0;
    sk_founders founders = sk_founders_of(plan, island);
    for (const sk_group *group; (group = sk_founders_next(&founders));) {
        count += sk_group_size(group, island, plan->sites[island].land);
    }
    return count;
}

static void place_by_guess(sk_share *share, const uint64_t *populations)
{
    const sk_plan *plan = share->sim.plan;
    uint32_t islands = plan->model.island_count;
    double *costs = sk_alloc(islands, sizeof *costs);
    for (uint32_t i = 0; i < islands; i++) {
        costs[i] = (populations ? (double)populations[i] : count_founders(plan, i)) +
                   (double)plan->sites[i].land / CELLS_A_CREATURE;
    }
    sk_place_islands(costs, islands, share->team->size, share->owners);
    free(costs);
}

void sk_share_init(sk_share *share, const sk_plan *plan, const sk_team *team, const double *costs,
                   const uint64_t *populations)
{
    uint32_t islands = plan->model.island_count;
    *share = (sk_share){{plan}, team, sk_alloc(islands, sizeof(int))};
    share->measured = costs && sk_costs_are_sound(costs, islands);
    if (share->measured) {
        sk_place_islands(costs, islands, team->size, share->owners);
    } else {
        place_by_guess(share, populations);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < islands; i++) {
        count += share->owners[i] == team->rank;
    }
    sk_sim_init(&share->sim, plan, count);
    for (uint32_t i = 0; i < islands; i++) {
        if (share->owners[i] == team->rank) {
            sk_sim_add(&share->sim, i)->cost = costs && share->measured ? costs[i] : 0;
        }
    }
}

void sk_share_free(sk_share *share)
{
    sk_sim_free(&share->sim);
    free(share->owners);
    *share = (sk_share){0};
}

double *sk_share_costs(const sk_share *share)
{
    uint32_t islands = share->sim.plan->model.island_count;
    double *costs = sk_alloc(islands, sizeof *costs);
    for (uint32_t u = 0; u < share->sim.count; u++) {
        costs[share->sim.demes[u].island.index] = share->sim.demes[u].cost;
    }
    SK_TEAM_REDUCE(share->team, costs, islands, SK_SUM);
    return costs;
}
