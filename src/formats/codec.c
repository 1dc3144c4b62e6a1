#include "formats/codec.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "base/c_locale.h"
#include "formats/codec_json.h"
#include "formats/text.h"

static const size_t SIZES[] = {1, 1, 2, 2, 4, 4, 8, 4, 8};

static void start(sk_codec *codec, sk_codec_mode mode)
{
    memset(codec, 0, offsetof(sk_codec, levels));
    codec->mode = mode;
    codec->version = SK_PACKED_VERSION;
}

void sk_codec_measure(sk_codec *codec)
{
    start(codec, SK_MEASURE);
}

void sk_codec_pack(sk_codec *codec, sk_buffer *out)
{
    start(codec, SK_PACK);
    codec->out = out;
}

void sk_codec_unpack(sk_codec *codec, const void *data, size_t size, sk_error *error)
{
    start(codec, SK_UNPACK);
    codec->at = data;
    codec->end = codec->at + size;
    codec->error = error;
}

void sk_codec_audit(sk_codec *codec, sk_error *error)
{
    start(codec, SK_AUDIT);
    codec->error = error;
}

/* Puts the path of the open levels, then `name`, before the message. */
static void name_the_field(sk_codec *codec, const char *name)
{
    sk_buffer path = {0};
    for (int i = 0; i < codec->depth; i++) {
        const sk_codec_level *level = &codec->levels[i];
        if (level->name) {
            sk_buffer_print(&path, "%s%s", path.size ? "." : "", level->name);
        }
        if (level->is_list && level->count > 0) {
            sk_buffer_print(&path, "[%d]", level->count - 1);
        }
        if (level->node) {
            const cJSON *member = name ? sk_json_get(level->node, name) : NULL;
            codec->error->line = sk_json_line(member ? member : level->node);
        }
    }
    if (name) {
        sk_buffer_print(&path, "%s%s", path.size ? "." : "", name);
    }
    if (path.size) {
        sk_error_prefix(codec->error, "%s: ", path.data);
    }
    sk_buffer_free(&path);
}

void sk_codec_fail(sk_codec *codec, const char *name, const char *format, ...)
{
    if (codec->failed || !(sk_codec_reads(codec) || codec->mode == SK_AUDIT)) {
        return;
    }
    codec->failed = true;
    sk_error_set(codec->error, codec->mode == SK_UNPACK ? SK_FAILED : SK_BAD_INPUT, "%s", "");
    va_list arguments;
    va_start(arguments, format);
    sk_vsnprintf(codec->error->message, sizeof codec->error->message, format, arguments);
    va_end(arguments);
    name_the_field(codec, name);
}

static void put(sk_codec *codec, const char *data, size_t size)
{
    while (size > 0) {
        size_t piece = size < SK_CODEC_WINDOW ? size : SK_CODEC_WINDOW;
        sk_buffer_add(codec->out, data, piece);
        if (codec->turn && codec->out->size >= SK_CODEC_WINDOW) {
            codec->turn(codec);
        }
        data += piece;
        size -= piece;
    }
}

static void get(sk_codec *codec, const char *name, char *data, size_t size)
{
    while (size > 0) {
        if (codec->at == codec->end && codec->turn && !codec->failed) {
            codec->turn(codec);
        }
        if (codec->at == codec->end || codec->failed) {
            sk_codec_fail(codec, name, "the data ends early");
            memset(data, 0, size);
            return;
        }
        size_t left = (size_t)(codec->end - codec->at);
        size_t piece = size < left ? size : left;
        memcpy(data, codec->at, piece);
        codec->at += piece;
        data += piece;
        size -= piece;
    }
}

static inline __attribute__((always_inline)) void visit_bytes(sk_codec *codec, const char *name,
                                                              void *data, size_t size)
{
    if (size == 0 || sk_codec_is_json(codec) || sk_codec_put_quickly(codec, data, size)) {
        return;
    }
    if (codec->mode == SK_PACK) {
        codec->size += size;
        put(codec, data, size);
    } else if ((size_t)(codec->end - codec->at) >= size && !codec->failed) {
        memcpy(data, codec->at, size);
        codec->at += size;
    } else if (codec->mode == SK_UNPACK) {
        get(codec, name, data, size);
    }
}

void sk_visit_bytes(sk_codec *codec, const char *name, void *data, size_t size)
{
    visit_bytes(codec, name, data, size);
}

static double load(const void *values, sk_number type, size_t i)
{
    return sk_number_at((const char *)values + i * SIZES[type], type);
}

/* In each type's own arithmetic and without branches, so that the compiler can use vectors. */
static bool all_within(const void *values, sk_number type, size_t count, double low, double high)
{
    if (type >= SK_I64 ? type != SK_F32 : count < 16) {
        bool within = true;
        for (size_t i = 0; i < count; i++) {
            double value = load(values, type, i);
            within &= value >= low && value <= high;
        }
        return within;
    }
    if (type == SK_F32) {
        int outside = 0;
        for (size_t i = 0; i < count; i++) {
            float value = ((const float *)values)[i];
            outside |= !(value >= (float)low) | !(value <= (float)high);
        }
        return !outside;
    }
#define EXTREMES(tag, c_type)                                                                      \
    case tag: {                                                                                    \
        const c_type *each = values;                                                               \
        c_type least = each[0], most = each[0];                                                    \
        for (size_t i = 0; i < count; i++) {                                                       \
            least = each[i] < least ? each[i] : least;                                             \
            most = each[i] > most ? each[i] : most;                                                \
        }                                                                                          \
        return (double)least >= low && (double)most <= high;                                       \
    }
    switch (type) {
        SK_EACH_NUMBER_TYPE(EXTREMES)
    }
    return false;
}

