/* From a file's bytes to UTF-8 with \n line ends. */
#include "formats/text.h"

#include <iconv.h>
#include <string.h>

#include "formats/text_utf8.h"

enum { DOS_END_OF_FILE = 0x1A };
enum { MOST_GROWTH = 3 }; /* the euro sign is one byte in Windows-1252, and three in UTF-8 */

typedef enum { UTF_8, UTF_16_LITTLE, UTF_16_BIG, WINDOWS_1252 } encoding;

typedef struct {
    const char *bytes;
    size_t size;
    encoding form;
} source;

static void skip(source *from, size_t length)
{
    if (length > 0) { /* an empty file's bytes may be NULL */
        from->bytes += length;
        from->size -= length;
    }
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
    return sk_utf8_valid_length(from.bytes, from.size) == from.size ? UTF_8 : WINDOWS_1252;
}

/* Adds the bytes as UTF-8, up to the first that are not valid, and leaves those in `from`. */
static sk_status convert(source *from, sk_buffer *text, sk_error *error)
{
    static const char *const names[] = {
        [UTF_16_LITTLE] = "UTF-16LE", [UTF_16_BIG] = "UTF-16BE", [WINDOWS_1252] = "CP1252"};
    if (from->form == UTF_8) {
        size_t length = sk_utf8_valid_length(from->bytes, from->size);
        sk_buffer_add(text, from->bytes, length);
        skip(from, length);
        return SK_OK;
    }
    iconv_t converter = iconv_open("UTF-8", names[from->form]);
    if ((intptr_t)converter == -1) {
        return sk_fail(error, SK_FAILED,
                       "this system's iconv cannot read %s; save the file in UTF-8",
                       names[from->form]);
    }
    size_t room = from->size * MOST_GROWTH;
    char *out = sk_buffer_extend(text, room);
    iconv(converter, (char **)&from->bytes, &from->size, &out, &room);
    iconv_close(converter);
    text->size -= room;
    return SK_OK;
}

static sk_status refuse(sk_error *error, int line, const char *cause)
{
    sk_error_set(error, SK_BAD_INPUT, "%s; save the file as plain text in UTF-8", cause);
    error->line = line;
    return SK_BAD_INPUT;
}

/* From `start` on, turns each line end into \n and refuses control characters. `whole` says whether
 * all of the file could be converted. */
static sk_status tidy(sk_buffer *text, size_t start, bool whole, sk_error *error)
{
    size_t end = text->size;
    end -= whole && end > start && text->data[end - 1] == DOS_END_OF_FILE;
    text->size = start;
    int line = 1;
    unsigned char previous = 0;
    for (size_t i = start; i < end; i++) {
        unsigned char byte = (unsigned char)text->data[i];
        if (byte < '\t' || (byte > '\r' && byte < ' ')) {
            return refuse(error, line, "found binary data where text was expected");
        }
        if (byte != '\n' || previous != '\r') {
            line += byte == '\n' || byte == '\r';
            text->data[text->size++] = (char)(byte == '\r' ? '\n' : byte);
        }
        previous = byte;
    }
    text->data[text->size] = '\0';
    return whole ? SK_OK : refuse(error, line, "found binary data, or text in an unknown encoding");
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
    if (document) {
        return refuse(error, 1, document);
    }
    size_t start = text->size;
    sk_status status = convert(&from, text, error);
    return status == SK_OK ? tidy(text, start, from.size == 0, error) : status;
}
