#include "run/stop.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "formats/file.h"
#include "formats/shell.h"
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

/* These go in .stopped, where the Slurm scripts look for the word STOP. */
const char *sk_stop_describe(sk_stop_reason reason)
{
    static const char *const words[] = {"", "ahead of the time limit", "for the STOP file",
                                        "on a signal"};
    return words[reason];
}
