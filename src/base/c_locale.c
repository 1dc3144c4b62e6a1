#include "base/c_locale.h"

#include <fnmatch.h>
#include <locale.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Switches this thread alone, and returns its locale. glibc and musl allocate nothing for it. */
static locale_t enter(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        sk_fatal("out of memory: cannot make the C locale");
    }
    return uselocale(plain);
}

static void leave(locale_t before)
{
    freelocale(uselocale(before));
}

int sk_vsnprintf(char *text, size_t size, const char *format, va_list arguments)
{
    locale_t before = enter();
    int length = vsnprintf(text, size, format, arguments);
    leave(before);
    return length;
}

double sk_strtod(const char *text, char **end)
{
    locale_t before = enter();
    double value = strtod(text, end);
    leave(before);
    return value;
}

int sk_fnmatch(const char *pattern, const char *name, int flags)
{
    locale_t before = enter();
    int outcome = fnmatch(pattern, name, flags);
    leave(before);
    return outcome;
}

const char *sk_strerror(int code)
{
    locale_t before = enter();
    const char *cause = strerror(code);
    leave(before);
    return cause;
}

int sk_strncasecmp(const char *a, const char *b, size_t most)
{
    for (size_t i = 0; i < most; i++) {
        int order = sk_tolower((unsigned char)a[i]) - sk_tolower((unsigned char)b[i]);
        if (order != 0 || a[i] == '\0') {
            return order;
        }
    }
    return 0;
}

int sk_strcasecmp(const char *a, const char *b)
{
    return sk_strncasecmp(a, b, SIZE_MAX);
}
