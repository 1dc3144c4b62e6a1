/* JSON values as text, for files and for messages. */
#include "formats/json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/text.h"
#include "formats/text_utf8.h"

enum { INDENT = 2, LONGEST_DESCRIBED = 60, REPLACEMENT_CHARACTER = 0xFFFD };

static void add(sk_buffer *out, const char *text)
{
    sk_buffer_add(out, text, strlen(text));
}

/* Returns how many bytes it took. A path may hold bytes that are not UTF-8, which JSON cannot. */
static size_t write_character(sk_buffer *out, const char *at)
{
    static const char escaped[] = "\"\\\b\f\n\r\t";
    static const char letters[] = "\"\\bfnrt";
    uint32_t code = 0;
    size_t length = sk_utf8_read(at, SIZE_MAX, &code);
    const char *special = strchr(escaped, *at);
    if (special) {
        sk_buffer_add(out, (const char[]){'\\', letters[special - escaped]}, 2);
    } else if (length == 1 && code < ' ') {
        sk_buffer_print(out, "\\u%04x", (unsigned)code);
    } else {
        sk_utf8_add(out, length > 0 ? code : REPLACEMENT_CHARACTER);
    }
    return length > 0 ? length : 1;
}

void sk_json_write_text(sk_buffer *out, const char *text)
{
    add(out, "\"");
    while (*text != '\0') {
        text += write_character(out, text);
    }
    add(out, "\"");
}

static bool holds_items(const cJSON *node)
{
    return cJSON_IsObject(node) || cJSON_IsArray(node);
}

static const char *constant_name(const cJSON *node)
{
    return cJSON_IsTrue(node) ? "true" : cJSON_IsFalse(node) ? "false" : "null";
}

static bool takes_many_lines(const cJSON *node)
{
    for (const cJSON *item = node->child; item; item = item->next) {
        if (cJSON_IsObject(node) || holds_items(item)) {
            return true;
        }
    }
    return false;
}

static void start_line(sk_buffer *out, size_t depth)
{
    add(out, "\n");
    memset(sk_buffer_extend(out, depth * INDENT), ' ', depth * INDENT);
}

static void write_value(sk_buffer *out, const cJSON *node, bool indented, size_t depth);

static void write_items(sk_buffer *out, const cJSON *node, bool indented, size_t depth)
{
    bool many_lines = indented && takes_many_lines(node);
    for (const cJSON *item = node->child; item; item = item->next) {
        if (many_lines) {
            start_line(out, depth + 1);
        }
        if (cJSON_IsObject(node)) {
            sk_json_write_text(out, item->string);
            add(out, indented ? ": " : ":");
        }
        write_value(out, item, indented, depth + 1);
        if (item->next) {
            add(out, indented && !many_lines ? ", " : ",");
        }
    }
    if (many_lines) {
        start_line(out, depth);
    }
}

static void write_value(sk_buffer *out, const cJSON *node, bool indented, size_t depth)
{
    if (holds_items(node)) {
        add(out, cJSON_IsObject(node) ? "{" : "[");
        write_items(out, node, indented, depth);
        add(out, cJSON_IsObject(node) ? "}" : "]");
    } else if (cJSON_IsString(node)) {
        sk_json_write_text(out, node->valuestring);
    } else if (cJSON_IsNumber(node) && isfinite(node->valuedouble)) {
        add(out, sk_text_of_double(node->valuedouble).text);
    } else {
        add(out, constant_name(node));
    }
}

void sk_json_write(sk_buffer *out, const cJSON *node, bool indented)
{
    write_value(out, node, indented, 0);
}

static sk_json_description describe_text(const char *text)
{
    sk_buffer shown = {0};
    sk_buffer_extend(&shown, 0);
    while (*text != '\0' && shown.size < LONGEST_DESCRIBED) {
        text += write_character(&shown, text);
    }
    sk_json_description result;
    snprintf(result.text, sizeof result.text, "the text \"%s%s\"", shown.data, *text ? "..." : "");
    sk_buffer_free(&shown);
    return result;
}

sk_json_description sk_json_describe(const cJSON *node)
{
    sk_json_description result = {"nothing"};
    if (cJSON_IsString(node)) {
        result = describe_text(node->valuestring);
    } else if (cJSON_IsNumber(node)) {
        snprintf(result.text, sizeof result.text, "the number %s",
                 sk_text_of_double(node->valuedouble).text);
    } else if (holds_items(node)) {
        snprintf(result.text, sizeof result.text, "%s",
                 cJSON_IsObject(node) ? "an object" : "a list");
    } else if (node) {
        snprintf(result.text, sizeof result.text, "%s", constant_name(node));
    }
    return result;
}

static int by_key(const void *a, const void *b)
{
    return strcmp((*(const cJSON *const *)a)->string, (*(const cJSON *const *)b)->string);
}

static void write_sorted(sk_buffer *out, const cJSON *value)
{
    bool is_object = cJSON_IsObject(value);
    if (!is_object && !cJSON_IsArray(value)) {
        sk_json_write(out, value, false);
        return;
    }
    const cJSON **members = sk_alloc((size_t)cJSON_GetArraySize(value), sizeof(void *));
    size_t count = 0;
    for (const cJSON *member = value->child; member; member = member->next) {
        members[count++] = member;
    }
    if (is_object) {
        qsort(members, count, sizeof(void *), by_key);
    }
    sk_buffer_add(out, is_object ? "{" : "[", 1);
    for (size_t i = 0; i < count; i++) {
        sk_buffer_add(out, ",", i > 0);
        if (is_object) {
            sk_json_write_text(out, members[i]->string);
            sk_buffer_add(out, ":", 1);
        }
        write_sorted(out, members[i]);
    }
    sk_buffer_add(out, is_object ? "}" : "]", 1);
    free(members);
}

char *sk_json_canonical(const cJSON *value)
{
    sk_buffer text = {0};
    write_sorted(&text, value);
    return text.data;
}
