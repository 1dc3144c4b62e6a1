#include "cli/process/time_limit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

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

double sk_time_allowed(double max_wall)
{
    double own = max_wall > 0 ? max_wall : INFINITY;
    double left = slurm_time_left();
    /* The job's script needs time of its own afterwards, to requeue. */
    double allowed = left >= 0 ? fmin(own, left - fmin(30, left / 10)) : own;
    return isinf(allowed) ? 0 : fmax(1e-9, allowed);
}
