/* Estimates what a config gains from more cores than the machine has. threads.py runs it:
 *
 *     many_cores CONFIG BURN_IN TICKS CORES...
 *
 * It takes the place of base/threads.c: on one core it does every item of every job, and times it.
 * It then plays those times out on so many cores, by the rules of the real threads, except that a
 * tile waits for all of the earlier colours and not only for its neighbours. Caches and memory are
 * taken to be as fast as they were, and output is left out. It prints the seconds of work, those of
 * the critical path, and those on each count of cores. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/maths.h"
#include "base/threads.h"
#include "config/config.h"
#include "sim/sim.h"

enum { MOST_CORES = 256 };

/* Assumed: what it costs a thread to join a job, and its owner to see the end of one. */
static const double MEETING = 0.5e-6;

/* A shared job, or else one item that only its owner can do. */
typedef struct {
    size_t first; /* among the items */
    uint32_t count, stages;
} phase;

/* An item of the outer job: an island's stretch, as a range of phases. */
typedef struct {
    size_t at, end;
    uint32_t taken;                  /* of the phase in hand */
    double posted, ready, completed; /* when that began; its stage may; and its items end */
} errand;

struct sk_thread {
    sk_buffer items, phases, errands;
    double mark;
};

static sk_thread recorder;
static struct {
    uint32_t count, cores[MOST_CORES];
    double work, path, seconds[MOST_CORES];
    bool counting;
} estimate;

static double lap(void)
{
    double before = recorder.mark;
    recorder.mark = sk_clock();
    return recorder.mark - before;
}

static void add_phase(uint32_t count, uint32_t stages)
{
    phase next = {recorder.items.size / sizeof(double), count, stages};
    sk_buffer_add(&recorder.phases, &next, sizeof next);
}

static void add_item(void)
{
    double seconds = lap();
    sk_buffer_add(&recorder.items, &seconds, sizeof seconds);
}

void sk_threads_share(sk_thread *thread, const sk_job *job)
{
    bool shared = thread && job->count > 1;
    if (shared) {
        add_phase(1, 1);
        add_item();
        add_phase(job->count, job->stages);
    }
    for (uint32_t item = 0; item < job->count * job->stages; item++) {
        job->work(job->context, item, thread);
        if (shared) {
            add_item();
        }
    }
}

static const phase *phase_at(size_t index)
{
    return (const phase *)recorder.phases.data + index;
}

static double item_at(size_t index)
{
    return ((const double *)recorder.items.data)[index];
}

static bool has_items(const errand *one)
{
    return one->at < one->end && one->taken < phase_at(one->at)->count * phase_at(one->at)->stages;
}

/* Returns when it ends. */
static double take_item(errand *one, double now)
{
    const phase *job = phase_at(one->at);
    if (one->taken % job->count == 0) {
        one->ready = one->completed;
    }
    double end = fmax(now, one->ready) + item_at(job->first + one->taken++);
    one->completed = fmax(one->completed, end);
    return end;
}

typedef struct {
    double now;
    errand *own;
    size_t helping; /* the phase, plus one */
} core;

static void go_on(core *one)
{
    errand *own = one->own;
    if (has_items(own)) {
        one->now = take_item(own, one->now);
        return;
    }
    one->now = fmax(one->now, own->completed) + (phase_at(own->at)->count > 1 ? MEETING : 0);
    *own = (errand){own->at + 1, own->end, 0, one->now, one->now, one->now};
    one->own = own->at < own->end ? own : NULL;
}

static void help(core *one, const core *cores, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        errand *other = cores[(one - cores + i) % count].own;
        if (other && has_items(other) && phase_at(other->at)->count > 1 &&
            other->posted <= one->now) {
            one->now = take_item(other, one->now + (one->helping == other->at + 1 ? 0 : MEETING));
            one->helping = other->at + 1;
            return;
        }
    }
    one->now += MEETING / 2;
}

