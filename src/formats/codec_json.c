#include "formats/codec_json.h"

#include <string.h>

static sk_codec_level *top(sk_codec *codec)
{
    return &codec->levels[codec->depth - 1];
}

static void push(sk_codec *codec, const char *name, const cJSON *node, bool is_list)
{
    if (codec->depth == SK_CODEC_DEEPEST) {
        sk_fatal("a walk nests more than %d deep", SK_CODEC_DEEPEST);
    }
    sk_codec_level *level = &codec->levels[codec->depth++];
    level->name = name;
    level->node = node;
    level->next = node ? node->child : NULL;
    level->is_list = is_list;
    level->count = 0;
}

void sk_codec_to_json(sk_codec *codec, sk_buffer *out)
{
    sk_codec_pack(codec, out);
    codec->mode = SK_TO_JSON;
    push(codec, NULL, NULL, false);
    sk_buffer_add(out, "{", 1);
}

void sk_codec_from_json(sk_codec *codec, const cJSON *object, sk_error *error)
{
    sk_codec_unpack(codec, "", 0, error);
    codec->mode = SK_FROM_JSON;
    push(codec, NULL, object, false);
    if (!cJSON_IsObject(object)) {
        sk_codec_fail(codec, NULL, "expected an object, not %s", sk_json_describe(object).text);
    }
}

void sk_codec_json_key(sk_codec *codec, const char *name)
{
    if (top(codec)->count++ > 0) {
        sk_buffer_add(codec->out, ",", 1);
    }
    if (!top(codec)->is_list) {
        sk_json_write_text(codec->out, name);
        sk_buffer_add(codec->out, ":", 1);
    }
}

const cJSON *sk_codec_json_peek(const sk_codec *codec, const char *name)
{
    const sk_codec_level *level = &codec->levels[codec->depth - 1];
    if (codec->failed) {
        return NULL;
    }
    return level->is_list ? level->next : sk_json_get(level->node, name);
}

static const cJSON *take(sk_codec *codec, const char *name)
{
    const cJSON *node = sk_codec_json_peek(codec, name);
    sk_codec_level *level = top(codec);
    if (level->is_list) {
        level->next = node ? node->next : NULL;
    } else if (level->count < SK_CODEC_MOST_KEYS) {
        level->keys[level->count] = name;
    }
    level->count++;
    return node;
}

const cJSON *sk_visit_node(sk_codec *codec, const char *name)
{
    const cJSON *node = take(codec, name);
    if (!node) {
        sk_codec_fail(codec, name, "missing");
    }
    return node;
}

static const cJSON *take_typed(sk_codec *codec, const char *name, cJSON_bool (*is)(const cJSON *),
                               const char *expected)
{
    const cJSON *node = sk_visit_node(codec, name);
    if (node && !is(node)) {
        sk_codec_fail(codec, name, "expected %s, not %s", expected, sk_json_describe(node).text);
        return NULL;
    }
    return node;
}

bool sk_visit_has(sk_codec *codec, const char *name)
{
    if (codec->mode != SK_FROM_JSON || sk_codec_json_peek(codec, name)) {
        return true;
    }
    take(codec, name); /* so that a misspelling of it gets this suggestion */
    return false;
}

void sk_visit_note(sk_codec *codec, const char *name, const char *text)
{
    if (codec->mode == SK_FROM_JSON) {
        take(codec, name);
    } else if (codec->mode == SK_TO_JSON) {
        sk_codec_json_key(codec, name);
        if (text) {
            sk_json_write_text(codec->out, text);
        } else {
            sk_buffer_add(codec->out, "null", 4);
        }
    }
}

void sk_codec_json_enter(sk_codec *codec, const char *name, bool is_list)
{
    const cJSON *node = NULL;
    if (codec->mode == SK_TO_JSON) {
        sk_codec_json_key(codec, name);
        sk_buffer_add(codec->out, is_list ? "[" : "{", 1);
    } else if (is_list) {
        node = take_typed(codec, name, cJSON_IsArray, "a list");
    } else {
        node = take_typed(codec, name, cJSON_IsObject, "an object");
    }
    push(codec, name, node, is_list);
}

