#include "base/cpu.h"

#include <stdlib.h>
#include <string.h>

static const char *const NAMES[SK_SIMD_COUNT] = {"scalar", "avx2", "avx512", "neon"};

const char *sk_simd_name(sk_simd simd)
{
    return NAMES[simd];
}

int sk_simd_available(sk_simd simd)
{
#if defined(__x86_64__)
    int avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
               __builtin_cpu_supports("bmi2");
    if (simd == SK_SIMD_AVX2) {
        return avx2;
    }
    if (simd == SK_SIMD_AVX512) {
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    }
#elif defined(__aarch64__)
    if (simd == SK_SIMD_NEON) {
        return 1;
    }
#endif
    return simd == SK_SIMD_SCALAR;
}

sk_status sk_simd_choose(sk_simd *simd, sk_error *error)
{
    const char *wanted = getenv("SKERRY_SIMD");
    int any = !wanted || !*wanted;
    for (int i = SK_SIMD_COUNT - 1; i >= 0; i--) {
        *simd = (sk_simd)i;
        if (any ? sk_simd_available(*simd) : strcmp(wanted, NAMES[i]) == 0) {
            return sk_simd_available(*simd)
                       ? SK_OK
                       : sk_fail(error, SK_BAD_INPUT, "SKERRY_SIMD: this CPU cannot run %s",
                                 NAMES[i]);
        }
    }
    sk_error_set(error, SK_BAD_INPUT, "SKERRY_SIMD: unknown kernel \"%s\"", any ? "" : wanted);
    sk_error_suggest(error, any ? "" : wanted, NAMES, SK_SIMD_COUNT);
    return SK_BAD_INPUT;
}
