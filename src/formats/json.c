/* Trees of JSON values: making, changing and looking up. */
#include "formats/json.h"

#include <string.h>

/* Every node is one of these. To cJSON it is a plain node, which cJSON_Delete releases whole. */
typedef struct {
    cJSON value;
    int line;
} located_node;

/* From cJSON's allocator, whichever the process has given it, because cJSON does the freeing. */
static void *allocate(size_t size)
{
    return sk_allocated(cJSON_malloc(size), size);
}

static char *copy_text(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(allocate(size), text, size);
}

static cJSON *make(int type)
{
    located_node *node = allocate(sizeof *node);
    *node = (located_node){.value.type = type};
    return &node->value;
}

int sk_json_line(const cJSON *node)
{
    return node ? ((const located_node *)node)->line : 0;
}

void sk_json_set_line(cJSON *node, int line)
{
    ((located_node *)node)->line = line;
    for (cJSON *child = node->child; child; child = child->next) {
        sk_json_set_line(child, line);
    }
}

cJSON *sk_json_object(void)
{
    return make(cJSON_Object);
}

cJSON *sk_json_array(void)
{
    return make(cJSON_Array);
}

cJSON *sk_json_number(double value)
{
    cJSON *node = make(cJSON_Number);
    node->valuedouble = value;
    return node;
}

cJSON *sk_json_text(const char *text)
{
    cJSON *node = make(cJSON_String);
    node->valuestring = copy_text(text);
    return node;
}

cJSON *sk_json_bool(bool value)
{
    return make(value ? cJSON_True : cJSON_False);
}

cJSON *sk_json_null(void)
{
    return make(cJSON_NULL);
}

cJSON *sk_json_copy(const cJSON *node)
{
    if (!node) {
        return NULL;
    }
    cJSON *copy = make(node->type);
    sk_json_set_line(copy, sk_json_line(node));
    copy->valuedouble = node->valuedouble;
    copy->valuestring = node->valuestring ? copy_text(node->valuestring) : NULL;
    copy->string = node->string ? copy_text(node->string) : NULL;
    for (const cJSON *child = node->child; child; child = child->next) {
        cJSON_AddItemToArray(copy, sk_json_copy(child));
    }
    return copy;
}

/* `text` may be the very text that it replaces. */
static void replace_text(char **place, const char *text)
{
    char *copy = copy_text(text);
    cJSON_free(*place);
    *place = copy;
}

void sk_json_set_text(cJSON *node, const char *text)
{
    if (strcmp(node->valuestring, text) != 0) {
        replace_text(&node->valuestring, text);
    }
}

cJSON *sk_json_get(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

cJSON *sk_json_get_likely(const cJSON *object, const char *key, cJSON *likely)
{
    return likely && strcmp(likely->string, key) == 0 ? likely : sk_json_get(object, key);
}

bool sk_json_equal(const cJSON *a, const cJSON *b)
{
    if (!a || !b || !a->child || cJSON_IsObject(a) != cJSON_IsObject(b)) {
        return cJSON_Compare(a, b, true);
    }
    const cJSON *ours = a->child;
    cJSON *theirs = b->child;
    for (; ours && theirs; ours = ours->next, theirs = theirs->next) {
        if (!sk_json_equal(ours, cJSON_IsObject(a) ? sk_json_get_likely(b, ours->string, theirs)
                                                   : theirs)) {
            return false;
        }
    }
    return !ours && !theirs;
}

cJSON *sk_json_append(cJSON *object, const char *key, cJSON *value)
{
    replace_text(&value->string, key);
    cJSON_AddItemToArray(object, value);
    return value;
}

cJSON *sk_json_put(cJSON *object, const char *key, cJSON *value)
{
    cJSON *before = sk_json_get(object, key);
    if (!before) {
        return sk_json_append(object, key, value);
    }
    replace_text(&value->string, key);
    cJSON_ReplaceItemViaPointer(object, before, value);
    return value;
}
