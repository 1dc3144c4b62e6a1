/* Choosing how many threads each rank runs. It affects speed and nothing else. */
#ifndef SK_RUN_THREADS_H
#define SK_RUN_THREADS_H

#include "parallel/team.h"
#include "skerry/listener.h"

enum { SK_MOST_THREADS = 1024 };

typedef struct {
    int32_t asked; /* 0 for SKERRY_THREADS, and then the default */
    bool modest;   /* copies of this process may be running, so it takes no core for being free */
} sk_thread_options;

/* Collective, over all the job's ranks: sets team->threads. Only a count that was asked for can be
 * more than the rank's share of its node. Rank 0's listener, which may be NULL, hears of that, and
 * of a default that could not be met. */
sk_status sk_threads_choose(sk_team *team, sk_thread_options options, const sk_listener *listener,
                            sk_error *error);

/* The cores that a process has when it runs alone. */
int sk_free_cores(void);

/* Whether SKERRY_THREADS is set. */
bool sk_threads_are_named(void);

/* Whether this process is a fork of one that had chosen threads. */
bool sk_threads_forked(void);

/* GNU OpenMP hangs in a child unless its threads were ended first, which gcc 8's cannot do. */
#if defined(__clang__) || __GNUC__ >= 9
#define SK_THREADS_SURVIVE_FORKS 1
#else
#define SK_THREADS_SURVIVE_FORKS 0
#endif

/* Whether mpirun keeps its `ranks` to one core each, and has cores left for more. */
bool sk_threads_are_bound(int ranks);

#endif
