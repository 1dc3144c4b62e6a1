/* Two processes may find the same claim lapsed, so neither removes it: each tries to create the
 * file of the next place, and one succeeds. It then checks that all before it are still lapsed,
 * since an earlier winner may have moved its own to place 0 meanwhile. */
#include "store/claim.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "formats/file.h"

enum { LONGEST_TEXT = 200, SECONDS_OF_GRACE = 5 };

/* A file that stays empty for this long is that of a process that died while making it. */
static const double SECONDS_TO_FILL = 2;
static const struct timespec PAUSE = {.tv_nsec = 50000000};

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

double sk_claim_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return seconds_of(now);
}

/* Longer than any that the system takes. The thread must not allocate, since that can be fatal. */
typedef struct {
    char text[PATH_MAX + 16];
} claim_path;

static claim_path path_at(const char *stem, int place)
{
    claim_path path;
    snprintf(path.text, sizeof path.text, "%.*s-%d", PATH_MAX, stem, place);
    return path;
}

/* Names the set of processes whose ids mean the same to us as to them. Empty if that is unknown. */
static void name_machine(char name[LONGEST_TEXT])
{
    sk_buffer boot = {0};
    sk_error ignored;
    struct stat space;
    *name = '\0';
    if (sk_file_read("/proc/sys/kernel/random/boot_id", &boot, &ignored) == SK_OK &&
        stat("/proc/self/ns/pid", &space) == 0) {
        snprintf(name, LONGEST_TEXT, "%.36s/%llu ", boot.data, (unsigned long long)space.st_ino);
    }
    sk_buffer_free(&boot);
}

/* A claim's text is "MACHINE PROCESS INODE". The inode tells the claim from a copy of it. A process
 * that has ended, but has not been waited for, has no program. */
static bool is_known_dead(const char *text, const struct stat *about)
{
    char machine[LONGEST_TEXT];
    name_machine(machine);
    if (!*machine || strncmp(text, machine, strlen(machine)) != 0) {
        return false;
    }
    char *rest = NULL;
    char program[64];
    snprintf(program, sizeof program, "/proc/%ld/exe", strtol(text + strlen(machine), &rest, 10));
    char target[1];
    return strtoull(rest, NULL, 10) != about->st_ino ||
           (readlink(program, target, sizeof target) < 0 && errno == ENOENT);
}

typedef struct {
    bool exists, lapsed;
    double touched;
} sighting;

/* The file is opened, since only that makes NFS fetch its time afresh. */
static sighting look_at(const char *stem, int place)
{
    claim_path path = path_at(stem, place);
    int descriptor = open(path.text, O_RDONLY | O_CLOEXEC);
    struct stat about;
    sighting seen = {descriptor >= 0 ? fstat(descriptor, &about) == 0
                                     : lstat(path.text, &about) == 0};
    char text[LONGEST_TEXT] = "";
    if (descriptor >= 0) {
        *text = read(descriptor, text, sizeof text - 1) > 0 ? *text : '\0';
        close(descriptor);
    }
    if (seen.exists) {
        seen.touched = seconds_of(about.st_mtim);
        double silence = sk_claim_clock() - seen.touched;
        seen.lapsed = silence > (about.st_size > 0 ? SK_CLAIM_LAPSE : SECONDS_TO_FILL) ||
                      is_known_dead(text, &about);
    }
    return seen;
}

double sk_claim_silence(const char *stem)
{
    for (int place = 0;; place++) {
        sighting seen = look_at(stem, place);
        if (!seen.exists || !seen.lapsed) {
            return seen.exists ? sk_claim_clock() - seen.touched : INFINITY;
        }
    }
}

static void *keep(void *context)
{
    sk_claim *claim = context;
    for (int lost = 0;;) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec++;
        if (sem_timedwait(&claim->released, &until) == 0) {
            return NULL;
        }
        futimens(claim->descriptor, NULL);
        const char *words = claim->last_words;
        lost = words && !sk_claim_holds(claim) ? lost + 1 : 0;
        if (lost > SECONDS_OF_GRACE) {
            dprintf(STDERR_FILENO, "skerry: error: %s\n", words);
            _exit(SK_FAILED);
        }
    }
}

