#include "cli/console.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "formats/text.h"

enum { USUAL_COLUMNS = 80, LONGEST_BAR = 30, SHORTEST_BAR = 5 };

/* Lines in a log thin out as the run goes on, from one in two seconds to one in five minutes. */
static const double SHORTEST_GAP = 2, LONGEST_GAP = 300;

static int columns_of(int descriptor)
{
    struct winsize size = {0};
    if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) {
        return 0;
    }
    return size.ws_col > 0 ? size.ws_col : USUAL_COLUMNS;
}

/* mpirun gives its ranks a pseudo-terminal wherever its own output goes, so it is mpirun's that
 * counts. On another node the parent is a daemon, whose output is no terminal. */
static int launcher_columns(void)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/fd/1", (long)getppid());
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISCHR(about.st_mode)) {
        return 0;
    }
    int descriptor = open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    int columns = descriptor >= 0 ? columns_of(descriptor) : 0;
    if (descriptor >= 0) {
        close(descriptor);
    }
    return columns;
}

static void erase_bar(sk_console *console)
{
    if (console->bar_shown) {
        fputs("\r\033[K", console->notes);
        fflush(console->notes);
    }
    console->bar_shown = false;
}

static void show_message(void *context, sk_message_level level, const char *text)
{
    sk_console *console = context;
    erase_bar(console);
    if (level == SK_WARNING) {
        fprintf(stderr, "skerry: warning: %s\n", text);
    } else if (console->notes) {
        fprintf(console->notes, "%s\n", text);
        fflush(console->notes);
    }
}

static void draw_bar(sk_console *console, const char *line, double done)
{
    int room = console->columns - 1;
    int length = (int)fmin(LONGEST_BAR, room - (int)strlen(line) - 3);
    fputc('\r', console->notes);
    if (length >= SHORTEST_BAR) {
        fputc('[', console->notes);
        for (int i = 0; i < length; i++) {
            fputc(i < done * length ? '#' : '-', console->notes);
        }
        fputs("] ", console->notes);
    }
    fprintf(console->notes, "%.*s\033[K", room, line);
    console->bar_shown = true;
}

static void show_progress(void *context, const sk_progress *progress)
{
    sk_console *console = context;
    double now = sk_clock();
    if (!console->notes || (now < console->next_line && progress->tick < progress->last_tick)) {
        return;
    }
    char line[200];
    snprintf(line, sizeof line, "tick %lld/%lld  population %lld  %.3gM steps/s  %s left",
             (long long)progress->tick, (long long)progress->last_tick,
             (long long)progress->population, progress->steps_per_second / 1e6,
             sk_text_of_seconds(progress->seconds_left).text);
    if (console->columns > 0) {
        draw_bar(console, line, (double)progress->tick / fmax(1, (double)progress->last_tick));
        console->next_line = now + 0.1;
    } else {
        fprintf(console->notes, "%s\n", line);
        console->next_line =
            now + fmin(LONGEST_GAP, fmax(SHORTEST_GAP, (now - console->started) / 5));
    }
    fflush(console->notes);
}

sk_listener sk_console_open(sk_console *console, FILE *notes)
{
    *console = (sk_console){notes, .started = sk_clock()};
    const char *terminal = getenv("TERM");
    if (notes && !(terminal && strcmp(terminal, "dumb") == 0)) {
        console->columns = columns_of(fileno(notes));
    }
    if (console->columns > 0 && getenv("OMPI_COMM_WORLD_SIZE")) {
        console->columns = launcher_columns();
    }
    console->next_line = console->started + (console->columns > 0 ? 0 : SHORTEST_GAP);
    return (sk_listener){show_message, show_progress, console};
}

void sk_console_close(sk_console *console)
{
    erase_bar(console);
}
