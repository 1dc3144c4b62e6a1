#include "world/population.h"

#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "world/worker.h"

void sk_population_init(sk_population *population, sk_island *island, const sk_species *species)
{
    *population = (sk_population){
        .island = island,
        .species = species,
        .living = sk_species_pool(species, island->model),
        .unborn = sk_species_pool(species, island->model),
        .spare_embryo = SK_NO_SLOT,
        .counters = sk_alloc(species->statistic_count, sizeof(int64_t)),
        .last_alive = -1,
    };
}

void sk_population_free(sk_population *population)
{
    sk_pool_free(&population->living);
    sk_pool_free(&population->unborn);
    free(population->scratch);
    free(population->counters);
    free(population->taxa.list);
    free(population->group_odds.lots);
    *population = (sk_population){0};
}

void sk_population_restart_counts(sk_population *population)
{
    population->tallies = (sk_tallies){0};
    memset(population->counters, 0, population->species->statistic_count * sizeof(int64_t));
}

void sk_population_prepare(sk_population *population)
{
    const sk_species *species = population->species;
    int64_t count = population->acting = population->living.count;
    int64_t births = sk_species_can(species, SK_CAN_STAND)
                         ? sk_min(count * species->most_young, population->island->grid.land_count)
                         : 0;
    births = population->island->barren ? 0 : births;
    population->limit = count > 0 ? (uint32_t)sk_min(count + births, SK_LARGEST_POPULATION) : 0;
    population->births_left = population->limit - population->living.count;
    sk_pool_reserve(&population->living, population->limit);
    population->scratch = sk_reserve(population->scratch, &population->scratch_capacity,
                                     (size_t)count * species->scratch_size, 1);
}

void sk_population_check_size(const sk_population *population, size_t slots)
{
    if (slots > SK_LARGEST_POPULATION) {
        sk_fatal("more than %d %s on one island", SK_LARGEST_POPULATION, population->species->name);
    }
}

uint32_t sk_population_extend(sk_population *population)
{
    sk_population_check_size(population, population->living.count + 1);
    sk_pool_reserve(&population->living, population->living.count + 1);
    return population->living.count++;
}

void sk_population_place(sk_population *population, uint32_t slot, uint32_t cell)
{
    sk_grid *grid = &population->island->grid;
    bool placed = sk_species_can(population->species, SK_CAN_STAND);
    sk_body_at(population, slot)->cell = placed ? cell : SK_NO_CELL;
    if (placed) {
        grid->content[cell] |= SK_CREATURE;
        grid->occupant[cell] = sk_ref_of(population->species->index, slot);
    }
}

void sk_population_remove(sk_population *population, uint32_t slot)
{
    sk_body *body = sk_body_at(population, slot);
    while (body->flags & SK_PREGNANT) {
        sk_embryo_drop(population, slot);
    }
    if (body->cell != SK_NO_CELL) {
        population->island->grid.content[body->cell] &= (uint8_t)~SK_CREATURE;
    }
    body->flags |= SK_GONE;
    population->gone++;
}

/* Moves the first creature from `source` on into a gap, and returns the slot after its old one. */
static inline uint32_t fill_gap(sk_population *population, uint32_t gap, uint32_t source)
{
    sk_pool *pool = &population->living;
    while (sk_is_gone(&pool->bodies[source])) {
        source++;
    }
    sk_pool_move(pool, gap, source);
    sk_population_place(population, gap, pool->bodies[gap].cell);
    return source + 1;
}

/* Fills the gaps from the end. Those before `unlisted` are all in the list, in order. */
static void compact(sk_population *population, const uint32_t *gaps, uint32_t count,
                    uint32_t unlisted)
{
    sk_pool *pool = &population->living;
    uint32_t kept = pool->count - population->gone;
    uint32_t source = kept;
    for (uint32_t i = 0; i < count && gaps[i] < kept; i++) {
        source = fill_gap(population, gaps[i], source);
    }
    for (uint32_t gap = unlisted; population->gone > count && gap < kept; gap++) {
        source = sk_is_gone(&pool->bodies[gap]) ? fill_gap(population, gap, source) : source;
    }
    pool->count = kept;
    population->gone = 0;
}

void sk_population_compact(sk_population *population)
{
    compact(population, NULL, 0, 0);
}

void sk_population_compact_slots(sk_population *population, const uint32_t *slots, uint32_t count)
{
    bool is_listed = count == population->gone;
    for (uint32_t i = 1; i < count; i++) {
        is_listed &= slots[i - 1] < slots[i];
    }
    compact(population, slots, is_listed ? count : 0, 0);
}

void sk_population_end_tick(sk_population *population, uint32_t *gone, uint32_t count)
{
    for (uint32_t i = 0; i < count / 2; i++) {
        uint32_t slot = gone[i];
        gone[i] = gone[count - 1 - i];
        gone[count - 1 - i] = slot;
    }
    compact(population, gone, count, population->acting);
}

uint32_t sk_embryo_add(sk_population *population, uint32_t mother)
{
    sk_pool *unborn = &population->unborn;
    uint32_t slot = population->spare_embryo;
    if (slot != SK_NO_SLOT) {
        population->spare_embryo = unborn->lives[slot].embryo;
    } else if (population->island->workers) {
        slot = sk_worker_claim_embryo(population);
    } else {
        sk_pool_reserve(unborn, unborn->count + 1);
        slot = unborn->count++;
    }
    uint32_t *link = &population->living.lives[mother].embryo;
    while (*link != SK_NO_SLOT) {
        link = &unborn->lives[*link].embryo;
    }
    *link = slot;
    unborn->lives[slot].embryo = SK_NO_SLOT;
    sk_body_at(population, mother)->flags |= SK_PREGNANT;
    return slot;
}

uint32_t sk_embryo_count(const sk_population *population, uint32_t mother)
{
    uint32_t count = 0;
    uint32_t slot = population->living.lives[mother].embryo;
    for (; slot != SK_NO_SLOT; slot = population->unborn.lives[slot].embryo) {
        count++;
    }
    return count;
}

void sk_embryo_drop(sk_population *population, uint32_t mother)
{
    sk_life *life = &population->living.lives[mother];
    uint32_t slot = life->embryo;
    life->embryo = population->unborn.lives[slot].embryo;
    population->unborn.lives[slot].embryo = population->spare_embryo;
    population->spare_embryo = slot;
    if (life->embryo == SK_NO_SLOT) {
        life->due = SK_NEVER;
        sk_body_at(population, mother)->flags &= (uint8_t)~SK_PREGNANT;
    }
}
