/* The commands that are offered when a run cannot be resumed. */
#include "run/advice.h"

#include "unit.h"

static sk_error branch_advice(const char *root, int64_t tick, int64_t end)
{
    sk_folder folder;
    sk_error error = {0};
    sk_folder_init(&folder, root);
    sk_advise_branch(&error, &folder, tick, end);
    sk_folder_free(&folder);
    return error;
}

TEST(a_branch_goes_on_to_the_end_or_else_for_as_long_again)
{
    CU_ASSERT_STRING_EQUAL(branch_advice("a b", 300, 1000).message,
                           "`skerry run 'a b/config.json' --from 'a b' --ticks 1000 --out NEW`");
    ASSERT_CONTAINS(branch_advice("a", 300, 300).message, "--ticks 600 ");
    ASSERT_CONTAINS(branch_advice("a", 0, 0).message, "--ticks 1 ");
}

TEST(a_repeat_is_not_offered_for_a_branch_that_has_lost_its_start)
{
    sk_folder folder;
    sk_folder_init(&folder, "absent");
    sk_error error = {0};
    sk_advise_repeat(&error, &folder, &(sk_config){.parent = {.digest = "0", .tick = 50}});
    CU_ASSERT_STRING_EQUAL(error.message, "");
    sk_advise_repeat(&error, &folder, &(sk_config){0});
    ASSERT_CONTAINS(error.message, "`skerry run absent/config.json --out NEW`");
    sk_folder_free(&folder);
}
