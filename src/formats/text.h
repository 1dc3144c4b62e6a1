/* Text as people save it, and numbers and durations as people write and read them. */
#ifndef SK_FORMATS_TEXT_H
#define SK_FORMATS_TEXT_H

#include <stdbool.h>

#include "base/memory.h"

/* Turns a file's bytes into UTF-8 with \n line ends, added to `text` (whose data is then never
 * NULL). Reads UTF-8 and UTF-16, with or without a byte-order mark, and CRLF or CR. Anything else
 * is taken as Windows-1252, which sets *assumed. Binary data is an error with its line. */
sk_status sk_text_decode(const char *bytes, size_t size, sk_buffer *text, bool *assumed,
                         sk_error *error);

/* The note for when it does, given the file's name. */
#define SK_ASSUMED_NOTE "%s is not UTF-8, so it was read as Windows-1252"

/* As strcmp, but blind to the case of Latin letters, to whether an accent is stored with its letter
 * or after it (as macOS does), and to no-break spaces. */
int sk_text_compare_names(const char *a, const char *b);

/* A finite decimal number that is the whole of `text`, whatever the locale. */
bool sk_text_to_number(const char *text, double *value);

/* Seconds from "45s", "90m", "1.5h", "2d", "1h30m", or Slurm's "HH:MM:SS" and "D-HH:MM:SS".
 * A bare number is refused, because its unit would be a guess. */
bool sk_text_to_seconds(const char *text, double *seconds);

typedef struct {
    char text[40];
} sk_short_text;

/* The shortest decimal that reads back as exactly this value, whatever the locale. Whole numbers
 * up to 2^53 have no point or exponent. */
sk_short_text sk_text_of_double(double value);
sk_short_text sk_text_of_float(float value);

sk_short_text sk_text_of_bytes(double bytes);     /* "512 B", "3.2 MB", in powers of 1000 */
sk_short_text sk_text_of_seconds(double seconds); /* "0.4s", "42s", "3m05s", "2h10m", "3d04h" */

#endif
