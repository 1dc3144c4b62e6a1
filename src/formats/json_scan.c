#include "formats/json_scan.h"

#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "formats/json.h"
#include "formats/text.h"
#include "formats/text_utf8.h"

enum { LONGEST_QUOTED = 40, UNICODE_ESCAPE_LENGTH = 6 };

typedef struct {
    const char *at;
    int line;
    int depth;
    cJSON *root;
    cJSON *parent;  /* the innermost open list or object */
    int value_line; /* where the present value, or its key, starts */
    sk_buffer key, text;
    sk_error *error;
} scanner;

/* Every step below returns false once it has set the error. */
#define fail_at(scan, at_line, ...)                                                                \
    (sk_error_set((scan)->error, SK_BAD_INPUT, __VA_ARGS__), (scan)->error->line = (at_line), false)
#define fail(scan, ...) fail_at(scan, (scan)->line, __VA_ARGS__)

static bool scan_value(scanner *scan, int line);

/* Puts a value in the tree at once, so that the root owns all that a failed scan has made. */
static cJSON *add(scanner *scan, cJSON *value)
{
    sk_json_set_line(value, scan->value_line);
    if (cJSON_IsObject(scan->parent)) {
        sk_json_append(scan->parent, scan->key.data, value);
    } else if (scan->parent) {
        cJSON_AddItemToArray(scan->parent, value);
    } else {
        scan->root = value;
    }
    return value;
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

static bool scan_escape(scanner *scan, sk_buffer *text)
{
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    uint32_t unit = 0;
    const char *letter = scan->at[1] != '\0' ? strchr(letters, scan->at[1]) : NULL;
    if (letter) {
        sk_buffer_add(text, &meanings[letter - letters], 1);
        scan->at += 2;
        return true;
    }
    if (!read_unicode_escape(scan->at, &unit)) {
        return fail(scan, "a backslash in text must be doubled (\\\\); in a path, use /");
    }
    if (unit == 0) {
        return fail(scan, "text cannot hold the zero character (\\u0000)");
    }
    scan->at += UNICODE_ESCAPE_LENGTH;
    uint32_t second = 0;
    if (sk_utf16_is_high(unit) && read_unicode_escape(scan->at, &second) &&
        sk_utf16_is_low(second)) {
        unit = 0x10000 + ((unit & 0x3FF) << 10 | (second & 0x3FF));
        scan->at += UNICODE_ESCAPE_LENGTH;
    } else if (sk_utf16_is_high(unit) || sk_utf16_is_low(unit)) {
        return fail(scan, "\\u%04x is only half of a character", (unsigned)unit);
    }
    sk_utf8_add(text, unit);
    return true;
}

static bool scan_character(scanner *scan, sk_buffer *text)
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
    sk_buffer_add(text, scan->at, length);
    scan->at += length;
    return true;
}

static bool scan_text(scanner *scan, sk_buffer *text)
{
    text->size = 0;
    sk_buffer_extend(text, 0);
    scan->at++;
    while (*scan->at != '"') {
        if (!(*scan->at == '\\' ? scan_escape(scan, text) : scan_character(scan, text))) {
            return false;
        }
    }
    scan->at++;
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
    double number = 0;
    const char *fault = number_fault(word);
    if (fault) {
        return fail(scan, "%.*s is not a JSON number; %s", LONGEST_QUOTED, word, fault);
    }
    if (is_long_whole_number(word)) {
        add(scan, sk_json_text(word));
    } else if (sk_text_to_number(word, &number)) {
        add(scan, sk_json_number(number));
    } else {
        return fail(scan, "the number %.*s is too large or too small to hold", LONGEST_QUOTED,
                    word);
    }
    return true;
}

static bool is_among(const char *word, const char *const *words)
{
    while (*words && sk_strcasecmp(word, *words) != 0) {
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
        add(scan, *word == 'n' ? sk_json_null() : sk_json_bool(*word == 't'));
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
    return *scan->at == '"' ? scan_text(scan, &scan->key)
                            : fail_expecting(scan, "a key in double quotes");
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
    scan->at++;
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
    scan->at++;
    if (!skip_blanks(scan)) {
        return false;
    }
    return *scan->at != closer ||
           fail_at(scan, comma_line, "remove the trailing comma before %c", closer);
}

static bool scan_items(scanner *scan, cJSON *holder, char closer)
{
    cJSON *outer = scan->parent;
    scan->parent = add(scan, holder);
    int first_line = scan->line;
    char opener = *scan->at;
    if (++scan->depth > SK_JSON_DEEPEST) {
        return fail(scan, "lists and objects are nested more than %d deep", SK_JSON_DEEPEST);
    }
    scan->at++;
    bool valid = skip_blanks(scan);
    while (valid && *scan->at != closer) {
        if (*scan->at == '\0') {
            return fail_at(scan, first_line, "this %c is never closed with %c", opener, closer);
        }
        valid = (closer == '}' ? scan_member(scan) : scan_value(scan, scan->line)) &&
                scan_gap(scan, closer);
    }
    if (valid) {
        scan->at++;
    }
    scan->depth--;
    scan->parent = outer;
    return valid;
}

static bool scan_value(scanner *scan, int line)
{
    scan->value_line = line;
    switch (*scan->at) {
    case '{':
        return scan_items(scan, sk_json_object(), '}');
    case '[':
        return scan_items(scan, sk_json_array(), ']');
    case '"':
        return scan_text(scan, &scan->text) && add(scan, sk_json_text(scan->text.data));
    default:
        return scan_unquoted(scan);
    }
}

static sk_status finish(scanner *scan, bool valid, cJSON **root)
{
    sk_buffer_free(&scan->key);
    sk_buffer_free(&scan->text);
    *root = scan->root;
    return valid ? SK_OK : SK_BAD_INPUT;
}

sk_status sk_json_scan(const char *text, cJSON **root, sk_error *error)
{
    scanner scan = {.at = text, .line = 1, .error = error};
    bool valid = skip_blanks(&scan) && scan_value(&scan, scan.line) && skip_blanks(&scan) &&
                 (*scan.at == '\0' || fail_expecting(&scan, "nothing more after the value"));
    return finish(&scan, valid, root);
}

sk_status sk_json_scan_next(sk_json_cursor *cursor, cJSON **root, sk_error *error)
{
    scanner scan = {.at = cursor->at, .line = cursor->line, .error = error};
    bool valid = skip_blanks(&scan) && (*scan.at == '\0' || scan_value(&scan, scan.line));
    *cursor = (sk_json_cursor){scan.at, scan.line};
    return finish(&scan, valid, root);
}