/* The thread takes no signals, which are the program's own business. */
static int start_keeper(sk_claim *claim)
{
    sigset_t all, before;
    sigfillset(&all);
    sem_init(&claim->released, 0, 0);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int code = pthread_create(&claim->keeper, NULL, keep, claim);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return code;
}

static bool fill(int descriptor, const char *machine)
{
    struct stat about;
    return fstat(descriptor, &about) == 0 &&
           dprintf(descriptor, "%s%ld %llu\n", machine, (long)getpid(),
                   (unsigned long long)about.st_ino) > 0 &&
           (fsync(descriptor) == 0 || errno == EINVAL);
}

/* Claims nothing, and succeeds, if another process got there first. */
static sk_status create(sk_claim *claim, const char *stem, int place, sk_error *error)
{
    claim_path path = path_at(stem, place);
    char *own_stem = sk_copy_text(stem);
    char machine[LONGEST_TEXT];
    name_machine(machine);
    claim->place = place;
    claim->descriptor = open(path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    sk_status status = SK_OK;
    if (claim->descriptor < 0) {
        status = errno == EEXIST ? SK_OK : sk_file_fail(error, SK_FAILED, "write", path.text);
    } else if (!fill(claim->descriptor, machine) || (errno = start_keeper(claim)) != 0) {
        status = sk_file_fail(error, SK_FAILED, "write", path.text);
        close(claim->descriptor);
        unlink(path.text);
    } else {
        claim->stem = own_stem;
        own_stem = NULL;
    }
    free(own_stem);
    return status;
}

static bool follows_lapsed(const sk_claim *claim)
{
    for (int place = 0; place < claim->place; place++) {
        if (!look_at(claim->stem, place).lapsed) {
            return false;
        }
    }
    return true;
}

sk_status sk_claim_take(sk_claim *claim, const char *stem, double since, sk_error *error)
{
    *claim = (sk_claim){0};
    double first_touched = INFINITY; /* a change shows life, whatever the holder's clock says */
    for (;; nanosleep(&PAUSE, NULL)) {
        int place = 0;
        sighting seen = look_at(stem, place);
        while (seen.lapsed) {
            seen = look_at(stem, ++place);
        }
        if (seen.exists && seen.touched > fmin(since, first_touched)) {
            return SK_OK;
        }
        first_touched = seen.exists ? seen.touched : INFINITY;
        if (!seen.exists && create(claim, stem, place, error) != SK_OK) {
            return error->status;
        }
        if (claim->stem && follows_lapsed(claim)) {
            return SK_OK;
        }
        sk_claim_release(claim);
    }
}

bool sk_claim_holds(const sk_claim *claim)
{
    claim_path path = path_at(claim->stem, claim->place);
    int descriptor = open(path.text, O_RDONLY | O_CLOEXEC);
    struct stat ours, there;
    bool holds = descriptor >= 0 && fstat(descriptor, &there) == 0 &&
                 fstat(claim->descriptor, &ours) == 0 && sk_file_is_same(&ours, &there);
    if (descriptor >= 0) {
        close(descriptor);
    }
    return holds;
}

sk_status sk_claim_settle(sk_claim *claim, sk_error *error)
{
    int place = claim->place;
    claim_path from = path_at(claim->stem, place);
    claim_path to = path_at(claim->stem, 0);
    sk_status status = place == 0 || rename(from.text, to.text) == 0
                           ? SK_OK
                           : sk_file_fail(error, SK_FAILED, "rename", from.text);
    claim->place = status == SK_OK ? 0 : place;
    while (status == SK_OK && --place > 0) {
        claim_path lapsed = path_at(claim->stem, place);
        status = sk_file_remove(lapsed.text, error);
    }
    return status;
}

void sk_claim_release(sk_claim *claim)
{
    if (claim->stem) {
        sem_post(&claim->released);
        pthread_join(claim->keeper, NULL);
        sem_destroy(&claim->released);
        bool holds = sk_claim_holds(claim);
        close(claim->descriptor); /* first, or NFS would keep the file under another name */
        claim_path path = path_at(claim->stem, claim->place);
        if (holds) {
            unlink(path.text);
        }
        free(claim->stem);
    }
    *claim = (sk_claim){0};
}
