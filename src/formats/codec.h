/* Serialisation. One visitor function, a walk, packs an object, unpacks it, prints it as JSON and
 * reads it from JSON.
 *
 * A walk names each field with its range. The packed form is little-endian, with no names or
 * padding. Reading checks every length and range. The first fault sticks, and from then on every
 * value read is set to the low end of its range, so a walk needs no checks of its own and may
 * safely use what it has read. Inside a list, pass NULL for the name. */
#ifndef SK_FORMATS_CODEC_H
#define SK_FORMATS_CODEC_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "formats/json.h"
#include "skerry/kind/types.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Skerry needs a little-endian machine"
#endif

typedef enum { SK_MEASURE, SK_PACK, SK_UNPACK, SK_TO_JSON, SK_FROM_JSON, SK_AUDIT } sk_codec_mode;

/* Rises whenever the packed form changes. See "Storage" in docs/architecture.md for what must rise
 * with it. */
enum { SK_PACKED_VERSION = 2 };

enum { SK_CODEC_DEEPEST = 10, SK_CODEC_MOST_KEYS = 48 };

/* An open JSON object or list. */
typedef struct {
    const char *name;
    const cJSON *node;
    const cJSON *next; /* in a list that is being read */
    bool is_list;
    int count; /* of members visited */
    const char *keys[SK_CODEC_MOST_KEYS];
} sk_codec_level;

struct sk_codec {
    sk_codec_mode mode;
    /* Of the packed form: SK_PACKED_VERSION, unless older bytes are being read. A walk skips the
     * fields that came later, and gives them the values that behave as before. */
    uint32_t version;
    bool failed;
    bool trusted; /* the bytes were packed or checked by this run, so a walk may skip its checks */
    sk_error *error;
    uint64_t size; /* bytes measured or packed so far */
    sk_buffer *out;
    const char *at; /* the bytes yet to unpack */
    const char *end;
    /* Optional, to stream an object too large to hold twice. When packing, it empties `out`,
     * which has passed SK_CODEC_WINDOW. When unpacking, it sets `at` and `end` to further bytes. */
    void (*turn)(sk_codec *codec);
    void *context;
    int depth;
    sk_codec_level levels[SK_CODEC_DEEPEST];
};

enum { SK_CODEC_WINDOW = 1 << 19 };

void sk_codec_measure(sk_codec *codec);
void sk_codec_pack(sk_codec *codec, sk_buffer *out);
void sk_codec_unpack(sk_codec *codec, const void *data, size_t size, sk_error *error);

/* Moves nothing, and fails where reading back would find a value out of its range. */
void sk_codec_audit(sk_codec *codec, sk_error *error);

/* These open the outermost object; sk_visit_leave closes it. */
void sk_codec_to_json(sk_codec *codec, sk_buffer *out);
void sk_codec_from_json(sk_codec *codec, const cJSON *object, sk_error *error);

static inline bool sk_codec_reads(const sk_codec *codec)
{
    return codec->mode == SK_UNPACK || codec->mode == SK_FROM_JSON;
}

static inline bool sk_codec_is_json(const sk_codec *codec)
{
    return codec->mode == SK_TO_JSON || codec->mode == SK_FROM_JSON;
}

/* Records a fault in what was read, for checks that a range cannot express. */
void sk_codec_fail(sk_codec *codec, const char *name, const char *format, ...) SK_PRINTF(3, 4);

typedef enum { SK_U8, SK_I8, SK_U16, SK_I16, SK_U32, SK_I32, SK_I64, SK_F32, SK_F64 } sk_number;

#define SK_NUMBER_OF(pointer)                                                                      \
    _Generic(*(pointer), uint8_t                                                                   \
             : SK_U8, int8_t                                                                       \
             : SK_I8, uint16_t                                                                     \
             : SK_U16, int16_t                                                                     \
             : SK_I16, uint32_t                                                                    \
             : SK_U32, int32_t                                                                     \
             : SK_I32, int64_t                                                                     \
             : SK_I64, float                                                                       \
             : SK_F32, double                                                                      \
             : SK_F64)

/* One number, and a list of a known length. The range includes its ends, and excludes NaN. */
#define SK_VISIT(codec, name, pointer, low, high)                                                  \
    sk_visit_number(codec, name, pointer, SK_NUMBER_OF(pointer), sizeof *(pointer), low, high)
#define SK_VISIT_ARRAY(codec, name, pointer, count, low, high)                                     \
    sk_visit_numbers(codec, name, pointer, SK_NUMBER_OF(pointer), count, true, low, high)

