/* skerry/sim.h from C, in a process that has not started MPI. */
#undef _FILE_OFFSET_BITS /* which would rename pwrite */
#include <dlfcn.h>
#include <errno.h>
#include <ftw.h>
#include <hdf5.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"
#include "formats/file.h"
#include "skerry/sim.h"
#include "unit.h"

static void ignore_leaks(bool ignore)
{
    void (*change)(void) =
        (void (*)(void))dlsym(RTLD_DEFAULT, ignore ? "__lsan_disable" : "__lsan_enable");
    if (change) {
        change();
    }
}

static long countdown;

static bool allocation_fails(void)
{
    return countdown > 0 && --countdown == 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker fixes the names
#define MAY_FAIL(name, parameters, arguments)                                                      \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        return allocation_fails() ? NULL : __real_##name arguments;                                \
    }

MAY_FAIL(calloc, (size_t count, size_t size), (count, size))
MAY_FAIL(realloc, (void *memory, size_t size), (memory, size))
MAY_FAIL(aligned_alloc, (size_t alignment, size_t size), (alignment, size))

hid_t __real_H5Fcreate(const char *name, unsigned flags, hid_t creation, hid_t access);
hid_t __wrap_H5Fcreate(const char *name, unsigned flags, hid_t creation, hid_t access);

