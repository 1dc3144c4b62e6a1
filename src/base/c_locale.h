/* Calls of the C library that depend on the locale, as they behave in the C locale. A program that
 * links Skerry may have chosen one with decimal commas, or one in which I is not the capital of i.
 * Each is named after the call that it stands for, and is safe in any thread. */
#ifndef SK_BASE_C_LOCALE_H
#define SK_BASE_C_LOCALE_H

#include <stdarg.h>

#include "base/error.h"

int sk_vsnprintf(char *text, size_t size, const char *format, va_list arguments) SK_PRINTF(3, 0);
double sk_strtod(const char *text, char **end);
int sk_strcasecmp(const char *a, const char *b);
int sk_strncasecmp(const char *a, const char *b, size_t most);
int sk_fnmatch(const char *pattern, const char *name, int flags);
const char *sk_strerror(int code);

static inline int sk_tolower(int byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

#endif
