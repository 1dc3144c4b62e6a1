/* Linked with the real program, this makes its Nth allocation or Nth write go wrong.
 *
 * An order is "KIND N RANK FOLDER". KIND is `allocation`; `write`, which fails one change to the
 * files under FOLDER as a full disk would; or `kill`, which dies just before that change. When the
 * fault happens, "fault injected" goes to stderr. The kind `slow` breaks nothing, but makes the
 * islands on that rank seem N + 1 times as dear as the others, so that they keep moving.
 * Nor does `locale`, which takes up the locale of the environment, as a Python program may.
 * Nor does `trace`, which lists the changes on stderr.
 *
 * The order is taken from SKERRY_FAULT. Without that, the program serves: each line of standard
 * input is an order, a file for the output, and arguments, between tabs; each answer is an exit
 * status. Forking for each saves starting MPI thousands of times. */
/* Either would have the headers rename the functions that are defined here. */
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "skerry/skerry.h"

enum { LONGEST_PATH = 4096, MOST_WORDS = 64, SECONDS_TO_CALL_IT_A_HANG = 120 };

static char kind[16];
static char folder[LONGEST_PATH];
static long countdown;

static void take_order(const char *order)
{
    char *rest = NULL;
    size_t length = strcspn(order, " ");
    snprintf(kind, sizeof kind, "%.*s", (int)length, order);
    countdown = strtol(order + length, &rest, 10);
    if (strtol(rest, &rest, 10) != sk_rank()) {
        countdown = 0;
    }
    snprintf(folder, sizeof folder, "%s", rest + (*rest == ' '));
    if (strcmp(kind, "locale") == 0 && setlocale(LC_ALL, "")) {
        fprintf(stderr, "a half is %.1f\n", 0.5);
    }
}

static bool strikes(const char *where)
{
    if (countdown > 0 && strcmp(kind, "trace") == 0) {
        fprintf(stderr, "a change to %s\n", where);
        return false;
    }
    if (countdown == 0 || strcmp(kind, "slow") == 0 || --countdown > 0) {
        return false;
    }
    fprintf(stderr, "fault injected in %s\n", where);
    if (strcmp(kind, "kill") == 0) {
        raise(SIGKILL);
    }
    return true;
}

static bool allocation_fails(void)
{
    return strcmp(kind, "allocation") == 0 && strikes("an allocation");
}

static bool change_fails(const char *path)
{
    if (strcmp(kind, "allocation") == 0 || strncmp(path, folder, strlen(folder)) != 0 ||
        !strikes(path)) {
        return false;
    }
    errno = ENOSPC;
    return true;
}

static bool write_fails(int descriptor)
{
    char link[64];
    char path[LONGEST_PATH] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return countdown > 0 && readlink(link, path, sizeof path - 1) > 0 && change_fails(path);
}

/* The linker and the C library fix these names and parameters. */
// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
#define WRAP_ALLOCATOR(name, parameters, arguments)                                                \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        return allocation_fails() ? NULL : __real_##name arguments;                                \
    }

WRAP_ALLOCATOR(calloc, (size_t count, size_t size), (count, size))
WRAP_ALLOCATOR(cJSON_malloc, (size_t size), (size))
WRAP_ALLOCATOR(realloc, (void *memory, size_t size), (memory, size))
WRAP_ALLOCATOR(aligned_alloc, (size_t alignment, size_t size), (alignment, size))

#define INTERPOSE(type, name, parameters, arguments, fails)                                        \
    type name parameters                                                                           \
    {                                                                                              \
        type(*real) parameters = (type(*) parameters)dlsym(RTLD_NEXT, #name);                      \
        return (fails) ? -1 : real arguments;                                                      \
    }

INTERPOSE(ssize_t, write, (int fd, const void *data, size_t size), (fd, data, size),
          write_fails(fd))
INTERPOSE(ssize_t, pwrite, (int fd, const void *data, size_t size, off_t at), (fd, data, size, at),
          write_fails(fd))
INTERPOSE(ssize_t, pwrite64, (int fd, const void *data, size_t size, off64_t at),
          (fd, data, size, at), write_fails(fd))
INTERPOSE(ssize_t, pwritev, (int fd, const struct iovec *parts, int count, off_t at),
          (fd, parts, count, at), write_fails(fd))
INTERPOSE(int, fallocate, (int fd, int mode, off_t at, off_t size), (fd, mode, at, size),
          write_fails(fd))
INTERPOSE(int, fsync, (int fd), (fd), write_fails(fd))
INTERPOSE(int, rename, (const char *from, const char *to), (from, to), change_fails(to))

int __real_clock_gettime(clockid_t clock, struct timespec *now);
int __wrap_clock_gettime(clockid_t clock, struct timespec *now);

/* Unless the order is `slow`, no cost is measured, so the same run leaves the same bytes. */
int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
    static time_t worked;
    if (clock != CLOCK_THREAD_CPUTIME_ID) {
        return __real_clock_gettime(clock, now);
    }
    worked += strcmp(kind, "slow") == 0 ? 100 * (1 + countdown) : 0;
    *now = (struct timespec){worked};
    return 0;
}

int __real_main(int argc, char **argv);
int __wrap_main(int argc, char **argv);

void __real_sk_finish(void);
void __wrap_sk_finish(void);

/* A child must leave MPI as it is for the next. */
void __wrap_sk_finish(void)
{
    if (getenv("SKERRY_FAULT")) {
        __real_sk_finish();
    }
}

static int serve_one(char *line)
{
    pid_t child = fork();
    if (child == 0) {
        char *words[MOST_WORDS] = {0};
        int count = 0;
        line[strcspn(line, "\n")] = '\0';
        while (line && count < MOST_WORDS - 1) {
            words[count++] = strsep(&line, "\t");
        }
        int output = open(count > 1 ? words[1] : "", O_WRONLY | O_CREAT | O_TRUNC, 0666);
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
        alarm(SECONDS_TO_CALL_IT_A_HANG);
        take_order(words[0]);
        _exit(__real_main(count - 1, words + 1));
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

int __wrap_main(int argc, char **argv)
{
    const char *order = getenv("SKERRY_FAULT");
    if (order) {
        take_order(order);
        return __real_main(argc, argv);
    }
    sk_error error;
    if (sk_start(&error) != SK_OK) {
        return SK_FAILED;
    }
    for (char line[4 * LONGEST_PATH]; fgets(line, sizeof line, stdin);) {
        printf("%d\n", serve_one(line));
        fflush(stdout);
    }
    __real_sk_finish();
    return SK_OK;
}
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
