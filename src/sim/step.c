/* The one loop: a stretch of ticks, for each island in turn or for several at once. */
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "base/threads.h"
#include "sim/sim.h"
#include "world/tiled_tick.h"

enum { STEPS_A_NUDGE = 8192 };

/* In creature-steps: less work than this, in a stretch or in one island's tick, is not worth the
 * threads' meeting. */
enum { LEAST_SHARED_STRETCH = 2048, LEAST_SHARED_TICK = 384 };

/* Islands are begun in order of these, so that the stretch does not end waiting for a large one. */
enum { GIANT, LARGE, SMALL, SIZES };

typedef struct {
    sk_sim *sim;
    const sk_driver *driver;
    int64_t end;
    bool departs;
} stretch;

/* Only the caller's thread may call the driver, or keep its time. */
static sk_timing *timing_of(const stretch *run, const sk_thread *thread)
{
    return sk_thread_index(thread) == 0 ? run->driver->timing : NULL;
}

static void deliver(const stretch *run, sk_buffer *migrants)
{
    sk_sim_deliver(run->sim, migrants->data, migrants->size, run->driver);
    migrants->size = 0;
}

/* Another thread may be at the migrants' harbour, so in a team they wait until all are done. */
static void depart(const stretch *run, sk_deme *deme, const sk_thread *thread)
{
    sk_buffer *migrants = &run->sim->rooms[sk_thread_index(thread)].migrants;
    sk_timing_book(timing_of(run, thread), SK_PHASE_ISLANDS);
    sk_harbour_depart(&deme->harbour, run->sim->plan, &deme->island, migrants);
    if (!thread) {
        deliver(run, migrants);
    }
    sk_timing_book(timing_of(run, thread), SK_PHASE_MIGRATION);
}

static void nudge(void *context)
{
    const sk_driver *driver = ((const stretch *)context)->driver;
    if (driver->nudge) {
        driver->nudge(driver->context);
    }
}

/* One island goes through the whole stretch before the next starts, which keeps it in cache. */
static void live(stretch *run, sk_deme *deme, sk_thread *thread)
{
    const sk_driver *driver = run->driver;
    sk_sim_room *room = &run->sim->rooms[sk_thread_index(thread)];
    for (int64_t tick = run->sim->tick + 1; tick <= run->end; tick++) {
        int64_t population = sk_island_population(&deme->island);
        room->steps += (double)population;
        bool shares = population >= LEAST_SHARED_TICK || run->sim->always_shares;
        deme->island.thread = shares ? thread : NULL;
        sk_deme_live(deme);
        deme->island.thread = NULL;
        if (tick < run->end) {
            sk_sim_end_tick(run->sim, deme, timing_of(run, thread));
        } else if (run->departs) {
            depart(run, deme, thread);
        }
        if (sk_thread_index(thread) == 0 && room->steps >= room->nudge_at) {
            room->nudge_at = room->steps + STEPS_A_NUDGE;
            nudge(run);
        }
    }
    if (driver->island_done) {
        double now = sk_thread_seconds(thread);
        driver->island_done(driver->context, deme, now - room->mark);
        room->mark = now;
    }
}

static void live_item(void *context, uint32_t item, sk_thread *thread)
{
    stretch *run = context;
    sk_sim *sim = run->sim;
    uint32_t d = item % sim->count;
    if (thread && sim->sizes.data[d] != (char)(item / sim->count)) {
        return;
    }
    sk_sim_room *room = &sim->rooms[sk_thread_index(thread)];
    if (run->driver->island_done && room->mark == 0) {
        room->mark = sk_thread_seconds(thread);
    }
    live(run, &sim->demes[d], thread);
}

static void end_item(void *context, uint32_t item, sk_thread *thread)
{
    const stretch *run = context;
    sk_sim_end_tick(run->sim, &run->sim->demes[item], timing_of(run, thread));
}

static void open_rooms(sk_sim *sim, uint32_t threads)
{
    if (threads > sim->room_count) {
        sk_sim_room *rooms = sk_alloc_aligned(threads, sizeof *rooms);
        for (uint32_t i = 0; i < threads; i++) {
            rooms[i] = i < sim->room_count ? sim->rooms[i] : (sk_sim_room){0};
        }
        free(sim->rooms);
        sim->rooms = rooms;
        sim->room_count = threads;
    }
    for (uint32_t i = 0; i < threads; i++) {
        sim->rooms[i] = (sk_sim_room){sim->rooms[i].migrants, .nudge_at = STEPS_A_NUDGE};
    }
}

/* Sorts the islands by size, and returns how many threads the stretch is worth. */
static uint32_t plan_threads(sk_sim *sim, int64_t ticks)
{
    enum { LARGE_ONES_A_THREAD = 8 };
    if (sim->threads <= 1) {
        return 1;
    }
    int64_t total = sk_sim_population(sim);
    bool tiled = false;
    sim->sizes.size = 0;
    char *sizes = sk_buffer_extend(&sim->sizes, sim->count);
    for (uint32_t d = 0; d < sim->count; d++) {
        int64_t weight = sk_island_population(&sim->demes[d].island) * sim->threads;
        sizes[d] = (char)(weight > total                         ? GIANT
                          : weight * LARGE_ONES_A_THREAD > total ? LARGE
                                                                 : SMALL);
        tiled |= sk_island_is_tiled(&sim->demes[d].island);
    }
    if ((total + sim->count) * ticks < LEAST_SHARED_STRETCH && !sim->always_shares) {
        return 1;
    }
    return tiled ? sim->threads : (uint32_t)sk_min(sim->threads, sim->count);
}

void sk_sim_step(sk_sim *sim, int64_t until, const sk_driver *driver)
{
    static const sk_driver no_driver = {0};
    driver = driver ? driver : &no_driver;
    int64_t departure =
        sim->closed ? INT64_MAX : sk_next_multiple(sim->tick, sim->plan->migration.interval);
    stretch run = {sim, driver, sk_min(until, departure), departure <= until};
    uint32_t threads = plan_threads(sim, run.end - sim->tick);
    open_rooms(sim, threads);
    sk_threads_run(threads, &(sk_job){live_item, &run, sim->count, threads > 1 ? SIZES : 1}, nudge);
    sk_timing_book(driver->timing, SK_PHASE_ISLANDS);
    for (sk_sim_room *room = sim->rooms; room < sim->rooms + threads; room++) {
        sim->steps += room->steps;
        if (room->migrants.size > 0) {
            deliver(&run, &room->migrants);
            sk_timing_book(driver->timing, SK_PHASE_MIGRATION);
        }
    }
    if (driver->exchange) {
        driver->exchange(driver->context, run.end);
    }
    /* With a smaller team, gcc's OpenMP would end the other threads, and start them again. */
    sk_threads_run(sim->count > 1 ? threads : 1, &(sk_job){end_item, &run, sim->count, 1}, NULL);
    sim->tick = run.end;
    sk_timing_book(driver->timing, SK_PHASE_ISLANDS);
}
