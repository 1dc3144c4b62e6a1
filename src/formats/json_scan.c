#include "formats/json_scan.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "formats/json.h"
#include "formats/text.h"
#include "formats/text_utf8.h"

enum { LONGEST_QUOTED = 40, UNICODE_ESCAPE_LENGTH = 6 };

typedef struct {
    const char *at;
    int line;
    int depth;
    sk_json_scan *out;
    sk_error *error;
} scanner;

/* Every step below returns false once it has set the error. */
#define fail_at(scan, at_line, ...)                                                                \
    (sk_error_set((scan)->error, SK_BAD_INPUT, __VA_ARGS__), (scan)->error->line = (at_line), false)
#define fail(scan, ...) fail_at(scan, (scan)->line, __VA_ARGS__)

static bool scan_value(scanner *scan, int line);

static void keep(scanner *scan, size_t length)
{
    sk_buffer_add(&scan->out->plain, scan->at, length);
    scan->at += length;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (text[length] > ' ' && text[length] <= '~' && !strchr("{}[]:,\"'/#=;", text[length])) {
        length++;
    }
    return length;
}

static int quoted_length(size_t length)
{
    return length < LONGEST_QUOTED ? (int)length : LONGEST_QUOTED;
}

static bool skip_block_comment(scanner *scan)
{
    int first_line = scan->line;
    for (scan->at += 2; !starts_with(scan->at, "*/"); scan->at++) {
        if (*scan->at == '\0') {
            return fail_at(scan, first_line, "this comment is never closed with */");
        }
        scan->line += *scan->at == '\n';
    }
    scan->at += 2;
    return true;
}

static bool skip_blanks(scanner *scan)
{
    for (;;) {
        char next = *scan->at;
        if (next == ' ' || next == '\n' || next == '\t' || next == '\r') {
            scan->line += next == '\n';
            scan->at++;
        } else if (next == '/' && scan->at[1] == '/') {
            scan->at += strcspn(scan->at, "\n");
        } else if (next != '/' || scan->at[1] != '*') {
            return true;
        } else if (!skip_block_comment(scan)) {
            return false;
        }
    }
}

/* Advice on a character that people often type or paste into JSON, or NULL. */
static const char *advice_on(uint32_t code)
{
    if (code == '\'') {
        return "JSON has no single quotes; use double quotes (\")";
    }
    if (code >= 0x2018 && code <= 0x201F) {
        return "found smart quotes, as a word processor writes them; use plain double quotes (\")";
    }
    if (code == 0x2212 || code == 0x2013) {
        return "found a typographic dash; use a plain minus sign (-)";
    }
    if (code == 0xA0) {
        return "found a no-break space; use a plain space";
    }
    return code == '#' ? "a comment starts with //, not with #" : NULL;
}

static bool fail_expecting(scanner *scan, const char *expected)
{
    uint32_t code = 0;
    sk_utf8_read(scan->at, SIZE_MAX, &code);
    if (code == 0) {
        return fail(scan, "expected %s, but the text ends", expected);
    }
    if (advice_on(code)) {
        return fail(scan, "%s", advice_on(code));
    }
    if (code < ' ' || code > '~') {
        return fail(scan, "expected %s, but found the character U+%04X", expected, (unsigned)code);
    }
    size_t length = word_length(scan->at);
    return fail(scan, "expected %s, but found `%.*s`", expected,
                length > 0 ? quoted_length(length) : 1, scan->at);
}

static bool read_unicode_escape(const char *at, uint32_t *unit)
{
    if (!starts_with(at, "\\u") || strnlen(at, UNICODE_ESCAPE_LENGTH) < UNICODE_ESCAPE_LENGTH) {
        return false;
    }
    const char digits[] = {at[2], at[3], at[4], at[5], '\0'};
    *unit = (uint32_t)strtoul(digits, NULL, 16);
    return strspn(digits, "0123456789abcdefABCDEF") == 4;
}

