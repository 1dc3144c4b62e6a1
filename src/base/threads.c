#include "base/threads.h"

#include <omp.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"

/* ThreadSanitizer cannot see into OpenMP, so it is told of the order that a fork or a join gives.
 */
#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#define HAND_OVER(place) __tsan_release(place)
#define TAKE_OVER(place) __tsan_acquire(place)
#else
#define HAND_OVER(place) (void)0
#define TAKE_OVER(place) (void)0
#endif

/* A thread's own share of each stage of a job, as one count through them all. */
typedef struct {
    _Alignas(SK_CACHE_LINE) atomic_uint taken;
} band;

/* Where a job is posted for others to find. */
typedef struct {
    _Alignas(SK_CACHE_LINE) atomic_bool open;
    atomic_bool failed;
    sk_job job;
    band *bands;
    _Alignas(SK_CACHE_LINE) atomic_uint helpers;
    _Atomic int64_t help; /* nanoseconds */
    sk_error error;
} board;

typedef struct {
    board outer;
    sk_thread *threads;
    uint32_t count;
    void (*idle)(void *context);
    _Alignas(SK_CACHE_LINE) atomic_uint busy; /* how many may be in an item of the outer job */
} team;

struct sk_thread {
    board own;
    _Alignas(SK_CACHE_LINE) team *team;
    uint32_t index;
    board *at; /* whose job it is in */
};

uint32_t sk_thread_index(const sk_thread *thread)
{
    return thread ? thread->index : 0;
}

uint32_t sk_thread_count(const sk_thread *thread)
{
    return thread ? thread->team->count : 1;
}

double sk_thread_seconds(const sk_thread *thread)
{
    return sk_work_clock() + (thread ? 1e-9 * (double)thread->own.help : 0);
}

/* Waits are short unless the thread that is waited for has no core, so it soon gives up its own. */
static void pause_for(uint32_t waited)
{
    enum { SPINS = 200, YIELDS = 2000, NAP = 50000 };
    if (waited > SPINS + YIELDS) {
        nanosleep(&(struct timespec){0, NAP}, NULL);
    } else if (waited > SPINS) {
        sched_yield();
    } else {
#ifdef __x86_64__
        __asm__ volatile("pause");
#endif
    }
}

void sk_thread_await(const sk_thread *thread, const atomic_uint *flag, unsigned value)
{
    for (uint32_t waited = 0; atomic_load_explicit(flag, memory_order_acquire) != value; waited++) {
        if (thread->at->failed) {
            sk_fatal("another thread failed");
        }
        pause_for(waited);
    }
}

void sk_thread_signal(atomic_uint *flag, unsigned value)
{
    atomic_store_explicit(flag, value, memory_order_release);
}

static void take_from_band(sk_thread *thread, uint32_t which, uint32_t stage)
{
    board *posted = thread->at;
    const sk_job *job = &posted->job;
    uint64_t bands = thread->team->count;
    uint32_t first = (uint32_t)((uint64_t)job->count * which / bands);
    uint32_t size = (uint32_t)((uint64_t)job->count * (which + 1) / bands) - first;
    atomic_uint *taken = &posted->bands[which].taken;
    unsigned next = atomic_load_explicit(taken, memory_order_relaxed);
    while (next < (stage + 1) * size && !posted->failed) {
        if (atomic_compare_exchange_weak_explicit(taken, &next, next + 1, memory_order_relaxed,
                                                  memory_order_relaxed)) {
            job->work(job->context, stage * job->count + first + next - stage * size, thread);
            next++;
        }
    }
}

static sk_status take_items(void *context, sk_error *error)
{
    (void)error;
    sk_thread *thread = context;
    uint32_t bands = thread->team->count;
    for (uint32_t stage = 0; stage < thread->at->job.stages; stage++) {
        for (uint32_t i = 0; i < bands; i++) {
            take_from_band(thread, (thread->index + i) % bands, stage);
        }
    }
    return SK_OK;
}

/* Returns once every item has been begun. */
static void take_part(sk_thread *thread, board *posted)
{
    board *outer = thread->at;
    thread->at = posted;
    sk_error error;
    if (sk_try(take_items, thread, &error) != SK_OK && !atomic_exchange(&posted->failed, true)) {
        posted->error = error;
    }
    posted->open = false;
    thread->at = outer;
}

static void post(board *posted, const sk_job *job, uint32_t bands)
{
    posted->job = *job;
    for (uint32_t i = 0; i < bands; i++) {
        atomic_store_explicit(&posted->bands[i].taken, 0, memory_order_relaxed);
    }
    posted->open = true;
}

static void work_alone(const sk_job *job, sk_thread *thread)
{
    for (uint32_t item = 0; item < job->count * job->stages; item++) {
        job->work(job->context, item, thread);
    }
}

void sk_threads_share(sk_thread *thread, const sk_job *job)
{
    if (!thread || job->count <= 1) {
        work_alone(job, thread);
        return;
    }
    board *own = &thread->own;
    post(own, job, thread->team->count);
    take_part(thread, own);
    for (uint32_t waited = 0; own->helpers > 0; waited++) {
        pause_for(waited);
    }
    if (own->failed) {
        sk_fatal("%s", own->error.message);
    }
}

/* The job cannot end, nor another be posted in its place, while it counts as a helper. */
static bool help(sk_thread *thread, board *posted)
{
    if (!atomic_load_explicit(&posted->open, memory_order_relaxed)) {
        return false;
    }
    posted->helpers++;
    if (posted->open) {
        double start = sk_clock();
        take_part(thread, posted);
        posted->help += (int64_t)(1e9 * (sk_clock() - start));
    }
    posted->helpers--;
    return true;
}

static void serve(sk_thread *thread)
{
    team *all = thread->team;
    all->busy++;
    take_part(thread, &all->outer);
    all->busy--;
    bool minds_caller = thread->index == 0 && all->idle;
    double called = 0;
    for (uint32_t waited = 0; all->busy > 0; waited++) {
        for (uint32_t i = 1; i < all->count; i++) {
            waited = help(thread, &all->threads[(thread->index + i) % all->count].own) ? 0 : waited;
        }
        if (minds_caller && sk_clock() > called + 1e-3) {
            called = sk_clock();
            all->idle(all->outer.job.context);
        }
        pause_for(waited);
    }
}

static __attribute__((noinline)) void join(team *all)
{
    TAKE_OVER(&all->threads);
    serve(&all->threads[omp_get_thread_num()]);
    HAND_OVER(&all->count);
}

/* OpenMP may give fewer threads than were asked for, and then they take the others' bands. */
static __attribute__((noinline, no_sanitize_thread)) void start(team *all, uint32_t threads)
{
#pragma omp parallel num_threads(threads)
    join(all);
}

void sk_threads_run(uint32_t threads, const sk_job *job, void (*idle)(void *context))
{
    if (threads <= 1) {
        work_alone(job, NULL);
        return;
    }
    size_t size = sizeof(sk_thread) + threads * sizeof(band);
    sk_thread *members = sk_alloc_aligned(threads + 1, size);
    band *bands = (band *)(members + threads);
    team all = {.outer.bands = bands, .threads = members, .count = threads, .idle = idle};
    for (uint32_t i = 0; i < threads; i++) {
        members[i] =
            (sk_thread){.own.bands = bands + (size_t)(i + 1) * threads, .team = &all, .index = i};
    }
    post(&all.outer, job, threads);
    HAND_OVER(&all.threads);
    start(&all, threads);
    TAKE_OVER(&all.count);
    free(members);
    if (all.outer.failed) {
        sk_fatal("%s", all.outer.error.message);
    }
}
