/* Rules, from text to truth tables. */
#include "world/rule.h"

#include <string.h>

#include "unit.h"

static const char *const NAMES[] = {"a", "b", "c", "grün", "oral"};
static const sk_rule_cues CUES = {NAMES, 5, 0x17}; /* all but grün are shown */

/* The table of a C expression in the cues a to e. */
#define CHECK_RULE(text, expression)                                                               \
    do {                                                                                           \
        sk_rule rule = 0, expected = 0;                                                            \
        sk_error error;                                                                            \
        for (unsigned n = 0; n < 32; n++) {                                                        \
            unsigned a = n & 1, b = n >> 1 & 1, c = n >> 2 & 1, d = n >> 3 & 1, e = n >> 4;        \
            (void)(a + b + c + d + e);                                                             \
            expected |= (sk_rule)(expression) << n;                                                \
        }                                                                                          \
        CU_ASSERT(sk_rule_parse(text, CUES, &rule, &error) == SK_OK && rule == expected);          \
    } while (0)

TEST(not_binds_tightest_and_then_and_xor_and_or)
{
    CHECK_RULE("a or b and c", a || (b && c));
    CHECK_RULE("a xor b and c", a != (b && c));
    CHECK_RULE("a or b xor c", a || (b != c));
    CHECK_RULE("not a and b", !a && b);
    CHECK_RULE("not (a and b) xor not not c", (a && b) == c);
    CHECK_RULE("a xor b xor c", a ^ b ^ c);
}

TEST(case_and_spacing_of_the_words_do_not_matter_and_a_name_may_start_with_one)
{
    CHECK_RULE(" a\tAND(NOT Last ( grün ))\n", a && !d);
    CHECK_RULE("not\u00a0a\u00a0 or\u00a0last(grün\u00a0)", !a || d);
    CHECK_RULE("a or oral", a || e);
    CHECK_RULE("  ", 1);
    CHECK_RULE(NULL, 1);
}

TEST(a_refusal_says_what_is_wrong_and_where)
{
    static const char *const cases[][2] = {
        {"a and", "expected a cue at the end"},
        {"a && b", "expected \"and\", \"or\" or \"xor\" at \"&& b\""},
        {"a b", "at \"b\""},
        {"(a or b", "or \")\" at the end"},
        {"a)", "at \")\""},
        {"or a", "expected a cue at \"or a\""},
        {"orel", "no plant has \"orel\""},
        {"grün", "write last(grün)"},
        {"last(a)", "this plant shows a"},
        {"last grün", "expected \"(\""},
        {"last(grün or a)", "expected \")\" at \"or a)\""}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sk_rule rule;
        sk_error error = {0};
        CU_ASSERT_EQUAL(sk_rule_parse(cases[i][0], CUES, &rule, &error), SK_BAD_INPUT);
        CU_ASSERT_PTR_NOT_NULL(strstr(error.message, cases[i][1]));
    }
}

TEST(endless_brackets_do_not_exhaust_the_stack)
{
    static char text[1000000];
    memset(text, '(', sizeof text - 1);
    sk_rule rule;
    sk_error error;
    CU_ASSERT_EQUAL(sk_rule_parse(text, CUES, &rule, &error), SK_BAD_INPUT);
    CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "fewer brackets"));
}
