#include "base/error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"

enum { LONGEST_NAME = 63, MOST_LISTED = 24 };

static void (*fatal_handler)(void);

typedef struct trap {
    jmp_buf place;
    sk_error *error;
    struct trap *outer;
} trap;

static _Thread_local trap *innermost;

void sk_error_set(sk_error *error, sk_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sk_vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    error->line = 0;
}

void sk_error_append(sk_error *error, const char *format, ...)
{
    size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    sk_vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}

sk_status sk_error_prefix(sk_error *error, const char *format, ...)
{
    sk_error before = *error;
    va_list arguments;
    va_start(arguments, format);
    sk_vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    sk_error_append(error, "%s", before.message);
    return error->status;
}

sk_status sk_error_locate(sk_error *error, const char *file)
{
    if (error->line > 0) {
        return sk_error_prefix(error, "%s:%d: ", file, error->line);
    }
    return sk_error_prefix(error, "%s: ", file);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edits needed to turn one name into the other, ignoring case; swapping neighbours is one edit. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST_NAME);
    size_t columns = strnlen(b, LONGEST_NAME);
    unsigned char edits[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                int differs =
                    sk_tolower((unsigned char)a[i - 1]) != sk_tolower((unsigned char)b[j - 1]);
                best = least(edits[i - 1][j - 1] + (size_t)differs,
                             least(edits[i - 1][j], edits[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = least(best, edits[i - 2][j - 2] + 1U);
            }
            edits[i][j] = (unsigned char)best;
        }
    }
    return edits[rows][columns];
}

void sk_error_suggest(sk_error *error, const char *wrong, const char *const *names, size_t count)
{
    const char *nearest = NULL;
    size_t nearest_distance = strlen(wrong) / 3 + 2;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(wrong, names[i]);
        if (distance < nearest_distance) {
            nearest = names[i];
            nearest_distance = distance;
        }
    }
    if (nearest) {
        sk_error_append(error, "; did you mean \"%s\"?", nearest);
        return;
    }
    for (size_t i = 0; i < least(count, MOST_LISTED); i++) {
        sk_error_append(error, "%s%s", i == 0 ? "; expected one of: " : ", ", names[i]);
    }
    if (count > MOST_LISTED) {
        sk_error_append(error, " and %zu more", count - MOST_LISTED);
    }
}

void sk_fatal_set_handler(void (*handler)(void))
{
    fatal_handler = handler;
}

sk_status sk_try(sk_work *work, void *context, sk_error *error)
{
    trap here = {.error = error, .outer = innermost};
    innermost = &here;
    if (setjmp(here.place) != 0) {
        innermost = here.outer;
        return SK_FAILED;
    }
    sk_status status = work(context, error);
    innermost = here.outer;
    return status;
}

_Noreturn void sk_fatal(const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (innermost) {
        sk_error_set(innermost->error, SK_FAILED, "%s", message);
        longjmp(innermost->place, 1);
    }
    fprintf(stderr, "skerry: error: %s\n", message);
    fflush(NULL);
    if (fatal_handler) {
        fatal_handler();
    }
    _Exit(SK_FAILED); /* not exit(): HDF5's exit handler would wait for the other ranks */
}
