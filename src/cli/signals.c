#include "cli/signals.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "formats/shell.h"
#include "run/stop.h"
#include "skerry/skerry.h"

static volatile sig_atomic_t speaks, suggests_resume;

/* In one write, so that a launcher cannot put its own lines in the middle. */
static void quit(const char *folder)
{
    static const char start[] = "skerry: stopped on a signal, with no work lost; to go on";
    char line[sizeof start + sizeof(sk_shell_word) + 64];
    char *end = stpcpy(line, start);
    end = *folder && suggests_resume ? stpcpy(stpcpy(end, ": skerry resume "), folder)
                                     : stpcpy(end, ", run the same command again");
    *end++ = '\n';
    if (speaks) {
        ssize_t written = write(STDERR_FILENO, line, (size_t)(end - line));
        (void)written;
    }
    _exit(SK_STOPPED);
}

// NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c): both are written to be safe here
static void on_signal(int number)
{
    sk_request_stop();
    if (number != SIGUSR1) {
        sk_quit_request();
    }
}
// NOLINTEND(bugprone-signal-handler,cert-sig30-c)

void sk_signals_note_rank(void)
{
    speaks = sk_rank() == 0;
}

/* A launcher may deliver one request twice, so a repeat is no reason to give up the checkpoint.
 * USR2 stands in for Ctrl-C, since mpirun passes it on and does not follow it with a kill.
 * Ignoring SIGXFSZ turns a limit on file size into an error that names the file. */
void sk_signals_catch(bool resumes)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGUSR1, SIGUSR2};
    suggests_resume = resumes;
    sk_signals_note_rank();
    sk_quit_set_handler(quit);
    sk_quit_allow(NULL);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        sigaction(numbers[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN);
}
