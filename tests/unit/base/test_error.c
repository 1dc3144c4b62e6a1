#include "base/error.h"

#include <string.h>

#include "unit.h"

static const char *suggestion(const char *wrong)
{
    static const char *const names[] = {"width", "height", "mutation"};
    static sk_error error;
    sk_error_set(&error, SK_BAD_INPUT, "no");
    sk_error_suggest(&error, wrong, names, SK_COUNT(names));
    return error.message;
}

TEST(context_goes_around_a_message_and_keeps_its_status)
{
    sk_error error;
    CU_ASSERT_EQUAL(sk_fail(&error, SK_BAD_INPUT, "%d%% wrong", 100), SK_BAD_INPUT);
    sk_error_append(&error, " (%s)", "sorry");
    CU_ASSERT_EQUAL(sk_error_prefix(&error, "key: "), SK_BAD_INPUT);
    sk_error_locate(&error, "inner");
    error.line = 7;
    sk_error_locate(&error, "outer");
    CU_ASSERT_STRING_EQUAL(error.message, "outer:7: inner: key: 100% wrong (sorry)");
}

TEST(a_long_message_is_cut_and_keeps_its_start)
{
    sk_error error;
    sk_error_set(&error, SK_FAILED, "%3000s", "x");
    sk_error_append(&error, "more");
    sk_error_prefix(&error, "start");
    CU_ASSERT_EQUAL(strlen(error.message), sizeof error.message - 1);
    CU_ASSERT_NSTRING_EQUAL(error.message, "start ", 6);
}

TEST(a_slip_gets_the_nearest_name)
{
    CU_ASSERT_STRING_EQUAL(suggestion("widht"), "no; did you mean \"width\"?");
    CU_ASSERT_STRING_EQUAL(suggestion("HEIGHT"), "no; did you mean \"height\"?");
    CU_ASSERT_STRING_EQUAL(suggestion("mutations"), "no; did you mean \"mutation\"?");
}

TEST(a_name_like_no_other_gets_the_list)
{
    CU_ASSERT_STRING_EQUAL(suggestion("colour"), "no; expected one of: width, height, mutation");
    CU_ASSERT_STRING_EQUAL(suggestion(""), "no; expected one of: width, height, mutation");
}

TEST(a_long_list_is_shortened)
{
    const char *names[30];
    for (size_t i = 0; i < SK_COUNT(names); i++) {
        names[i] = "something";
    }
    sk_error error = {0};
    sk_error_suggest(&error, "x", names, SK_COUNT(names));
    ASSERT_CONTAINS(error.message, "something and 6 more");
}