/* HDF5 itself leaks a buffer when it cannot write a new file's first bytes. */
hid_t __wrap_H5Fcreate(const char *name, unsigned flags, hid_t creation, hid_t access)
{
    ignore_leaks(true);
    hid_t file = __real_H5Fcreate(name, flags, creation, access);
    ignore_leaks(false);
    return file;
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

static long writes_left = -1;

/* The disk fills, and stays full. A file in memory has no name, and is not on it. */
static ssize_t write_at(int descriptor, const void *data, size_t size, off_t at)
{
    struct stat about;
    bool on_disk = fstat(descriptor, &about) == 0 && about.st_nlink > 0;
    if (on_disk && writes_left == 0) {
        errno = ENOSPC;
        return -1;
    }
    writes_left -= on_disk && writes_left > 0;
    return syscall(SYS_pwrite64, descriptor, data, size, at);
}

extern __typeof__(write_at) pwrite __attribute__((alias("write_at")));
extern __typeof__(write_at) pwrite64 __attribute__((alias("write_at")));

static const char CONFIG[] =
    "{\"version\": 2, \"ticks\": 7, \"islands\": {\"count\": 4}, \"world\": {\"width\": 4, "
    "\"height\": 4}, \"species\": {\"a\": {\"kind\": \"blocks\", \"blocks\": {\"width\": 4, "
    "\"height\": 4}}}, \"migration\": {\"interval\": 2, \"probability\": 0.5, \"travel_time\": 3}, "
    "\"output\": {\"every\": 3, \"snapshots\": 4, \"lineage\": true, \"omit\": [\"*_*\"]}}";

static sk_error error;

static sk_simulation *after(int64_t ticks)
{
    sk_simulation *sim = NULL;
    CU_ASSERT_EQUAL_FATAL(
        sk_simulation_create(&(sk_simulation_options){.text = CONFIG}, NULL, &sim, &error), SK_OK);
    CU_ASSERT_EQUAL(sk_simulation_step(sim, ticks, 0, &error), SK_OK);
    return sim;
}

static bool same_statistics(sk_simulation *a, sk_simulation *b)
{
    sk_table *ours = NULL, *theirs = NULL;
    bool same = sk_simulation_statistics(a, &ours, &error) == SK_OK &&
                sk_simulation_statistics(b, &theirs, &error) == SK_OK &&
                ours->count == theirs->count;
    for (size_t i = 0; same && i < ours->count; i++) {
        const sk_array *our = &ours->arrays[i], *their = &theirs->arrays[i];
        size_t bytes = strstr(our->type, "32") ? 4 : 8;
        for (int axis = 0; axis < our->rank; axis++) {
            bytes *= our->shape[axis];
        }
        same = memcmp(our->shape, their->shape, sizeof our->shape) == 0 &&
               memcmp(our->values, their->values, bytes) == 0;
    }
    sk_table_free(ours);
    sk_table_free(theirs);
    return same;
}

static bool same(sk_simulation *a, sk_simulation *b)
{
    char ours[17], theirs[17];
    return sk_simulation_digest(a, ours, &error) == SK_OK &&
           sk_simulation_digest(b, theirs, &error) == SK_OK && strcmp(ours, theirs) == 0 &&
           same_statistics(a, b);
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *place)
{
    (void)about, (void)type, (void)place;
    return remove(path);
}

typedef struct {
    char root[32], run[48];
} scratch;

static scratch make_scratch(void)
{
    scratch here = {"/tmp/skerry-live-XXXXXX"};
    CU_ASSERT_PTR_NOT_NULL_FATAL(mkdtemp(here.root));
    snprintf(here.run, sizeof here.run, "%s/run", here.root);
    return here;
}

static void remove_scratch(const scratch *here)
{
    CU_ASSERT_EQUAL(nftw(here->root, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
}

TEST(a_copy_and_a_saved_one_have_the_same_future)
{
    scratch here = make_scratch();
    sk_simulation *sim = after(7), *copy = NULL, *loaded = NULL, *unbroken = after(20);
    CU_ASSERT_EQUAL(sk_simulation_copy(sim, &copy, &error), SK_OK);
    CU_ASSERT_EQUAL(sk_simulation_save(sim, here.run, false, &error), SK_OK);
    CU_ASSERT_EQUAL(sk_simulation_save(sim, here.run, false, &error), SK_BAD_INPUT);
    CU_ASSERT_EQUAL_FATAL(sk_simulation_load(here.run, -1, NULL, &loaded, &error), SK_OK);
    CU_ASSERT(!same(sim, unbroken));
    sk_simulation *all[] = {sim, copy, loaded};
    for (size_t i = 0; i < SK_COUNT(all); i++) {
        CU_ASSERT_EQUAL(sk_simulation_step(all[i], 13, 0, &error), SK_OK);
        CU_ASSERT(same(all[i], unbroken));
        sk_simulation_free(all[i]);
    }
    sk_simulation_free(unbroken);
    remove_scratch(&here);
}

TEST(edits_that_add_a_label_give_what_their_config_gives_from_the_start)
{
    sk_simulation *sim = after(8), *replay = NULL;
    CU_ASSERT_EQUAL(
        sk_simulation_apply(sim, "{\"label\": \"west\", \"islands\": [0]}", NULL, &error), SK_OK);
    CU_ASSERT_EQUAL(sk_simulation_apply(sim,
                                        "{\"routes\": [{\"from\": 0, \"to\": 1, \"weight\": 9}]}",
                                        NULL, &error),
                    SK_OK);
    CU_ASSERT_EQUAL(sk_simulation_step(sim, 12, 0, &error), SK_OK);
    char *config = NULL;
    CU_ASSERT_EQUAL(sk_simulation_config(sim, &config, &error), SK_OK);
    CU_ASSERT_EQUAL(
        sk_simulation_create(&(sk_simulation_options){.text = config}, NULL, &replay, &error),
        SK_OK);
    CU_ASSERT_EQUAL(sk_simulation_step(replay, 20, 0, &error), SK_OK);
    CU_ASSERT(same(sim, replay));
    sk_text_free(config);
    sk_simulation_free(sim);
    sk_simulation_free(replay);
}

TEST(a_bad_call_names_its_cause_and_changes_nothing)
{
    static const char *const edits[][2] = {{"{\"kill\": 2}", "events[0].kill"},
                                           {"{\"at\": 5, \"kill\": 1}", "tick 5 is over"},
                                           {"[", "the event"},
                                           {"3", "expected an object"}};
    sk_simulation *sim = after(5), *untouched = after(5);
    for (size_t i = 0; i < SK_COUNT(edits); i++) {
        CU_ASSERT_EQUAL(sk_simulation_apply(sim, edits[i][0], NULL, &error), SK_BAD_INPUT);
        ASSERT_CONTAINS(error.message, edits[i][1]);
    }
    sk_table *table = NULL;
    CU_ASSERT(sk_simulation_cells(sim, 4, &table, &error) == SK_BAD_INPUT && !table);
    CU_ASSERT_EQUAL(sk_simulation_step(sim, -1, 0, &error), SK_BAD_INPUT);
    CU_ASSERT_EQUAL(sk_simulation_step(sim, INT64_MAX, 0, &error), SK_BAD_INPUT);
    CU_ASSERT(same(sim, untouched));
    sk_simulation_free(sim);
    sk_simulation_free(untouched);
}

TEST(a_step_with_a_limit_of_time_stops_at_a_tick)
{
    sk_simulation *sim = after(0);
    CU_ASSERT_EQUAL(sk_simulation_step(sim, 1000000000, 1e-3, &error), SK_STOPPED);
    sk_simulation *unbroken = after(sk_simulation_tick(sim));
    CU_ASSERT(sk_simulation_tick(sim) > 0 && same(sim, unbroken));
    sk_simulation_free(sim);
    sk_simulation_free(unbroken);
}

TEST(a_save_that_runs_out_of_room_keeps_the_run_that_was_there)
{
    scratch here = make_scratch();
    sk_simulation *old = after(3), *sim = after(7);
    CU_ASSERT_EQUAL(sk_simulation_save(old, here.run, false, &error), SK_OK);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){5000, usual.rlim_max});
    sk_simulation_save(sim, here.run, true, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    ASSERT_CONTAINS(error.message, "ulimit -f");
    int failures = 0;
    for (sk_status status = SK_FAILED; status != SK_OK; failures += status != SK_OK) {
        writes_left = failures;
        status = sk_simulation_save(sim, here.run, true, &error);
        writes_left = -1;
        ASSERT_CONTAINS(status == SK_OK ? "No space" : error.message, "No space");
        sk_simulation *loaded = NULL;
        CU_ASSERT_EQUAL(sk_simulation_load(here.run, -1, NULL, &loaded, &error), SK_OK);
        CU_ASSERT(same(loaded, status == SK_OK ? sim : old));
        sk_simulation_free(loaded);
    }
    CU_ASSERT(failures > 50);
    sk_simulation_free(old);
    sk_simulation_free(sim);
    remove_scratch(&here);
}

static sk_status make_call(int which, sk_simulation *sim, const scratch *here)
{
    sk_simulation *made = NULL;
    sk_table *table = NULL;
    sk_status status = which == 0   ? sk_simulation_create(&(sk_simulation_options){.text = CONFIG},
                                                           NULL, &made, &error)
                       : which == 1 ? sk_simulation_copy(sim, &made, &error)
                       : which == 2 ? sk_simulation_statistics(sim, &table, &error)
                       : which == 3 ? sk_simulation_creatures(sim, SK_ALL_ISLANDS, &table, &error)
                       : which == 4 ? sk_simulation_save(sim, here->run, true, &error)
                       : which == 5 ? sk_simulation_load(here->run, -1, NULL, &made, &error)
                                    : sk_simulation_apply(sim, "{\"kill\": 0.5}", NULL, &error);
    sk_simulation_free(made);
    sk_table_free(table);
    return status;
}

/* A call that runs out of memory loses what it had in hand. */
TEST(whichever_allocation_fails_the_call_returns_and_the_simulation_is_whole)
{
    enum { CALLS = 7 };
    scratch here = make_scratch();
    sk_simulation *sim = after(7), *untouched = after(7);
    ignore_leaks(true);
    for (int which = 0; which < CALLS; which++) {
        long n = 1;
        for (;; n += 1 + n / 100) {
            countdown = n;
            sk_status status = make_call(which, sim, &here);
            bool struck = countdown == 0;
            countdown = 0;
            CU_ASSERT_EQUAL(status, struck ? SK_FAILED : SK_OK);
            if (!struck) {
                break;
            }
            ASSERT_CONTAINS(error.message, "out of memory");
            CU_ASSERT(same(sim, untouched));
        }
        CU_ASSERT(n > 10);
    }
    ignore_leaks(false);
    sk_simulation_free(sim);
    sk_simulation_free(untouched);
    remove_scratch(&here);
}

TEST(its_end_can_be_moved_but_not_into_the_past)
{
    sk_simulation *sim = after(5);
    sk_simulation *untouched = after(5);
    CU_ASSERT_EQUAL(sk_simulation_set_end(sim, 4, &error), SK_BAD_INPUT);
    CU_ASSERT_EQUAL(sk_simulation_set_end(sim, INT64_MAX, &error), SK_BAD_INPUT);
    CU_ASSERT_EQUAL(sk_simulation_set_end(sim, 5, &error), SK_OK);
    CU_ASSERT_FALSE(same_statistics(sim, untouched)); /* it has a closing row */
    CU_ASSERT_EQUAL(sk_simulation_set_end(sim, 7, &error), SK_OK);
    CU_ASSERT(same(sim, untouched));
    sk_simulation_free(sim);
    sk_simulation_free(untouched);
}

TEST(one_that_runs_out_of_memory_within_a_tick_says_so_and_can_be_freed)
{
    ignore_leaks(true);
    long n = 1;
    for (bool struck = true; struck; n++) {
        sk_simulation *sim = after(1);
        countdown = n;
        sk_status status = sk_simulation_step(sim, 8, 0, &error);
        struck = countdown == 0;
        countdown = 0;
        CU_ASSERT_EQUAL(status, struck ? SK_FAILED : SK_OK);
        CU_ASSERT_EQUAL(sk_simulation_step(sim, 1, 0, &error), status);
        sk_simulation_free(sim);
    }
    ignore_leaks(false);
    CU_ASSERT(n > 10);
}
