/* Threads that share out jobs, and the jobs within those: islands, and the stages of a large
 * island's tick. A thread that runs out of the first helps with the second.
 *
 * OpenMP starts and keeps the threads. Its tasks are not used: a stage lasts only microseconds, and
 * each thread must come back to the same part of an island, which is in its cache. */
#ifndef SK_BASE_THREADS_H
#define SK_BASE_THREADS_H

#include <stdatomic.h>
#include <stdint.h>

/* One of a team. NULL is a thread on its own. */
typedef struct sk_thread sk_thread;

/* Items are numbered through the stages. All of a stage are begun before any of the next. An
 * sk_fatal in one ends the job, and is raised again on the thread that gave it. */
typedef struct {
    void (*work)(void *context, uint32_t item, sk_thread *thread);
    void *context;
    uint32_t count; /* in each stage */
    uint32_t stages;
} sk_job;

/* Does a job on a new team. The caller is thread 0; while it has nothing to do it calls `idle`,
 * unless that is NULL, with the job's context about once a millisecond. */
void sk_threads_run(uint32_t threads, const sk_job *job, void (*idle)(void *context));

/* Within an item of that job: does another, with whichever threads are free. */
void sk_threads_share(sk_thread *thread, const sk_job *job);

/* Within an item: waits until one of an earlier stage has signalled this value. */
void sk_thread_await(const sk_thread *thread, const atomic_uint *flag, unsigned value);
void sk_thread_signal(atomic_uint *flag, unsigned value);

uint32_t sk_thread_index(const sk_thread *thread);
uint32_t sk_thread_count(const sk_thread *thread);

/* The seconds that this thread has worked, and that others have on the jobs that it shared. */
double sk_thread_seconds(const sk_thread *thread);

#endif
