/* From a file's bytes to UTF-8 with \n line ends. */
#include "formats/text.h"

#include <string.h>

#include "formats/text_utf8.h"

enum { DOS_END_OF_FILE = 0x1A };

typedef enum { UTF_8, UTF_16_LITTLE, UTF_16_BIG, WINDOWS_1252 } encoding;

typedef struct {
    const char *bytes;
    size_t size;
    encoding form;
} source;

static void skip(source *from, size_t length)
{
    from->bytes += length;
    from->size -= length;
}

static bool take_mark(source *from, const char *mark, encoding form)
{
    size_t length = strlen(mark);
    if (from->size < length || memcmp(from->bytes, mark, length) != 0) {
        return false;
    }
    skip(from, length);
    from->form = form;
    return true;
}

static bool is_utf8(source from)
{
    while (from.size > 0) {
        uint32_t code = 0;
        size_t length = sk_utf8_read(from.bytes, from.size, &code);
        if (length == 0) {
            return false;
        }
        skip(&from, length);
    }
    return true;
}

/* Our inputs are mostly ASCII, so in UTF-16 most pairs of bytes have a zero on the same side. */
static encoding guess_encoding(source from)
{
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < from.size; i++) {
        zeros[i % 2] += from.bytes[i] == 0;
    }
    if (zeros[0] > from.size / 4 || zeros[1] > from.size / 4) {
        return zeros[0] > zeros[1] ? UTF_16_BIG : UTF_16_LITTLE;
    }
    return is_utf8(from) ? UTF_8 : WINDOWS_1252;
}

static uint32_t utf16_unit(const source *from, size_t index)
{
    const unsigned char *pair = (const unsigned char *)from->bytes + 2 * index;
    return (uint32_t)(from->form == UTF_16_BIG ? pair[0] << 8 | pair[1] : pair[1] << 8 | pair[0]);
}

static size_t read_utf16(const source *from, uint32_t *code)
{
    if (from->size < 2) {
        return 0;
    }
    *code = utf16_unit(from, 0);
    if (!sk_utf16_is_high(*code)) {
        return sk_utf16_is_low(*code) ? 0 : 2;
    }
    if (from->size < 4 || !sk_utf16_is_low(utf16_unit(from, 1))) {
        return 0;
    }
    *code = 0x10000 + ((*code & 0x3FF) << 10 | (utf16_unit(from, 1) & 0x3FF));
    return 4;
}

static size_t read_windows_1252(const source *from, uint32_t *code)
{
    /* Bytes 0x80 to 0x9F, where it differs from Unicode; 0 where it has no character. */
    static const uint16_t differing[32] = {
        0x20AC, 0,      0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0,      0x017D, 0,      0,      0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0,      0x017E, 0x0178};
    uint32_t byte = (unsigned char)from->bytes[0];
    *code = byte >= 0x80 && byte < 0xA0 ? differing[byte - 0x80] : byte;
    return *code != 0 || byte == 0;
}

static size_t read_character(const source *from, uint32_t *code)
{
    if (from->form == UTF_8) {
        return sk_utf8_read(from->bytes, from->size, code);
    }
    return from->form == WINDOWS_1252 ? read_windows_1252(from, code) : read_utf16(from, code);
}

static sk_status refuse(sk_error *error, int line, const char *cause)
{
    sk_error_set(error, SK_BAD_INPUT, "%s; save the file as plain text in UTF-8", cause);
    error->line = line;
    return SK_BAD_INPUT;
}

static sk_status convert(source from, sk_buffer *text, sk_error *error)
{
    int line = 1;
    for (uint32_t code = 0, previous = 0; from.size > 0; previous = code) {
        size_t length = read_character(&from, &code);
        if (length == 0) {
            return refuse(error, line, "found binary data, or text in an unknown encoding");
        }
        skip(&from, length);
        if ((code == '\n' && previous == '\r') || (code == DOS_END_OF_FILE && from.size == 0)) {
            continue;
        }
        if (code < '\t' || (code > '\r' && code < ' ')) {
            return refuse(error, line, "found binary data where text was expected");
        }
        line += code == '\n' || code == '\r';
        sk_utf8_add(text, code == '\r' ? '\n' : code);
    }
    return SK_OK;
}

/* What a file is, if it is a kind that people take for plain text; or NULL. */
static const char *kind_of_document(source from)
{
    if (take_mark(&from, "PK\3\4", UTF_8) || take_mark(&from, "\xD0\xCF\x11\xE0", UTF_8)) {
        return "this is a workbook or a document, not text or CSV";
    }
    return take_mark(&from, "{\\rtf", UTF_8) ? "this is rich text (RTF)" : NULL;
}

sk_status sk_text_decode(const char *bytes, size_t size, sk_buffer *text, bool *assumed,
                         sk_error *error)
{
    source from = {bytes, size, UTF_8};
    if (!take_mark(&from, "\xEF\xBB\xBF", UTF_8) && !take_mark(&from, "\xFF\xFE", UTF_16_LITTLE) &&
        !take_mark(&from, "\xFE\xFF", UTF_16_BIG)) {
        from.form = guess_encoding(from);
    }
    *assumed = from.form == WINDOWS_1252;
    sk_buffer_extend(text, 0);
    const char *document = kind_of_document(from);
    return document ? refuse(error, 1, document) : convert(from, text, error);
}
