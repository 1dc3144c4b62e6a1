#include "run/stop.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/shell.h"
#include "skerry/skerry.h"

static volatile sig_atomic_t requested;

void sk_request_stop(void)
{
    requested = 1;
}

bool sk_stop_requested(void)
{
    return requested;
}

void sk_stop_clear(void)
{
    requested = 0;
}

bool sk_stop_requested_by_job(void)
{
    const char *path = getenv("SKERRY_STOP_FILE");
    return path && sk_file_exists(path);
}

static struct {
    void (*_Atomic handler)(const char *folder);
    atomic_bool requested, allowed;
    sk_shell_word folder;
} quitting;

static void quit_if_due(void)
{
    void (*handler)(const char *folder) = quitting.handler;
    if (handler && quitting.requested && quitting.allowed) {
        handler(quitting.folder.text);
    }
}

void sk_quit_set_handler(void (*handler)(const char *folder))
{
    quitting.handler = handler;
}

void sk_quit_request(void)
{
    quitting.requested = true;
    quit_if_due();
}

void sk_quit_allow(const char *folder)
{
    sk_quit_forbid();
    quitting.folder = folder ? sk_shell_path(folder) : (sk_shell_word){""};
    quitting.allowed = true;
    quit_if_due();
}

void sk_quit_forbid(void)
{
    quitting.allowed = false;
}

/* squeue prints the time left as [[D-]H:]M:SS, or a word. Negative if there is no telling. */
static double parse_time_left(const char *text)
{
    double days = 0;
    double seconds = 0;
    for (char *end = NULL; *text >= '0' && *text <= '9'; text = end + 1) {
        double part = (double)strtol(text, &end, 10);
        if (*end == '-') {
            days = part;
            continue;
        }
        seconds = 60 * seconds + part;
        if (*end != ':') {
            return 86400 * days + seconds;
        }
    }
    return strncmp(text, "UNLIMITED", strlen("UNLIMITED")) == 0 ? INFINITY : -1;
}

static double ask_squeue(void)
{
    if (!getenv("SLURM_JOB_ID")) {
        return -1;
    }
    // NOLINTNEXTLINE(cert-env33-c): a fixed command, in which the shell quotes the job's id
    FILE *squeue = popen("timeout 20 squeue -h -j \"$SLURM_JOB_ID\" -o '%A %L' 2>/dev/null", "r");
    double left = -1;
    /* The id of an array's last task is also that of the array, which lists every task. */
    for (char line[128]; squeue && fgets(line, sizeof line, squeue);) {
        char *rest = line;
        const char *job = getenv("SLURM_JOB_ID");
        if (job && strcmp(strsep(&rest, " "), job) == 0 && rest) {
            left = parse_time_left(rest);
        }
    }
    if (squeue) {
        pclose(squeue);
    }
    return left;
}

/* SLURM_JOB_END_TIME, of Slurm 23.02 and later, comes second since it misses a changed limit. */
static double slurm_time_left(void)
{
    double left = ask_squeue();
    const char *end = getenv("SLURM_JOB_END_TIME");
    if (left < 0 && end && strtoll(end, NULL, 10) > 0) {
        return fmax(0, (double)(strtoll(end, NULL, 10) - time(NULL)));
    }
    return left;
}

double sk_stop_deadline(double max_wall)
{
    double own = max_wall > 0 ? sk_clock() + max_wall : INFINITY;
    double left = slurm_time_left();
    /* The job's script needs time of its own afterwards, to requeue. */
    double deadline = left >= 0 ? fmin(own, sk_clock() + left - fmin(30, left / 10)) : own;
    return isinf(deadline) ? 0 : deadline;
}

/* These go in .stopped, where the Slurm scripts look for the word STOP. */
const char *sk_stop_describe(sk_stop_reason reason)
{
    static const char *const words[] = {"", "ahead of the time limit", "for the STOP file",
                                        "on a signal"};
    return words[reason];
}
