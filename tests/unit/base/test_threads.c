#include <string.h>

#include "base/error.h"
#include "base/threads.h"
#include "unit.h"

enum { OUTER = 5, ITEMS = 37, STAGES = 3 };

typedef struct {
    atomic_uint done[STAGES * ITEMS];
    uint32_t sums[STAGES * ITEMS];
    uint32_t failing; /* the item that fails, or past the last */
} chain;

/* Each item adds one to what the item opposite it found in the stage before. */
static void add_link(void *context, uint32_t item, sk_thread *thread)
{
    chain *links = context;
    uint32_t sum = 0;
    if (item == links->failing) {
        sk_fatal("item %u broke", item);
    }
    if (item >= ITEMS) {
        uint32_t before = item / ITEMS * ITEMS - 1 - item % ITEMS;
        sk_thread_await(thread, &links->done[before], 1);
        sum = links->sums[before];
    }
    links->sums[item] += sum + 1;
    sk_thread_signal(&links->done[item], 1);
}

static void make_chain(void *context, uint32_t item, sk_thread *thread)
{
    sk_threads_share(thread, &(sk_job){add_link, (chain *)context + item, ITEMS, STAGES});
}

typedef struct {
    uint32_t threads;
    chain chains[OUTER];
} trial;

static sk_status make_chains(void *context, sk_error *error)
{
    (void)error;
    trial *all = context;
    sk_threads_run(all->threads, &(sk_job){make_chain, all->chains, OUTER, 1}, NULL);
    return SK_OK;
}

static void start(trial *all, uint32_t threads)
{
    memset(all, 0, sizeof *all);
    all->threads = threads;
    for (int i = 0; i < OUTER; i++) {
        all->chains[i].failing = UINT32_MAX;
    }
}

TEST(every_item_is_done_once_and_after_those_that_it_awaits)
{
    for (uint32_t round = 0; round < 90; round++) {
        trial all;
        sk_error error;
        start(&all, 1 + round % 9);
        CU_ASSERT_EQUAL(sk_try(make_chains, &all, &error), SK_OK);
        uint32_t right = 0;
        for (uint32_t i = 0; i < OUTER * STAGES * ITEMS; i++) {
            uint32_t item = i % (STAGES * ITEMS);
            right += all.chains[i / (STAGES * ITEMS)].sums[item] == item / ITEMS + 1;
        }
        CU_ASSERT_EQUAL(right, OUTER * STAGES * ITEMS);
    }
}

TEST(a_fault_in_any_item_reaches_the_caller_though_others_await_it)
{
    for (uint32_t item = 0; item < STAGES * ITEMS; item += 4) {
        trial all;
        sk_error error;
        start(&all, 1 + item % 5);
        all.chains[item % OUTER].failing = item;
        CU_ASSERT_EQUAL(sk_try(make_chains, &all, &error), SK_FAILED);
        ASSERT_CONTAINS(error.message, "broke");
    }
}

/* Each of two items waits for the other to begin, which one thread alone could never see. */
static void meet(void *context, uint32_t item, sk_thread *thread)
{
    atomic_uint *present = context;
    sk_thread_signal(&present[item], 1);
    sk_thread_await(thread, &present[1 - item], 1);
    present[2 + item] = sk_thread_index(thread);
}

static void call_meeting(void *context, uint32_t item, sk_thread *thread)
{
    (void)item;
    sk_threads_share(thread, &(sk_job){meet, context, 2, 1});
}

TEST(a_thread_with_nothing_to_do_helps_another)
{
    atomic_uint present[4] = {0};
    sk_threads_run(2, &(sk_job){call_meeting, present, 1, 1}, NULL);
    CU_ASSERT_EQUAL(present[2] + present[3], 1);
}
