/* Messages and progress: a bar on a terminal, and plain lines in a log. */
#ifndef SK_CLI_CONSOLE_H
#define SK_CLI_CONSOLE_H

#include "skerry/skerry.h"

typedef struct {
    FILE *notes; /* where notes and progress go; NULL for nowhere. Warnings go to stderr */
    int columns; /* of the terminal that shows them, or 0 if none does */
    bool bar_shown;
    double started, next_line; /* on sk_clock */
} sk_console;

/* The listener lasts as long as the console. */
sk_listener sk_console_open(sk_console *console, FILE *notes);
void sk_console_close(sk_console *console);

#endif