void sk_visit_numbers(sk_codec *codec, const char *name, void *values, sk_number type, size_t count,
                      bool as_list, double low, double high);

#define SK_EACH_NUMBER_TYPE(DO)                                                                    \
    DO(SK_U8, uint8_t)                                                                             \
    DO(SK_I8, int8_t)                                                                              \
    DO(SK_U16, uint16_t)                                                                           \
    DO(SK_I16, int16_t)                                                                            \
    DO(SK_U32, uint32_t)                                                                           \
    DO(SK_I32, int32_t)                                                                            \
    DO(SK_I64, int64_t)                                                                            \
    DO(SK_F32, float)                                                                              \
    DO(SK_F64, double)

/* The number at an address, which need not be aligned. */
static inline __attribute__((always_inline)) double sk_number_at(const void *at, sk_number type)
{
#define SK_LOAD(tag, c_type)                                                                       \
    case tag: {                                                                                    \
        c_type value;                                                                              \
        memcpy(&value, at, sizeof value);                                                          \
        return (double)value;                                                                      \
    }
    switch (type) {
        SK_EACH_NUMBER_TYPE(SK_LOAD)
    }
#undef SK_LOAD
    return 0;
}

/* Packs or measures bytes, if that needs no new room and no call of `turn`. */
static inline bool sk_codec_put_quickly(sk_codec *codec, const void *data, size_t size)
{
    if (codec->mode == SK_PACK) {
        sk_buffer *out = codec->out;
        size_t end = out->size + size;
        if (end >= out->capacity || (codec->turn && end >= SK_CODEC_WINDOW)) {
            return false;
        }
        char *room = out->data + out->size;
        out->size = end;
        codec->size += size;
        memcpy(room, data, size);
        room[size] = '\0';
        return true;
    }
    codec->size += codec->mode == SK_MEASURE ? size : 0;
    return codec->mode == SK_MEASURE;
}

/* A creature is mostly single numbers, so the usual case of each is a few instructions in place. */
static inline __attribute__((always_inline)) void sk_visit_number(sk_codec *codec, const char *name,
                                                                  void *value, sk_number type,
                                                                  size_t size, double low,
                                                                  double high)
{
    if (codec->mode != SK_UNPACK) {
        if (sk_codec_put_quickly(codec, value, size)) {
            return;
        }
    } else if ((size_t)(codec->end - codec->at) >= size && !codec->failed) {
        const char *at = codec->at;
        double found = sk_number_at(at, type);
        if (found >= low && found <= high) {
            codec->at = at + size;
            memcpy(value, at, size);
            return;
        }
    }
    sk_visit_numbers(codec, name, value, type, 1, false, low, high);
}

void sk_visit_flag(sk_codec *codec, const char *name, bool *flag);

/* In JSON, text of 0s and 1s, lowest bit first. Bits past `count` in the last word must be 0. */
void sk_visit_bits(sk_codec *codec, const char *name, uint64_t *words, size_t count);

/* Indexes into `names`, which JSON shows as those names: one, and a list of them. */
void sk_visit_choice(sk_codec *codec, const char *name, uint8_t *value, const char *const *names,
                     size_t name_count);
void sk_visit_choices(sk_codec *codec, const char *name, uint8_t *values, size_t count,
                      const char *const *names, size_t name_count);

/* The length of the array or list of the same name, which must be visited next. */
void sk_visit_length(sk_codec *codec, const char *name, uint32_t *length, uint32_t low,
                     uint32_t high);

/* Open an object or a list, and close either. Closing an object that is being read from JSON
 * refuses any key that the walk did not ask for. */
void sk_visit_enter(sk_codec *codec, const char *name);
void sk_visit_enter_list(sk_codec *codec, const char *name);
void sk_visit_leave(sk_codec *codec);

/* False only when reading JSON that lacks the key: for fields that a person may leave out. */
bool sk_visit_has(sk_codec *codec, const char *name);

/* A comment. Only printed: never packed, and skipped on reading. NULL prints null. */
void sk_visit_note(sk_codec *codec, const char *name, const char *text);

/* When reading JSON, the member itself, for a form of the walk's own (which sk_visit_note can
 * print). NULL, with a fault, if it is missing. */
const cJSON *sk_visit_node(sk_codec *codec, const char *name);

/* Bytes as they are. For the packed form only. */
void sk_visit_bytes(sk_codec *codec, const char *name, void *data, size_t size);

#endif