static void store(void *values, sk_number type, size_t i, double value)
{
#define STORE(tag, c_type)                                                                         \
    case tag:                                                                                      \
        ((c_type *)values)[i] = (c_type)value;                                                     \
        break;
    switch (type) {
        SK_EACH_NUMBER_TYPE(STORE)
    }
}

static void check(sk_codec *codec, const char *name, double value, bool whole, double low,
                  double high)
{
    if (!(value >= low && value <= high) || (whole && value != floor(value))) {
        sk_codec_fail(codec, name, "expected a %snumber from %.15g to %.15g, not %.15g",
                      whole ? "whole " : "", low, high, value);
    }
}

static void print_number(sk_codec *codec, const char *name, sk_number type, double value)
{
    sk_codec_json_key(codec, name);
    sk_short_text text = type == SK_F32 ? sk_text_of_float((float)value) : sk_text_of_double(value);
    sk_buffer_add(codec->out, text.text, strlen(text.text));
}

static void visit_json_numbers(sk_codec *codec, const char *name, void *values, sk_number type,
                               size_t count, double low, double high)
{
    for (size_t i = 0; i < count; i++) {
        if (codec->mode == SK_TO_JSON) {
            print_number(codec, name, type, load(values, type, i));
            continue;
        }
        double value = sk_codec_json_number(codec, name);
        if (type == SK_F32 && fabs(value) < 1e38) {
            value = (float)value;
        }
        check(codec, name, value, type < SK_F32, low, high);
        store(values, type, i, codec->failed ? low : value);
    }
}

void sk_visit_numbers(sk_codec *codec, const char *name, void *values, sk_number type, size_t count,
                      bool as_list, double low, double high)
{
    if (type == SK_F32) { /* a float clamped to the range may have been rounded just past it */
        low = (float)low;
        high = (float)high;
    }
    if (!sk_codec_is_json(codec)) {
        sk_visit_bytes(codec, name, values, count * SIZES[type]);
    } else if (as_list) {
        sk_codec_json_enter_counted(codec, name, count);
        visit_json_numbers(codec, NULL, values, type, count, low, high);
        sk_codec_json_leave(codec);
    } else {
        visit_json_numbers(codec, name, values, type, 1, low, high);
    }
    if ((codec->mode == SK_UNPACK || codec->mode == SK_AUDIT) &&
        !all_within(values, type, count, low, high)) {
        for (size_t i = 0; i < count; i++) {
            check(codec, name, load(values, type, i), false, low, high);
        }
    }
    for (size_t i = 0; codec->failed && codec->mode != SK_AUDIT && i < count; i++) {
        store(values, type, i, low);
    }
}

void sk_visit_flag(sk_codec *codec, const char *name, bool *flag)
{
    if (sk_codec_is_json(codec)) {
        sk_codec_json_flag(codec, name, flag);
        return;
    }
    uint8_t byte = sk_codec_reads(codec) ? 0 : *flag;
    SK_VISIT(codec, name, &byte, 0, 1);
    *flag = byte;
}

void sk_visit_bits(sk_codec *codec, const char *name, uint64_t *words, size_t count)
{
    if (sk_codec_is_json(codec)) {
        sk_codec_json_bits(codec, name, words, count);
        return;
    }
    size_t size = (count + 63) / 64 * sizeof *words;
    if (size == sizeof *words) { /* the usual markers: a size that the compiler knows is one move */
        visit_bytes(codec, name, words, sizeof *words);
    } else {
        sk_visit_bytes(codec, name, words, size);
    }
    if (codec->mode == SK_UNPACK && count % 64 && words[count / 64] >> count % 64) {
        sk_codec_fail(codec, name, "more than %zu bits", count);
        words[count / 64] = 0;
    }
}

void sk_visit_choice(sk_codec *codec, const char *name, uint8_t *value, const char *const *names,
                     size_t name_count)
{
    if (sk_codec_is_json(codec)) {
        sk_codec_json_choice(codec, name, value, names, name_count);
    } else {
        SK_VISIT(codec, name, value, 0, (double)name_count - 1);
    }
}

void sk_visit_choices(sk_codec *codec, const char *name, uint8_t *values, size_t count,
                      const char *const *names, size_t name_count)
{
    if (!sk_codec_is_json(codec)) {
        SK_VISIT_ARRAY(codec, name, values, count, 0, (double)name_count - 1);
        return;
    }
    sk_codec_json_enter_counted(codec, name, count);
    for (size_t i = 0; i < count; i++) {
        sk_codec_json_choice(codec, NULL, &values[i], names, name_count);
    }
    sk_codec_json_leave(codec);
}

void sk_visit_length(sk_codec *codec, const char *name, uint32_t *length, uint32_t low,
                     uint32_t high)
{
    if (!sk_codec_is_json(codec)) {
        SK_VISIT(codec, name, length, low, high);
    } else if (codec->mode == SK_FROM_JSON) {
        const cJSON *list = sk_codec_json_peek(codec, name);
        /* Whatever is not a list is reported by the visit that follows. */
        *length = cJSON_IsArray(list) ? (uint32_t)cJSON_GetArraySize(list) : low;
        if (*length < low || *length > high) {
            sk_codec_fail(codec, name, "expected %u to %u items, not %u", low, high, *length);
            *length = low;
        }
    }
}

void sk_visit_enter(sk_codec *codec, const char *name)
{
    if (sk_codec_is_json(codec)) {
        sk_codec_json_enter(codec, name, false);
    }
}

void sk_visit_enter_list(sk_codec *codec, const char *name)
{
    if (sk_codec_is_json(codec)) {
        sk_codec_json_enter(codec, name, true);
    }
}

void sk_visit_leave(sk_codec *codec)
{
    if (sk_codec_is_json(codec)) {
        sk_codec_json_leave(codec);
    }
}
