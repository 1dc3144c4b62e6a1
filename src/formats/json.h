/* Strict JSON, held in cJSON's trees. Use cJSON to read, rearrange and delete them, but make every
 * node and text here. Our nodes know their line, and running out of memory is fatal (see sk_fatal),
 * whereas cJSON's own calls would drop a value in silence. Its parser also writes to a global. */
#ifndef SK_FORMATS_JSON_H
#define SK_FORMATS_JSON_H

#include <cJSON.h>
#include <stdbool.h>

#include "base/memory.h"

/* Use sk_json_copy, sk_json_parse, sk_json_put and the others below. */
#pragma GCC poison cJSON_Duplicate cJSON_Parse cJSON_SetValuestring cJSON_AddItemToObject
#pragma GCC poison cJSON_CreateObject cJSON_CreateArray cJSON_CreateString cJSON_CreateNumber

enum { SK_JSON_DEEPEST = 64 };

/* Parses decoded text (see sk_text_decode). Line and block comments are allowed. A repeated key,
 * trailing text or comma, a number that a double cannot hold, a zero character and nesting past
 * SK_JSON_DEEPEST are errors, with their line and cause. A whole number above 2^53 that is
 * written in digits alone becomes a string of those digits, so it is never rounded unseen. */
sk_status sk_json_parse(const char *text, cJSON **root, sk_error *error);

/* A place in text that holds several values, such as JSON Lines. It starts as {text, 1}. */
typedef struct {
    const char *at;
    int line;
} sk_json_cursor;

/* Parses the next value, and moves past it. At the end of the text *value is NULL. */
sk_status sk_json_parse_next(sk_json_cursor *cursor, cJSON **value, sk_error *error);

/* The line on which a parsed value, or its key, starts; 0 for a value made in code. */
int sk_json_line(const cJSON *node);

/* Sets the line of a value and of everything in it. */
void sk_json_set_line(cJSON *node, int line);

/* Values made in code. */
cJSON *sk_json_object(void);
cJSON *sk_json_array(void);
cJSON *sk_json_number(double value);
cJSON *sk_json_text(const char *text);
cJSON *sk_json_bool(bool value);
cJSON *sk_json_null(void);

/* A copy of a value and of everything in it, with their keys and lines; NULL for NULL. */
cJSON *sk_json_copy(const cJSON *node);

/* Changes the text of a string. Pointers to the old text last only if the new is the same. */
void sk_json_set_text(cJSON *node, const char *text);

/* The member with exactly this key; NULL if there is none or `object` is not an object. */
cJSON *sk_json_get(const cJSON *object, const char *key);

/* The same, for walking through two objects together: `likely`, a member of `object` or NULL, is
 * tried first. */
cJSON *sk_json_get_likely(const cJSON *object, const char *key, cJSON *likely);

/* As cJSON_Compare, which takes quadratic time over an object even if the keys are in one order. */
bool sk_json_equal(const cJSON *a, const cJSON *b);

/* Sets a member, in place of any with that key, and returns `value`. */
cJSON *sk_json_put(cJSON *object, const char *key, cJSON *value);

/* As sk_json_put, without the search: for a key that the object does not have. */
cJSON *sk_json_append(cJSON *object, const char *key, cJSON *value);

/* A short description for messages: `the text "abc"`, `the number 3`, `a list`, `an object`. */
typedef struct {
    char text[96];
} sk_json_description;
sk_json_description sk_json_describe(const cJSON *node);

/* As sk_fail with SK_BAD_INPUT, and with the line of `node`, which may be NULL. */
#define sk_json_fail(error, node, ...)                                                             \
    (sk_error_set(error, SK_BAD_INPUT, __VA_ARGS__), (error)->line = sk_json_line(node),           \
     SK_BAD_INPUT)

/* Adds the value as text whose numbers read back exactly. Indented text keeps a list of plain
 * values on one line; otherwise all of it is one line. No final newline. */
void sk_json_write(sk_buffer *out, const cJSON *node, bool indented);

/* The value on one line with its keys in order, so that equal values give equal text. A sweep's
 * folders and seeds are made from it, so it must never change. Release with free(). */
char *sk_json_canonical(const cJSON *value);

/* Adds a quoted, escaped string. */
void sk_json_write_text(sk_buffer *out, const char *text);

#endif
