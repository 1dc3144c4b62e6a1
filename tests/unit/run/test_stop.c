/* Ending the process at once, but only while no work would be lost. */
#include "run/stop.h"

#include <stdio.h>

#include "unit.h"

static int quits;
static char resumable[64];

static void quit(const char *folder)
{
    quits++;
    snprintf(resumable, sizeof resumable, "%s", folder);
}

TEST(a_request_to_quit_waits_until_that_is_allowed_and_names_the_run_for_a_shell)
{
    sk_quit_set_handler(quit);
    sk_quit_allow(NULL);
    sk_quit_forbid();
    sk_quit_request();
    CU_ASSERT_EQUAL(quits, 0);
    sk_quit_allow("my run");
    CU_ASSERT_EQUAL(quits, 1);
    CU_ASSERT_STRING_EQUAL(resumable, "'my run'");

    sk_quit_set_handler(NULL);
    sk_quit_request();
    CU_ASSERT_EQUAL(quits, 1);
}
