/* What every unit test file includes. A file is one CUnit suite and one program:
 *
 *     TEST(a_sentence_that_says_the_behaviour) { CU_ASSERT_EQUAL(1 + 1, 2); }
 */
#ifndef SK_TESTS_UNIT_H
#define SK_TESTS_UNIT_H

#include <CUnit/CUnit.h>

void unit_register(const char *name, void (*test)(void));
void unit_check_contains(const char *text, const char *part, const char *file, unsigned line);

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        unit_register(#name, name);                                                                \
    }                                                                                              \
    static void name(void)

#define ASSERT_CONTAINS(text, part) unit_check_contains(text, part, __FILE__, __LINE__)

#endif
