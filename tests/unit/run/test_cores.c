#include "run/cores.h"

#include "unit.h"

/* What process `own` gets, where each mask is the CPUs that one process may use. */
static int dealt(const unsigned *masks, int count, int own)
{
    cpu_set_t sets[4] = {0};
    for (int i = 0; i < count; i++) {
        for (size_t cpu = 0; cpu < 32; cpu++) {
            if (masks[i] >> cpu & 1) {
                CPU_SET(cpu, &sets[i]);
            }
        }
    }
    return sk_deal_cpus(sets, count, own);
}

TEST(unbound_ranks_share_every_cpu_as_evenly_as_can_be)
{
    const unsigned masks[] = {0xff, 0xff, 0xff};
    CU_ASSERT(dealt(masks, 3, 0) == 3 && dealt(masks, 3, 1) == 3 && dealt(masks, 3, 2) == 2);
}

TEST(ranks_that_are_bound_to_sockets_share_only_their_own)
{
    const unsigned masks[] = {0x0f, 0xf0, 0x0f};
    CU_ASSERT(dealt(masks, 3, 0) == 2 && dealt(masks, 3, 1) == 4 && dealt(masks, 3, 2) == 2);
}

TEST(a_rank_with_one_cpu_keeps_it_from_an_unbound_one)
{
    const unsigned masks[] = {0x0f, 0x01};
    CU_ASSERT(dealt(masks, 2, 0) == 3 && dealt(masks, 2, 1) == 1);
}