void sk_codec_json_enter_counted(sk_codec *codec, const char *name, size_t count)
{
    const cJSON *node = codec->mode == SK_FROM_JSON ? sk_codec_json_peek(codec, name) : NULL;
    if (cJSON_IsArray(node) && (size_t)cJSON_GetArraySize(node) != count) {
        sk_codec_fail(codec, name, "expected %zu values, not %d", count, cJSON_GetArraySize(node));
    }
    sk_codec_json_enter(codec, name, true);
}

static void refuse_unvisited(sk_codec *codec)
{
    const sk_codec_level *level = top(codec);
    if (level->is_list) {
        if (level->next) {
            sk_codec_fail(codec, NULL, "expected only %d values", level->count);
        }
        return;
    }
    if (level->count > SK_CODEC_MOST_KEYS) {
        return;
    }
    for (const cJSON *member = level->node->child; member; member = member->next) {
        int i = 0;
        while (i < level->count && strcmp(level->keys[i], member->string) != 0) {
            i++;
        }
        if (i == level->count) {
            sk_codec_fail(codec, member->string, "unknown key");
            sk_error_suggest(codec->error, member->string, level->keys, (size_t)level->count);
            return;
        }
    }
}

void sk_codec_json_leave(sk_codec *codec)
{
    if (codec->mode == SK_TO_JSON) {
        sk_buffer_add(codec->out, top(codec)->is_list ? "]" : "}", 1);
    } else if (!codec->failed) {
        refuse_unvisited(codec);
    }
    codec->depth--;
}

double sk_codec_json_number(sk_codec *codec, const char *name)
{
    const cJSON *node = take_typed(codec, name, cJSON_IsNumber, "a number");
    return node ? node->valuedouble : 0;
}

void sk_codec_json_flag(sk_codec *codec, const char *name, bool *flag)
{
    if (codec->mode == SK_TO_JSON) {
        sk_codec_json_key(codec, name);
        sk_buffer_print(codec->out, "%s", *flag ? "true" : "false");
    } else {
        *flag = cJSON_IsTrue(take_typed(codec, name, cJSON_IsBool, "true or false"));
    }
}

void sk_codec_json_bits(sk_codec *codec, const char *name, uint64_t *words, size_t count)
{
    if (codec->mode == SK_TO_JSON) {
        sk_codec_json_key(codec, name);
        char *text = sk_buffer_extend(codec->out, count + 2);
        text[0] = text[count + 1] = '"';
        for (size_t i = 0; i < count; i++) {
            text[i + 1] = (char)('0' + (words[i / 64] >> i % 64 & 1));
        }
        return;
    }
    memset(words, 0, (count + 63) / 64 * sizeof *words);
    const cJSON *node = take_typed(codec, name, cJSON_IsString, "text of 0s and 1s");
    if (node && (strlen(node->valuestring) != count || strspn(node->valuestring, "01") != count)) {
        sk_codec_fail(codec, name, "expected %zu characters, each 0 or 1", count);
        return;
    }
    for (size_t i = 0; node && i < count; i++) {
        words[i / 64] |= (uint64_t)(node->valuestring[i] - '0') << i % 64;
    }
}

void sk_codec_json_choice(sk_codec *codec, const char *name, uint8_t *value,
                          const char *const *names, size_t name_count)
{
    if (codec->mode == SK_TO_JSON) {
        sk_visit_note(codec, name, names[*value]);
        return;
    }
    *value = 0;
    const cJSON *node = take_typed(codec, name, cJSON_IsString, "a name");
    if (!node) {
        return;
    }
    for (size_t i = 0; i < name_count; i++) {
        if (strcmp(names[i], node->valuestring) == 0) {
            *value = (uint8_t)i;
            return;
        }
    }
    sk_codec_fail(codec, name, "unknown name \"%s\"", node->valuestring);
    sk_error_suggest(codec->error, node->valuestring, names, name_count);
}
