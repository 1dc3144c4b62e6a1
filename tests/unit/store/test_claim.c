#include "store/claim.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/file.h"
#include "unit.h"

typedef struct {
    char folder[32], stem[48], first[48];
} place;

static place make_place(void)
{
    place here = {"/tmp/skerry-claim-XXXXXX"};
    CU_ASSERT_PTR_NOT_NULL_FATAL(mkdtemp(here.folder));
    snprintf(here.stem, sizeof here.stem, "%s/claim", here.folder);
    snprintf(here.first, sizeof here.first, "%s/claim-0", here.folder);
    return here;
}

static void set_age(const char *path, double seconds)
{
    struct timespec then = {(time_t)(sk_claim_clock() - seconds)};
    CU_ASSERT_EQUAL(utimensat(AT_FDCWD, path, (struct timespec[]){then, then}, 0), 0);
}

static void plant_foreign_claim(const place *here, double age)
{
    sk_error error;
    CU_ASSERT_EQUAL(sk_file_write(here->first, "elsewhere 1 1\n", 14, &error), SK_OK);
    set_age(here->first, age);
}

static bool takes(sk_claim *claim, const place *here, double since)
{
    sk_error error;
    return sk_claim_take(claim, here->stem, since, &error) == SK_OK && claim->stem;
}

TEST(a_living_claim_is_refused_and_a_released_one_leaves_nothing)
{
    place here = make_place();
    sk_claim first, second;
    CU_ASSERT(takes(&first, &here, sk_claim_clock()));
    CU_ASSERT(!takes(&second, &here, sk_claim_clock()));
    CU_ASSERT(sk_claim_holds(&first) && sk_claim_silence(here.stem) < SK_CLAIM_LAPSE);
    sk_claim_release(&first);
    CU_ASSERT(isinf(sk_claim_silence(here.stem)));
    CU_ASSERT_EQUAL(rmdir(here.folder), 0);
}

TEST(a_silent_claim_from_another_node_is_waited_out_and_kept_until_settled)
{
    place here = make_place();
    plant_foreign_claim(&here, SK_CLAIM_LAPSE - 2);
    double lapses = sk_claim_clock() + SK_CLAIM_LAPSE - sk_claim_silence(here.stem);
    sk_claim claim;
    CU_ASSERT(takes(&claim, &here, sk_claim_clock()));
    CU_ASSERT(sk_claim_clock() >= lapses);
    sk_claim_release(&claim);
    CU_ASSERT(sk_file_exists(here.first));

    sk_error error;
    CU_ASSERT(takes(&claim, &here, sk_claim_clock()) && sk_claim_settle(&claim, &error) == SK_OK);
    CU_ASSERT(sk_claim_holds(&claim));
    sk_claim_release(&claim);
    CU_ASSERT_EQUAL(rmdir(here.folder), 0);
}

TEST(a_holder_whose_claim_was_replaced_knows_it_and_leaves_the_new_one)
{
    place here = make_place();
    sk_claim claim;
    CU_ASSERT(takes(&claim, &here, sk_claim_clock()));
    plant_foreign_claim(&here, 0);
    CU_ASSERT(!sk_claim_holds(&claim));
    sk_claim_release(&claim);
    CU_ASSERT(unlink(here.first) == 0 && rmdir(here.folder) == 0);
}

TEST(a_holder_that_is_stuck_when_its_claim_goes_is_ended)
{
    place here = make_place();
    if (fork() == 0) {
        sk_claim claim;
        takes(&claim, &here, sk_claim_clock());
        claim.last_words = "this is the end that the test expects";
        unlink(here.first);
        sleep(100);
        _exit(0);
    }
    int status = 0;
    wait(&status);
    CU_ASSERT(WIFEXITED(status) && WEXITSTATUS(status) == SK_FAILED);
    CU_ASSERT_EQUAL(rmdir(here.folder), 0);
}

typedef struct {
    _Atomic int inside, clashes, wins;
} contest;

/* Each winner dies with its claim, so that the next must break it. */
static void contend(const place *here, contest *shared, double since)
{
    sk_claim claim;
    sk_error error;
    while (!takes(&claim, here, since)) {
        usleep(100);
    }
    shared->clashes += ++shared->inside > 1;
    shared->clashes += sk_claim_settle(&claim, &error) != SK_OK;
    usleep(1000);
    shared->clashes += !sk_claim_holds(&claim);
    shared->inside--;
    shared->wins++;
    _exit(0);
}

TEST(of_many_that_find_a_claim_lapsed_one_at_a_time_gets_it)
{
    enum { CONTENDERS = 40 };
    place here = make_place();
    contest *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    double since = sk_claim_clock() - 1;
    for (int i = 0; i < CONTENDERS; i++) {
        if (fork() == 0) {
            contend(&here, shared, since);
        }
    }
    for (int i = 0; i < CONTENDERS; i++) {
        wait(NULL);
    }
    CU_ASSERT(shared->wins == CONTENDERS && shared->clashes == 0);
    CU_ASSERT(unlink(here.first) == 0 && rmdir(here.folder) == 0);
    munmap(shared, sizeof *shared);
}
