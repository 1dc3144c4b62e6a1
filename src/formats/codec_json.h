/* The JSON side of the codec, for codec.c alone. */
#ifndef SK_FORMATS_CODEC_JSON_H
#define SK_FORMATS_CODEC_JSON_H

#include "formats/codec.h"

/* Prints what goes before a member's value. */
void sk_codec_json_key(sk_codec *codec, const char *name);

void sk_codec_json_enter(sk_codec *codec, const char *name, bool is_list);
void sk_codec_json_leave(sk_codec *codec);

/* The member that would be read next under this name, or NULL. */
const cJSON *sk_codec_json_peek(const sk_codec *codec, const char *name);

/* Opens a list, which on reading must have exactly this many items. */
void sk_codec_json_enter_counted(sk_codec *codec, const char *name, size_t count);

/* Reads the next member as a number; 0, with a fault, if it is not one. */
double sk_codec_json_number(sk_codec *codec, const char *name);

void sk_codec_json_flag(sk_codec *codec, const char *name, bool *flag);
void sk_codec_json_bits(sk_codec *codec, const char *name, uint64_t *words, size_t count);
void sk_codec_json_choice(sk_codec *codec, const char *name, uint8_t *value,
                          const char *const *names, size_t name_count);

#endif
