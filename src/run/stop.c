#include "run/stop.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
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

/* squeue prints the time left as [[D-]H:]M:SS, or a word such as UNLIMITED. Negative if none. */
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
    return -1;
}

/* Slurm sets SLURM_JOB_END_TIME from version 23.02; before that, only squeue knows. */
static double slurm_time_left(void)
{
    const char *end = getenv("SLURM_JOB_END_TIME");
    if (end && strtoll(end, NULL, 10) > 0) {
        double left = (double)(strtoll(end, NULL, 10) - time(NULL));
        return left > 0 ? left : 0;
    }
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
