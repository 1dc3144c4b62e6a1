#include "world/refill.h"

#include <string.h>

#include "base/maths.h"
#include "base/threads.h"

static void move(sk_population *population, uint32_t to, uint32_t from)
{
    sk_pool *pool = &population->living;
    sk_pool_move(pool, to, from);
    population->island->grid.occupant[pool->bodies[to].cell] =
        sk_ref_of(population->species->index, to);
}

typedef struct {
    sk_population *population;
    const uint32_t *to, *from;
    uint32_t count, batch;
} moves;

static void move_batch(void *context, uint32_t item, sk_thread *thread)
{
    (void)thread;
    const moves *all = context;
    uint32_t first = item * all->batch, end = (uint32_t)sk_min(first + all->batch, all->count);
    for (uint32_t i = first; i < end; i++) {
        move(all->population, all->to[i], all->from[i]);
    }
}

/* Puts these in the slots after those who acted, where some of them already are. */
static void line_up(sk_population *population, uint32_t *slots, uint32_t count)
{
    uint32_t first = population->acting, spare = population->living.count;
    uint32_t *holders = sk_island_scratch(population->island, count, sizeof *holders);
    memset(holders, 0xff, count * sizeof *holders);
    for (uint32_t i = 0; i < count; i++) {
        if (slots[i] - first < count) {
            holders[slots[i] - first] = i;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from = slots[i], in_the_way = holders[i];
        if (in_the_way == SK_NO_SLOT) {
            move(population, first + i, from);
        } else if (in_the_way != i) {
            move(population, spare, first + i);
            move(population, first + i, from);
            move(population, from, spare);
            slots[in_the_way] = from;
        }
        if (from - first < count) {
            holders[from - first] = in_the_way;
        }
    }
}

void sk_population_refill(sk_population *population, const uint32_t *gaps, uint32_t gap_count,
                          uint32_t *newborns, uint32_t newborn_count)
{
    enum { BYTES_A_BATCH = 16384 };
    sk_pool *pool = &population->living;
    uint32_t kept = population->acting - gap_count + newborn_count;
    uint32_t filled = (uint32_t)sk_min(gap_count, newborn_count);
    for (uint32_t slot = kept; slot < population->acting; slot++) {
        if (!sk_is_gone(&pool->bodies[slot])) {
            newborns[filled++] = slot;
        }
    }
    uint32_t batch = (uint32_t)(BYTES_A_BATCH / sk_pool_creature_size(pool)) + 1;
    moves all = {population, gaps, newborns, filled, batch};
    sk_threads_share(population->island->thread,
                     &(sk_job){move_batch, &all, (filled + batch - 1) / batch, 1});
    if (newborn_count > gap_count) {
        line_up(population, newborns + gap_count, newborn_count - gap_count);
    }
    pool->count = kept;
    population->gone = 0;
}