static bool scan_escape(scanner *scan)
{
    uint32_t unit = 0;
    if (scan->at[1] != '\0' && strchr("\"\\/bfnrt", scan->at[1])) {
        keep(scan, 2);
        return true;
    }
    if (!read_unicode_escape(scan->at, &unit)) {
        return fail(scan, "a backslash in text must be doubled (\\\\); in a path, use /");
    }
    if (unit == 0) {
        return fail(scan, "text cannot hold the zero character (\\u0000)");
    }
    keep(scan, UNICODE_ESCAPE_LENGTH);
    uint32_t second = 0;
    if (sk_utf16_is_high(unit) && read_unicode_escape(scan->at, &second) &&
        sk_utf16_is_low(second)) {
        keep(scan, UNICODE_ESCAPE_LENGTH);
    } else if (sk_utf16_is_high(unit) || sk_utf16_is_low(unit)) {
        return fail(scan, "\\u%04x is only half of a character", (unsigned)unit);
    }
    return true;
}

static bool scan_character(scanner *scan)
{
    uint32_t code = 0;
    size_t length = sk_utf8_read(scan->at, SIZE_MAX, &code);
    if (length == 0) {
        return fail(scan, "this text is not valid UTF-8");
    }
    if (code == '\0' || code == '\n' || code == '\r') {
        return fail(scan, "a closing quote (\") is missing on this line");
    }
    if (code < ' ') {
        return fail(scan, "text holds a tab or control character; write it as \\u%04x",
                    (unsigned)code);
    }
    keep(scan, length);
    return true;
}

static bool scan_text(scanner *scan)
{
    keep(scan, 1);
    while (*scan->at != '"') {
        if (!(*scan->at == '\\' ? scan_escape(scan) : scan_character(scan))) {
            return false;
        }
    }
    keep(scan, 1);
    return true;
}

/* Why a word is not a number as JSON writes them, or NULL if it is one. */
static const char *number_fault(const char *word)
{
    const char *at = word + (*word == '-');
    if (*at == '+') {
        return "drop the plus sign";
    }
    if (at[0] == '0' && count_digits(at) > 1) {
        return "drop the leading zero";
    }
    size_t whole = count_digits(at);
    at += whole;
    if (*at == '.') {
        if (whole == 0 || count_digits(at + 1) == 0) {
            return "put a digit on each side of the point";
        }
        at += 1 + count_digits(at + 1);
    }
    if (*at == 'e' || *at == 'E') {
        const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
        at = count_digits(exponent) > 0 ? exponent + count_digits(exponent) : at;
    }
    return whole > 0 && *at == '\0' ? NULL : "if it is text, put it in double quotes";
}

static bool is_long_whole_number(const char *word)
{
    static const char largest_exact[] = "9007199254740992";
    const char *digits = word + (*word == '-');
    size_t count = count_digits(digits);
    return digits[count] == '\0' &&
           (count > strlen(largest_exact) ||
            (count == strlen(largest_exact) && strcmp(digits, largest_exact) > 0));
}

static bool scan_number(scanner *scan, const char *word)
{
    sk_json_scan *out = scan->out;
    const char *fault = number_fault(word);
    if (fault) {
        return fail(scan, "%.*s is not a JSON number; %s", LONGEST_QUOTED, word, fault);
    }
    if (is_long_whole_number(word)) {
        sk_buffer_print(&out->plain, "\"%s\"", word);
    } else if (sk_text_to_number(word, &out->marks[out->mark_count - 1].number)) {
        sk_buffer_add(&out->plain, "0", 1);
    } else {
        return fail(scan, "the number %.*s is too large or too small to hold", LONGEST_QUOTED,
                    word);
    }
    return true;
}

