/* The main program of every unit test file. An argument picks the tests whose names contain it. */
#include "unit.h"

#include <CUnit/Basic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TESTS = 512 };

static struct {
    const char *name;
    void (*run)(void);
} tests[MOST_TESTS];
static int test_count;

void unit_register(const char *name, void (*test)(void))
{
    if (test_count == MOST_TESTS) {
        abort();
    }
    tests[test_count].name = name;
    tests[test_count++].run = test;
}

void unit_check_contains(const char *text, const char *part, const char *file, unsigned line)
{
    char message[4096];
    snprintf(message, sizeof message, "\"%s\" contains \"%s\"", text, part);
    CU_assertImplementation(strstr(text, part) != NULL, line, message, file, "", CU_FALSE);
}

int main(int argc, char **argv)
{
    if (CU_initialize_registry() != CUE_SUCCESS) {
        return EXIT_FAILURE;
    }
    CU_pSuite suite = CU_add_suite(argv[0], NULL, NULL);
    for (int i = 0; i < test_count; i++) {
        if (argc < 2 || strstr(tests[i].name, argv[1])) {
            CU_add_test(suite, tests[i].name, tests[i].run);
        }
    }
    CU_basic_set_mode(CU_BRM_VERBOSE);
    CU_basic_run_tests();
    int passed = CU_get_number_of_failures() == 0 && CU_get_number_of_asserts() > 0;
    CU_cleanup_registry();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
