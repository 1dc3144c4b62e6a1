#include "formats/shell.h"

#include "unit.h"

TEST(a_path_is_quoted_only_if_a_shell_would_change_it)
{
    CU_ASSERT_STRING_EQUAL(sk_shell_path("runs/a=0.1,b").text, "runs/a=0.1,b");
    CU_ASSERT_STRING_EQUAL(sk_shell_path("my $HOME").text, "'my $HOME'");
    CU_ASSERT_STRING_EQUAL(sk_shell_path("Darwin's").text, "'Darwin'\\''s'");
    CU_ASSERT_STRING_EQUAL(sk_shell_path("").text, "''");
}

TEST(a_path_is_not_taken_for_an_option)
{
    CU_ASSERT_STRING_EQUAL(sk_shell_path("--force").text, "./--force");
}
