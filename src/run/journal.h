/* What a run tells its user: passed to the listener, and kept in run.log. On ranks other than 0 a
 * journal is {0}, and says nothing. */
#ifndef SK_RUN_JOURNAL_H
#define SK_RUN_JOURNAL_H

#include "base/memory.h"
#include "skerry/skerry.h"

typedef struct {
    sk_listener listener;
    FILE *log;
    sk_buffer unlogged; /* said before the log was open */
    sk_buffer held;
} sk_journal;

/* Appends to the log from now on. The log is a courtesy: failing to write it stops nothing. */
void sk_journal_open(sk_journal *journal, const char *path);
void sk_journal_close(sk_journal *journal);

void sk_journal_say(sk_journal *journal, sk_message_level level, const char *format, ...)
    SK_PRINTF(3, 4);

/* Keeps a config's notes back until sk_journal_release, so that a run that is refused after all
 * prints its error alone. */
void sk_journal_hold(sk_journal *journal, const sk_buffer *notes);
void sk_journal_release(sk_journal *journal);

#endif