static double play(uint32_t count)
{
    size_t total = recorder.errands.size / sizeof(errand), begun = 0, ended = 0;
    errand *errands = sk_copy(recorder.errands.data, recorder.errands.size);
    core cores[MOST_CORES] = {{0}};
    double end = 0;
    while (ended < total) {
        core *next = cores;
        for (uint32_t i = 1; i < count; i++) {
            next = cores[i].now < next->now ? &cores[i] : next;
        }
        if (next->own) {
            go_on(next);
            ended += !next->own;
            end = fmax(end, next->now);
        } else if (begun < total) {
            next->own = &errands[begun++];
        } else {
            help(next, cores, count);
        }
    }
    free(errands);
    return end;
}

static double path_of(const errand *one)
{
    double path = 0;
    for (const phase *job = phase_at(one->at); job < phase_at(one->end); job++) {
        for (uint32_t stage = 0; stage < job->stages; stage++) {
            double longest = 0;
            for (uint32_t i = 0; i < job->count; i++) {
                longest = fmax(longest, item_at(job->first + (size_t)stage * job->count + i));
            }
            path += longest;
        }
    }
    return path;
}

static void account(double serial)
{
    double path = 0;
    for (size_t i = 0; i < recorder.errands.size / sizeof(errand); i++) {
        path = fmax(path, path_of((const errand *)recorder.errands.data + i));
    }
    estimate.path += serial + path;
    estimate.work += serial;
    for (size_t i = 0; i < recorder.items.size / sizeof(double); i++) {
        estimate.work += item_at(i);
    }
    for (uint32_t i = 0; i < estimate.count; i++) {
        estimate.seconds[i] += serial + play(estimate.cores[i]);
    }
}

void sk_threads_run(uint32_t threads, const sk_job *job, void (*idle)(void *context))
{
    (void)idle;
    recorder.items.size = recorder.phases.size = recorder.errands.size = 0;
    double serial = lap();
    for (uint32_t item = 0; item < job->count * job->stages; item++) {
        errand one = {recorder.phases.size / sizeof(phase)};
        job->work(job->context, item, threads > 1 ? &recorder : NULL);
        add_phase(1, 1);
        add_item();
        one.end = recorder.phases.size / sizeof(phase);
        if (threads <= 1 && item > 0) { /* one thread does them all */
            ((errand *)recorder.errands.data)->end = one.end;
        } else {
            sk_buffer_add(&recorder.errands, &one, sizeof one);
        }
    }
    if (estimate.counting) {
        account(serial);
    }
    lap();
}

void sk_thread_await(const sk_thread *thread, const atomic_uint *flag, unsigned value)
{
    (void)thread, (void)flag, (void)value;
}

uint32_t sk_thread_index(const sk_thread *thread)
{
    (void)thread;
    return 0;
}

uint32_t sk_thread_count(const sk_thread *thread)
{
    (void)thread;
    return 1;
}

double sk_thread_seconds(const sk_thread *thread)
{
    (void)thread;
    return sk_work_clock();
}

static void step_to(sk_sim *sim, int64_t tick)
{
    while (sim->tick < tick) {
        sk_sim_step(sim, tick, NULL);
    }
}

int main(int argc, char **argv)
{
    static sk_config config;
    sk_error error;
    if (argc < 5 || argc - 4 > MOST_CORES) {
        sk_fatal("usage: many_cores CONFIG BURN_IN TICKS CORES...");
    }
    if (sk_config_load(&config, &(sk_config_source){argv[1], .default_islands = 1}, &error)) {
        sk_fatal("%s", error.message);
    }
    for (int i = 4; i < argc; i++) {
        estimate.cores[estimate.count++] =
            (uint32_t)sk_max(1, sk_min(MOST_CORES, strtol(argv[i], NULL, 10)));
    }
    sk_sim sim;
    sk_sim_init_whole(&sim, &config.plan);
    sim.threads = estimate.cores[estimate.count - 1];
    sk_sim_found(&sim);
    step_to(&sim, strtol(argv[2], NULL, 10));
    estimate.counting = true;
    step_to(&sim, sim.tick + strtol(argv[3], NULL, 10));
    printf("%g %g", estimate.work, estimate.path);
    for (uint32_t i = 0; i < estimate.count; i++) {
        printf(" %g", estimate.seconds[i]);
    }
    printf("\n");
    sk_sim_free(&sim);
    sk_config_free(&config);
    return 0;
}
