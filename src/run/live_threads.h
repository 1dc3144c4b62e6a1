/* The threads of live simulations, which share a process with each other and with its forks. */
#ifndef SK_RUN_LIVE_THREADS_H
#define SK_RUN_LIVE_THREADS_H

#include "sim/live.h"
#include "skerry/listener.h"

/* As sk_simulation_set_threads. */
sk_status sk_live_choose_threads(sk_simulation *live, int32_t asked, const sk_listener *listener,
                                 sk_error *error);

/* Around the steps of one call. */
void sk_live_begin_stepping(void);
void sk_live_end_stepping(void);

/* How many it may use now; `stepping` says whether it is between those two. */
int32_t sk_live_threads(const sk_simulation *live, bool stepping);

#endif
