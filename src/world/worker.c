#include "world/worker.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"

struct sk_worker {
    sk_island island;
    unsigned edition;
    bool has_counts;
    sk_population populations[]; /* and then all their counters */
};

void sk_workers_free(sk_workers *workers)
{
    for (uint32_t i = 0; i < workers->count; i++) {
        free(workers->all[i]);
    }
    free(workers->all);
}

void sk_workers_renew(sk_workers *workers, sk_island *island)
{
    workers->island = island;
    workers->edition++;
    uint32_t threads = sk_thread_count(island->thread);
    if (threads > workers->count) {
        workers->all = sk_resize(workers->all, threads, sizeof(sk_worker *));
        while (workers->count < threads) {
            workers->all[workers->count++] = NULL;
        }
    }
}

/* Small creatures are born often, and threads would queue for slots if they took them singly. */
static uint32_t slots_a_claim(const sk_pool *pool)
{
    enum { MOST = 32, BYTES = 8192 };
    return (uint32_t)sk_max(1, sk_min(MOST, BYTES / (int64_t)(pool->mind_size + 1)));
}

void sk_workers_expect(sk_workers *workers, const uint32_t *births, const uint32_t *conceptions)
{
    sk_island *island = workers->island;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        sk_population *population = &island->populations[s];
        sk_pool *living = &population->living;
        size_t spare = (size_t)sk_thread_count(island->thread) * slots_a_claim(living) + 1;
        if (births[s] > 0) {
            sk_population_check_size(population, living->count + births[s] + spare);
            sk_pool_reserve(living, living->count + births[s] + spare);
        }
        sk_pool_reserve(&population->unborn, (size_t)population->unborn.count + conceptions[s]);
        atomic_store_explicit(&workers->used[s], living->count, memory_order_relaxed);
    }
    workers->edition++;
}

static sk_worker *hire(const sk_model *model)
{
    size_t counters_at = sizeof(sk_worker) + model->species_count * sizeof(sk_population);
    size_t size = counters_at;
    for (uint32_t s = 0; s < model->species_count; s++) {
        size += model->species[s].statistic_count * sizeof(int64_t);
    }
    sk_worker *worker = memset(sk_alloc_aligned(1, size), 0, size);
    int64_t *counters = (int64_t *)((char *)worker + counters_at);
    for (uint32_t s = 0; s < model->species_count; s++) {
        worker->populations[s].counters = counters;
        worker->populations[s].spare_embryo = SK_NO_SLOT;
        counters += model->species[s].statistic_count;
    }
    return worker;
}

/* What it has counted stays. Other threads may be adding embryos, so it leaves their number out. */
static void copy_population(sk_population *own, const sk_population *real, sk_island *island)
{
    size_t kept = offsetof(sk_pool, capacity);
    own->island = island;
    own->species = real->species;
    own->living = real->living;
    own->acting = real->acting;
    own->limit = real->living.count;
    own->births_left = 0;
    memcpy((char *)&own->unborn + kept, (const char *)&real->unborn + kept, sizeof(sk_pool) - kept);
    own->scratch = real->scratch;
    own->group_odds = real->group_odds;
}

sk_island *sk_workers_enter(sk_workers *workers, const sk_thread *thread)
{
    const sk_island *real = workers->island;
    sk_worker **place = &workers->all[sk_thread_index(thread)];
    if (!*place) {
        *place = hire(real->model);
    }
    sk_worker *worker = *place;
    if (worker->edition != workers->edition || !worker->has_counts) {
        worker->edition = workers->edition;
        worker->has_counts = true;
        worker->island = *real;
        worker->island.populations = worker->populations;
        worker->island.workers = workers;
        for (uint32_t s = 0; s < real->model->species_count; s++) {
            copy_population(&worker->populations[s], &real->populations[s], &worker->island);
        }
    }
    return &worker->island;
}

void sk_workers_count_slots(sk_workers *workers)
{
    for (uint32_t s = 0; s < workers->island->model->species_count; s++) {
        workers->island->populations[s].living.count = workers->used[s];
    }
}

static void move_counts(int64_t *to, int64_t *from, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        to[i] += from[i];
        from[i] = 0;
    }
}

static void gather_population(sk_population *real, sk_population *own)
{
    move_counts((int64_t *)&real->tallies, (int64_t *)&own->tallies,
                sizeof(sk_tallies) / sizeof(int64_t));
    move_counts(real->counters, own->counters, real->species->statistic_count);
    real->gone += own->gone;
    own->gone = 0;
    while (own->spare_embryo != SK_NO_SLOT) {
        uint32_t slot = own->spare_embryo;
        own->spare_embryo = real->unborn.lives[slot].embryo;
        real->unborn.lives[slot].embryo = real->spare_embryo;
        real->spare_embryo = slot;
    }
}

void sk_workers_gather(sk_workers *workers)
{
    const sk_island *island = workers->island;
    for (uint32_t i = 0; i < workers->count; i++) {
        sk_worker *worker = workers->all[i];
        if (worker && worker->has_counts) {
            worker->has_counts = false;
            for (uint32_t s = 0; s < island->model->species_count; s++) {
                gather_population(&island->populations[s], &worker->populations[s]);
            }
        }
    }
}

void sk_worker_claim_slots(sk_population *population)
{
    uint32_t count = slots_a_claim(&population->living);
    atomic_uint *used = &population->island->workers->used[population->species->index];
    population->living.count = atomic_fetch_add_explicit(used, count, memory_order_relaxed);
    population->limit = population->living.count + count;
}

uint32_t sk_worker_claim_embryo(const sk_population *population)
{
    sk_workers *workers = population->island->workers;
    sk_population *real = &workers->island->populations[population->species->index];
    while (atomic_flag_test_and_set_explicit(&workers->among_unborn, memory_order_acquire)) {
        sched_yield();
    }
    uint32_t slot = real->spare_embryo;
    if (slot == SK_NO_SLOT) {
        slot = real->unborn.count++;
    } else {
        real->spare_embryo = real->unborn.lives[slot].embryo;
    }
    atomic_flag_clear_explicit(&workers->among_unborn, memory_order_release);
    if (slot >= population->unborn.capacity) {
        sk_fatal("%s conceived more young than its kind allows", population->species->name);
    }
    return slot;
}
