#include "parallel/share.h"

#include <stdlib.h>

#include "base/maths.h"

static int *gather_threads(const sk_team *team)
{
    int *threads = sk_alloc((size_t)team->size, sizeof *threads);
    threads[team->rank] = (int)sk_max(1, team->threads);
    SK_TEAM_REDUCE(team, threads, (size_t)team->size, SK_SUM);
    return threads;
}

void sk_share_init(sk_share *share, const sk_plan *plan, const sk_team *team, const double *costs,
                   const uint64_t *populations)
{
    uint32_t islands = plan->model.island_count;
    *share = (sk_share){
        {plan}, team, sk_alloc(islands, sizeof(int)), {team->size, gather_threads(team)}};
    share->measured = costs && sk_costs_are_sound(costs, islands);
    sk_workload work = sk_workload_of(plan, share->measured ? costs : NULL, populations);
    sk_place_islands(&work, &share->ranks, share->owners);
    sk_workload_free(&work);
    uint32_t count = 0;
    for (uint32_t i = 0; i < islands; i++) {
        count += share->owners[i] == team->rank;
    }
    sk_sim_init(&share->sim, plan, count);
    share->sim.threads = (uint32_t)share->ranks.threads[team->rank];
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
    free(share->ranks.threads);
    *share = (sk_share){0};
}

double *sk_share_costs(const sk_share *share)
{
    uint32_t islands = share->sim.plan->model.island_count;
    double *costs = sk_alloc(islands, sizeof *costs);
    for (uint32_t d = 0; d < share->sim.count; d++) {
        costs[share->sim.demes[d].island.index] = share->sim.demes[d].cost;
    }
    SK_TEAM_REDUCE(share->team, costs, islands, SK_SUM);
    return costs;
}
