/* Changes to an input that keep its form. Most changes to bytes break JSON's syntax or shift a
 * packed record, and the reader then stops before anything new. */
#include <string.h>

#include "base/random.h"
#include "fuzz.h"

size_t mutate_bytes(uint8_t *input, size_t size, size_t room) __asm__("LLVMFuzzerMutate");
size_t mutate(uint8_t *input, size_t size, size_t room,
              unsigned seed) __asm__("LLVMFuzzerCustomMutator");

typedef struct {
    cJSON *owner, *node;
    uint32_t seen;
} place;

static void draw_place(cJSON *owner, place *drawn, sk_random *random)
{
    for (cJSON *node = owner->child; node; node = node->next) {
        if (sk_random_below(random, ++drawn->seen) == 0) {
            drawn->owner = owner;
            drawn->node = node;
        }
        draw_place(node, drawn, random);
    }
}

static cJSON *odd_value(sk_random *random)
{
    static const char VALUES[] =
        "[null, true, false, \"\", \"x\", \"1\", \"*\", \"a.b\", [], {}, [[]], [0, 0],"
        " [null], [\"\"], [{}], {\"\": 1}, {\"a\": {}}, -1, 0, 1, 2, 0.5, 32, 255,"
        " 256, 30000, 1e9, 2e9, 4294967296, 1e308, 1e-300]";
    static cJSON *values;
    sk_error error;
    if (!values && sk_json_parse(VALUES, &values, &error) != SK_OK) {
        sk_fatal("%s", error.message);
    }
    uint32_t drawn = sk_random_below(random, (uint32_t)cJSON_GetArraySize(values));
    return sk_json_copy(cJSON_GetArrayItem(values, (int)drawn));
}

/* Drops a value, or puts an odd one or a copy of another in its place or beside it. */
static void change_tree(cJSON *root, sk_random *random)
{
    place here = {0};
    place there = {0};
    draw_place(root, &here, random);
    draw_place(root, &there, random);
    uint32_t way = sk_random_below(random, 6);
    if (way == 0) {
        cJSON_Delete(cJSON_DetachItemViaPointer(here.owner, here.node));
        return;
    }
    cJSON *value = way <= 2 ? sk_json_copy(there.node) : odd_value(random);
    if (cJSON_IsObject(here.owner)) {
        char key[64] = "";
        strncat(key, way == 1 && there.node->string ? there.node->string : here.node->string,
                sizeof key - 1);
        sk_json_put(here.owner, key, value);
    } else if (way == 1) {
        cJSON_AddItemToArray(here.owner, value);
    } else {
        cJSON_ReplaceItemViaPointer(here.owner, here.node, value);
    }
}

/* Returns the new size, or 0 if this is not JSON. */
static size_t mutate_json(uint8_t *bytes, size_t size, size_t room, sk_random *random)
{
    sk_buffer text = {0};
    sk_buffer_add(&text, bytes, size);
    cJSON *root = NULL;
    sk_error error;
    bool parsed = sk_json_parse(text.data, &root, &error) == SK_OK;
    text.size = 0;
    if (parsed && root->child) {
        change_tree(root, random);
        sk_json_write(&text, root, false);
    }
    size = text.size <= room ? text.size : 0;
    memcpy(bytes, text.data, size);
    cJSON_Delete(root);
    sk_buffer_free(&text);
    return size;
}

size_t mutate(uint8_t *input, size_t size, size_t room, unsigned seed)
{
    enum { WINDOW = 8 };
    sk_random random = sk_random_keyed(seed, 0, 0, "mutate");
    if (size <= WINDOW || sk_random_below(&random, 3) == 0) {
        return mutate_bytes(input, size, room);
    }
    size_t json_size = mutate_json(input + 1, size - 1, room - 1, &random);
    if (json_size > 0) {
        return 1 + json_size;
    }
    mutate_bytes(input + 1 + sk_random_below(&random, (uint32_t)size - WINDOW), WINDOW, WINDOW);
    return size;
}
