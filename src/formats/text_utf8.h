/* Single characters of UTF-8, for the readers and writers of formats. */
#ifndef SK_FORMATS_TEXT_UTF8_H
#define SK_FORMATS_TEXT_UTF8_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

/* Reads one character from at most `size` bytes, and never past a zero byte. Returns its length,
 * or 0 if it is not valid. */
size_t sk_utf8_read(const char *bytes, size_t size, uint32_t *code);

/* How many of the bytes come before the first that is not valid. */
size_t sk_utf8_valid_length(const char *bytes, size_t size);

void sk_utf8_add(sk_buffer *out, uint32_t code);

/* How many bytes of `text`, up to `most`, can be kept without cutting a character. */
int sk_utf8_fit(const char *text, int most);

static inline bool sk_utf16_is_high(uint32_t unit)
{
    return unit >= 0xD800 && unit < 0xDC00;
}

static inline bool sk_utf16_is_low(uint32_t unit)
{
    return unit >= 0xDC00 && unit < 0xE000;
}

#endif
