#include "run/journal.h"

#include <stdarg.h>
#include <string.h>
#include <time.h>

#include "base/c_locale.h"

#include "config/config.h"

static void write_log(sk_journal *journal)
{
    if (journal->log && journal->unlogged.size > 0) {
        fputs(journal->unlogged.data, journal->log);
        fflush(journal->log);
        journal->unlogged.size = 0;
    }
}

void sk_journal_open(sk_journal *journal, const char *path)
{
    journal->log = fopen(path, "ae");
    write_log(journal);
}

void sk_journal_close(sk_journal *journal)
{
    if (journal->log) {
        fclose(journal->log);
    }
    sk_buffer_free(&journal->unlogged);
    sk_buffer_free(&journal->held);
    *journal = (sk_journal){0};
}

void sk_journal_say(sk_journal *journal, sk_message_level level, const char *format, ...)
{
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    sk_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (journal->listener.message) {
        journal->listener.message(journal->listener.context, level, text);
    }
    time_t now = time(NULL);
    struct tm local;
    char when[32];
    strftime(when, sizeof when, "%Y-%m-%d %H:%M:%S", localtime_r(&now, &local));
    sk_buffer_print(&journal->unlogged, "%s %s%s\n", when, level == SK_WARNING ? "warning: " : "",
                    text);
    write_log(journal);
}

void sk_journal_hold(sk_journal *journal, const sk_buffer *notes)
{
    sk_buffer_add(&journal->held, notes->data, notes->size);
}

void sk_journal_release(sk_journal *journal)
{
    for (const char *line = journal->held.data; line && *line;) {
        size_t length = strcspn(line, "\n");
        bool warns = strncmp(line, SK_WARNING_MARK, strlen(SK_WARNING_MARK)) == 0;
        size_t mark = warns ? strlen(SK_WARNING_MARK) : 0;
        sk_journal_say(journal, warns ? SK_WARNING : SK_NOTE, "%.*s", (int)(length - mark),
                       line + mark);
        line += length + (line[length] == '\n');
    }
    sk_buffer_free(&journal->held);
}
