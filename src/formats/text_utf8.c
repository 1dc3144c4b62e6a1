#include "formats/text_utf8.h"

#include <string.h>

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

size_t sk_utf8_read(const char *bytes, size_t size, uint32_t *code)
{
    static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t lead = (unsigned char)bytes[0];
    *code = lead;
    if (lead < 0x80) {
        return 1;
    }
    size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || length > size) {
        return 0;
    }
    *code = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!is_continuation(bytes[i])) {
            return 0;
        }
        *code = *code << 6 | ((unsigned char)bytes[i] & 0x3FU);
    }
    bool surrogate = sk_utf16_is_high(*code) || sk_utf16_is_low(*code);
    return *code >= least_of_length[length] && *code <= 0x10FFFF && !surrogate ? length : 0;
}

size_t sk_utf8_valid_length(const char *bytes, size_t size)
{
    size_t valid = 0;
    for (size_t length = 1; valid < size && length > 0; valid += length) {
        length = sk_utf8_read(bytes + valid, size - valid, &(uint32_t){0});
    }
    return valid;
}

void sk_utf8_add(sk_buffer *out, uint32_t code)
{
    static const uint32_t lead_of_length[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    char *bytes = sk_buffer_extend(out, length);
    for (size_t i = length - 1; i > 0; i--, code >>= 6) {
        bytes[i] = (char)(0x80 | (code & 0x3F));
    }
    bytes[0] = (char)(lead_of_length[length] | code);
}

int sk_utf8_fit(const char *text, int most)
{
    size_t length = strnlen(text, (size_t)most);
    while (length > 0 && is_continuation(text[length])) {
        length--;
    }
    return (int)length;
}
