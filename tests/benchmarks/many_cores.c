/* Estimates what a config gains from more cores than the machine has. threads.py runs it:
 *
 *     many_cores CONFIG BURN_IN TICKS CORES...
 *
 * It takes the place of base/threads.c: on one core it does every item of every job, and times it.
 * It then plays those times out on so many cores, by the rules of the real threads. Caches and
 * memory are taken to be as fast as they were, and output is left out. It prints the seconds of
 * work, those of the critical path, and those on each count of cores. */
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
    uint32_t count;
} phase;

typedef struct {
    double seconds, end;
    const atomic_uint *signal;
    uint32_t awaited[8], awaited_count; /* among the items */
} task;

/* An item of the outer job: an island's stretch, as a range of phases. */
typedef struct {
    size_t at, end;
    uint32_t taken;           /* of the phase in hand */
    double posted, completed; /* when that began, and when the items taken end */
} errand;

struct sk_thread {
    sk_buffer items, phases, errands;
    task present;
    const atomic_uint *flags[8]; /* that it awaits */
    uint32_t flag_count;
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

static size_t item_count(void)
{
    return recorder.items.size / sizeof(task);
}

static task *item_at(size_t index)
{
    return (task *)recorder.items.data + index;
}

static void add_phase(uint32_t count)
{
    sk_buffer_add(&recorder.phases, &(phase){item_count(), count}, sizeof(phase));
}

static void add_item(void)
{
    recorder.present.seconds = sk_clock() - recorder.mark;
    const phase *job = (const phase *)(recorder.phases.data + recorder.phases.size) - 1;
    for (; recorder.flag_count > 0; recorder.flag_count--) {
        for (size_t i = job->first; i < item_count(); i++) {
            if (item_at(i)->signal == recorder.flags[recorder.flag_count - 1]) {
                recorder.present.awaited[recorder.present.awaited_count++] = (uint32_t)i;
            }
        }
    }
    sk_buffer_add(&recorder.items, &recorder.present, sizeof(task));
    recorder.present = (task){0};
    lap();
}

void sk_threads_share(sk_thread *thread, const sk_job *job)
{
    bool shared = thread && job->count > 1;
    if (shared) {
        add_phase(1);
        add_item();
        add_phase(job->count * job->stages);
    }
    for (uint32_t item = 0; item < job->count * job->stages; item++) {
        job->work(job->context, item, thread);
        if (shared) {
            add_item();
        }
        recorder.flag_count = 0;
    }
}

static const phase *phase_at(size_t index)
{
    return (const phase *)recorder.phases.data + index;
}

static bool has_items(const errand *one)
{
    return one->at < one->end && one->taken < phase_at(one->at)->count;
}

/* Returns when it ends. */
static double schedule(task *item, double now)
{
    for (uint32_t i = 0; i < item->awaited_count; i++) {
        now = fmax(now, item_at(item->awaited[i])->end);
    }
    return item->end = now + item->seconds;
}

static double take_item(errand *one, double now)
{
    double end = schedule(item_at(phase_at(one->at)->first + one->taken++), now);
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
    *own = (errand){own->at + 1, own->end, 0, one->now, one->now};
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
        double start = path;
        for (uint32_t i = 0; i < job->count; i++) {
            path = fmax(path, schedule(item_at(job->first + i), start));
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
    for (size_t i = 0; i < item_count(); i++) {
        estimate.work += item_at(i)->seconds;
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
        add_phase(1);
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
    (void)thread, (void)value;
    recorder.flags[recorder.flag_count++] = flag;
}

void sk_thread_signal(atomic_uint *flag, unsigned value)
{
    (void)value;
    recorder.present.signal = flag;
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
