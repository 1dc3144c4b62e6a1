/* Building error messages, and ending the process when nothing else is safe. */
#ifndef SK_BASE_ERROR_H
#define SK_BASE_ERROR_H

#include <stddef.h>

#include "skerry/error.h"

#define SK_PRINTF(text, first) __attribute__((format(printf, text, first)))
#define SK_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Fills in `error`, with no line. */
void sk_error_set(sk_error *error, sk_status status, const char *format, ...) SK_PRINTF(3, 4);

/* As sk_error_set, and gives `status`. A macro, so that analysers see which status that is. */
#define sk_fail(error, status, ...) (sk_error_set(error, status, __VA_ARGS__), (sk_status)(status))

/* Puts context before the message. Returns the error's status. */
sk_status sk_error_prefix(sk_error *error, const char *format, ...) SK_PRINTF(2, 3);

/* Adds to the end of the message. */
void sk_error_append(sk_error *error, const char *format, ...) SK_PRINTF(2, 3);

/* Puts "FILE:LINE: " before the message, or "FILE: " when it has no line. Returns the status. */
sk_status sk_error_locate(sk_error *error, const char *file);

/* Adds the name nearest to `wrong` to the message, or lists the names when none is near. */
void sk_error_suggest(sk_error *error, const char *wrong, const char *const *names, size_t count);

/* For a fault with no way on, such as a lack of memory. It ends the sk_try that this thread is in.
 * Outside any, it prints the message and ends the job with status 1: output files are safe at any
 * instant, so this loses nothing, and unwinding would hang the ranks that did not see the fault. */
_Noreturn void sk_fatal(const char *format, ...) SK_PRINTF(1, 2);

/* Does the work, and turns an sk_fatal within it into SK_FAILED. What the work held only in its own
 * variables is then lost, so anything that must be released belongs in `context`. */
typedef sk_status sk_work(void *context, sk_error *error);
sk_status sk_try(sk_work *work, void *context, sk_error *error);

/* Sets what sk_fatal calls to end the other ranks too; NULL for nothing. */
void sk_fatal_set_handler(void (*handler)(void));

#endif
