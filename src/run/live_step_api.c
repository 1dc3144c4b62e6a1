/* The calls of skerry/sim.h that step a simulation, and set its threads and its end. */
#include <math.h>

#include "base/clock.h"
#include "base/maths.h"
#include "run/live_call.h"
#include "run/live_files.h"
#include "run/live_threads.h"

/* Ticks may suddenly cost more, as when a population booms, so a timed stretch is never long. */
enum { LONGEST_STRETCH = 128 };

/* A call's arguments. */
typedef struct {
    sk_simulation *live;
    int64_t number;
    double seconds;
    sk_listener listener;
} call;

/* Records and populations grow as it goes, and the kernel would kill the process without a word. */
static sk_status check_growth(sk_simulation *live, double now, sk_error *error)
{
    static const double SECONDS_BETWEEN = 1, ROOM_TO_GROW = 0.1;
    if (now - live->memory_checked < SECONDS_BETWEEN) {
        return SK_OK;
    }
    double bytes = sk_live_bytes(live);
    if (bytes > SK_BYTES_WORTH_CHECKING &&
        sk_live_check_memory(ROOM_TO_GROW * bytes, error) != SK_OK) {
        return sk_error_prefix(
            error, "stopped at tick %lld, since going on is not safe: ", (long long)live->sim.tick);
    }
    live->memory_checked = now;
    return SK_OK;
}

static sk_status step(void *context, sk_error *error)
{
    call *self = context;
    sk_simulation *live = self->live;
    const sk_sim *sim = &live->sim;
    if (self->number < 0 || self->number > SK_MOST_TICKS - sim->tick) {
        return sk_fail(error, SK_BAD_INPUT, "expected 0 to %lld ticks, not %lld",
                       (long long)(SK_MOST_TICKS - sim->tick), (long long)self->number);
    }
    int64_t end = sim->tick + self->number;
    if (sk_live_check_until(live, end, error) != SK_OK) {
        return error->status;
    }
    bool timed = self->seconds > 0;
    for (double start = sk_clock(), now = start; sim->tick < end;) {
        if (timed && now - start >= self->seconds) {
            return sk_fail(error, SK_STOPPED, "stopped at tick %lld", (long long)sim->tick);
        }
        if (check_growth(live, now, error) != SK_OK) {
            return error->status;
        }
        int64_t from = sim->tick;
        double before = now;
        live->sim.threads = (uint32_t)sk_live_threads(live, true);
        live->broken = true;
        sk_live_step(live, sk_min(end, from + (timed ? live->stretch : LONGEST_STRETCH)));
        live->broken = false;
        now = sk_clock();
        double fitting = self->seconds * (double)(sim->tick - from) / fmax(now - before, 1e-9);
        live->stretch =
            timed ? (int64_t)sk_clamp(fitting, 1, fmin(LONGEST_STRETCH, 2 * (double)live->stretch))
                  : 1;
    }
    return SK_OK;
}

sk_status sk_simulation_step(sk_simulation *simulation, int64_t ticks, double seconds,
                             sk_error *error)
{
    sk_live_begin_stepping();
    sk_status status = sk_live_try(simulation, step,
                                   &(call){simulation, .number = ticks, .seconds = seconds}, error);
    sk_live_end_stepping();
    return status;
}

static sk_status set_threads(void *context, sk_error *error)
{
    call *self = context;
    return sk_live_choose_threads(self->live, (int32_t)self->number, &self->listener, error);
}

sk_status sk_simulation_set_threads(sk_simulation *simulation, int32_t threads,
                                    const sk_listener *listener, sk_error *error)
{
    call self = {simulation, .number = threads,
                 .listener = listener ? *listener : (sk_listener){0}};
    return sk_live_try(simulation, set_threads, &self, error);
}

int32_t sk_simulation_threads(const sk_simulation *simulation)
{
    return simulation ? sk_live_threads(simulation, false) : 0;
}

static sk_status set_end(void *context, sk_error *error)
{
    call *self = context;
    sk_simulation *live = self->live;
    if (self->number < live->sim.tick || self->number > SK_MOST_TICKS) {
        return sk_fail(error, SK_BAD_INPUT, "expected an end from tick %lld to %lld, not %lld",
                       (long long)live->sim.tick, (long long)SK_MOST_TICKS,
                       (long long)self->number);
    }
    if (sk_live_check_until(live, self->number, error) != SK_OK) {
        return error->status;
    }
    sk_config_set_ticks(live->config, (int32_t)self->number);
    return SK_OK;
}

sk_status sk_simulation_set_end(sk_simulation *simulation, int64_t ticks, sk_error *error)
{
    return sk_live_try(simulation, set_end, &(call){simulation, .number = ticks}, error);
}
