/* What a run says, to its listener and to its log. */
#include "run/journal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "config/config.h"
#include "formats/file.h"
#include "unit.h"

static void hear(void *context, sk_message_level level, const char *text)
{
    sk_buffer_print(context, "%s[%s]", level == SK_WARNING ? "!" : "", text);
}

TEST(held_notes_are_heard_only_when_released_and_warnings_stay_warnings)
{
    sk_buffer heard = {0}, notes = {0};
    sk_journal journal = {.listener = {.context = &heard, .message = hear}};
    sk_buffer_print(&notes, "100%% sure\n" SK_WARNING_MARK "odd\nlast");
    sk_journal_hold(&journal, &notes);
    CU_ASSERT_EQUAL(heard.size, 0);
    sk_journal_release(&journal);
    sk_journal_release(&journal);
    CU_ASSERT_STRING_EQUAL(heard.data, "[100% sure]![odd][last]");
    sk_journal_close(&journal);
    sk_buffer_free(&heard);
    sk_buffer_free(&notes);
}

TEST(the_log_gains_what_was_said_before_it_opened_and_keeps_what_it_had)
{
    char path[] = "/tmp/skerry-log-XXXXXX";
    int file = mkstemp(path);
    CU_ASSERT_FATAL(write(file, "old\n", 4) == 4 && close(file) == 0);
    sk_journal journal = {0};
    sk_journal_say(&journal, SK_WARNING, "early");
    sk_journal_open(&journal, path);
    sk_journal_say(&journal, SK_NOTE, "late");
    sk_buffer log = {0};
    sk_error error;
    CU_ASSERT_EQUAL_FATAL(sk_file_read(path, &log, &error), SK_OK);
    CU_ASSERT_EQUAL(strncmp(log.data, "old\n", 4), 0);
    ASSERT_CONTAINS(log.data, " warning: early\n");
    CU_ASSERT(strstr(log.data, " late\n") > strstr(log.data, "early"));
    sk_journal_close(&journal);
    sk_buffer_free(&log);
    unlink(path);
}
