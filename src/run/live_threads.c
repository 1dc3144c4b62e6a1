#include "run/live_threads.h"

#include <stdatomic.h>

#include "base/maths.h"
#include "run/threads.h"

static atomic_int simulations_stepping;

sk_status sk_live_choose_threads(sk_simulation *live, int32_t asked, const sk_listener *listener,
                                 sk_error *error)
{
    sk_team alone = SK_TEAM_OF_ONE;
    if (sk_threads_choose(&alone, (sk_thread_options){asked}, listener, error) != SK_OK) {
        return error->status;
    }
    live->threads = alone.threads;
    live->shares_threads = asked == 0 && !sk_threads_are_named();
    return SK_OK;
}

void sk_live_begin_stepping(void)
{
    simulations_stepping++;
}

void sk_live_end_stepping(void)
{
    simulations_stepping--;
}

int32_t sk_live_threads(const sk_simulation *live, bool stepping)
{
    if (sk_threads_forked()) {
        return live->shares_threads || !SK_THREADS_SURVIVE_FORKS ? 1 : live->threads;
    }
    int sharers = live->shares_threads ? simulations_stepping + !stepping : 1;
    return (int32_t)sk_max(1, live->threads / sharers);
}
