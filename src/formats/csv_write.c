/* Cells of text that are safe to open in a spreadsheet. */
#include "formats/csv.h"

#include <string.h>

static bool looks_like_formula(const char *text)
{
    const char *first = text + strspn(text, " \t\r\n");
    return *first != '\0' && strchr("=+-@", *first) != NULL;
}

static bool needs_quotes(const char *text)
{
    size_t length = strlen(text);
    return strpbrk(text, ",;\t\"\r\n") != NULL ||
           (length > 0 && (text[0] == '#' || text[0] == ' ' || text[length - 1] == ' '));
}

void sk_csv_write_text(sk_buffer *out, const char *text)
{
    const char *quote = needs_quotes(text) ? "\"" : "";
    sk_buffer_print(out, "%s%s", quote, looks_like_formula(text) ? "'" : "");
    for (const char *at = text; *at != '\0'; at++) {
        if (*at == '"') {
            sk_buffer_add(out, at, 1);
        }
        sk_buffer_add(out, at, 1);
    }
    sk_buffer_add(out, quote, strlen(quote));
}