static bool is_among(const char *word, const char *const *words)
{
    while (*words && strcasecmp(word, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

static bool scan_word(scanner *scan, const char *word)
{
    static const char *const not_finite[] = {"nan", "inf", "infinity", NULL};
    static const char *const constants[] = {"true", "false", "null", "none", NULL};
    if (is_among(word + (*word == '-' || *word == '+'), not_finite)) {
        return fail(scan, "%s is not allowed: a number must be finite", word);
    }
    if (strchr("+-.0123456789", *word)) {
        return scan_number(scan, word);
    }
    if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0 || strcmp(word, "null") == 0) {
        sk_buffer_add(&scan->out->plain, word, strlen(word));
        return true;
    }
    if (is_among(word, constants)) {
        return fail(scan, "found %s, but JSON has only true, false and null, in lower case", word);
    }
    return fail(scan, "the text %.*s needs double quotes", LONGEST_QUOTED, word);
}

static bool scan_unquoted(scanner *scan)
{
    size_t length = word_length(scan->at);
    if (length == 0) {
        return fail_expecting(scan, "a value");
    }
    char *word = memcpy(sk_alloc(length + 1, 1), scan->at, length);
    bool valid = scan_word(scan, word);
    free(word);
    scan->at += length;
    return valid;
}

static bool scan_key(scanner *scan)
{
    size_t length = word_length(scan->at);
    if (count_digits(scan->at) > 0 && scan->at[-1] == ',' && count_digits(scan->at - 2) > 0) {
        return fail(scan, "a number cannot hold a comma; use a decimal point, and no thousands "
                          "separator");
    }
    if (length > 0) {
        return fail(scan, "the key %.*s needs double quotes", quoted_length(length), scan->at);
    }
    return *scan->at == '"' ? scan_text(scan) : fail_expecting(scan, "a key in double quotes");
}

static bool scan_member(scanner *scan)
{
    int line = scan->line;
    if (!scan_key(scan) || !skip_blanks(scan)) {
        return false;
    }
    if (*scan->at != ':') {
        return fail_expecting(scan, "a colon after the key");
    }
    keep(scan, 1);
    return skip_blanks(scan) && scan_value(scan, line);
}

/* Moves from the end of an item to the start of the next, or to `closer` or the end of the text. */
static bool scan_gap(scanner *scan, char closer)
{
    int item_line = scan->line;
    if (!skip_blanks(scan)) {
        return false;
    }
    if (*scan->at == closer || *scan->at == '\0') {
        return true;
    }
    if (strchr("\"{[", *scan->at) || word_length(scan->at) > 0) {
        return fail_at(scan, item_line, "a comma is missing after a value on this line");
    }
    if (*scan->at != ',') {
        return fail_expecting(scan, closer == '}' ? "a comma or }" : "a comma or ]");
    }
    int comma_line = scan->line;
    keep(scan, 1);
    if (!skip_blanks(scan)) {
        return false;
    }
    return *scan->at != closer ||
           fail_at(scan, comma_line, "remove the trailing comma before %c", closer);
}

static bool scan_items(scanner *scan, char closer)
{
    int first_line = scan->line;
    char opener = *scan->at;
    if (++scan->depth > SK_JSON_DEEPEST) {
        return fail(scan, "lists and objects are nested more than %d deep", SK_JSON_DEEPEST);
    }
    keep(scan, 1);
    bool valid = skip_blanks(scan);
    while (valid && *scan->at != closer) {
        if (*scan->at == '\0') {
            return fail_at(scan, first_line, "this %c is never closed with %c", opener, closer);
        }
        valid = (closer == '}' ? scan_member(scan) : scan_value(scan, scan->line)) &&
                scan_gap(scan, closer);
    }
    if (valid) {
        keep(scan, 1);
    }
    scan->depth--;
    return valid;
}

static bool scan_value(scanner *scan, int line)
{
    sk_json_scan *out = scan->out;
    out->marks =
        sk_reserve(out->marks, &out->mark_capacity, out->mark_count + 1, sizeof *out->marks);
    out->marks[out->mark_count++] = (sk_json_mark){.line = line};
    switch (*scan->at) {
    case '{':
        return scan_items(scan, '}');
    case '[':
        return scan_items(scan, ']');
    case '"':
        return scan_text(scan);
    default:
        return scan_unquoted(scan);
    }
}

sk_status sk_json_scan_init(sk_json_scan *scan, const char *text, sk_error *error)
{
    *scan = (sk_json_scan){0};
    scanner state = {.at = text, .line = 1, .out = scan, .error = error};
    bool valid = skip_blanks(&state) && scan_value(&state, state.line) && skip_blanks(&state) &&
                 (*state.at == '\0' || fail_expecting(&state, "nothing more after the value"));
    return valid ? SK_OK : SK_BAD_INPUT;
}

sk_status sk_json_scan_next(sk_json_scan *scan, sk_json_cursor *cursor, sk_error *error)
{
    *scan = (sk_json_scan){0};
    scanner state = {.at = cursor->at, .line = cursor->line, .out = scan, .error = error};
    bool valid = skip_blanks(&state) && (*state.at == '\0' || scan_value(&state, state.line));
    *cursor = (sk_json_cursor){state.at, state.line};
    return valid ? SK_OK : SK_BAD_INPUT;
}

void sk_json_scan_free(sk_json_scan *scan)
{
    sk_buffer_free(&scan->plain);
    free(scan->marks);
    *scan = (sk_json_scan){0};
}
