/* What libFuzzer calls. The environment variable FUZZ_TARGET names the target. */
#include <stdlib.h>

#include "fuzz.h"

int test_input(const uint8_t *input, size_t size) __asm__("LLVMFuzzerTestOneInput");

int test_input(const uint8_t *input, size_t size)
{
    static const fuzz_target *target;
    if (!target) {
        const char *name = getenv("FUZZ_TARGET");
        target = fuzz_find(name ? name : "");
        sk_fatal_set_handler(abort);
    }
    fuzz_try(target, input, size);
    return 0;
}
