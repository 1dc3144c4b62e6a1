/* Trees of JSON values: parsing, making and looking up. A node's line is kept in its `valueint`. */
#include "formats/json.h"

#include <stdlib.h>
#include <string.h>

#include "formats/json_scan.h"
#include "formats/text_utf8.h"

enum { LONGEST_QUOTED = 60 };

static void *allocate(size_t size)
{
    return sk_resize(NULL, size, 1);
}

static void use_our_allocator(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = allocate, .free_fn = free});
}

/* Returns the first mark that it did not use. */
static const sk_json_mark *apply_marks(cJSON *node, const sk_json_mark *mark)
{
    node->valueint = mark->line;
    node->valuedouble = mark->number;
    mark++;
    for (cJSON *child = node->child; child; child = child->next) {
        mark = apply_marks(child, mark);
    }
    return mark;
}

static int by_key_then_line(const void *a, const void *b)
{
    const cJSON *first = *(const cJSON *const *)a;
    const cJSON *second = *(const cJSON *const *)b;
    int order = strcmp(first->string, second->string);
    return order != 0 ? order : sk_json_line(first) - sk_json_line(second);
}

static sk_status check_own_keys(const cJSON *object, sk_error *error)
{
    const cJSON **members = sk_alloc((size_t)cJSON_GetArraySize(object), sizeof(cJSON *));
    size_t count = 0;
    for (const cJSON *member = object->child; member; member = member->next) {
        members[count++] = member;
    }
    qsort(members, count, sizeof(cJSON *), by_key_then_line);
    sk_status status = SK_OK;
    for (size_t i = 1; i < count && status == SK_OK; i++) {
        const char *key = members[i]->string;
        if (strcmp(key, members[i - 1]->string) == 0) {
            status = sk_json_fail(
                error, members[i], "the key \"%.*s\" is repeated; it is first on line %d",
                sk_utf8_fit(key, LONGEST_QUOTED), key, sk_json_line(members[i - 1]));
        }
    }
    free(members);
    return status;
}

static sk_status check_keys(const cJSON *node, sk_error *error)
{
    sk_status status = cJSON_IsObject(node) ? check_own_keys(node, error) : SK_OK;
    for (const cJSON *child = node->child; child && status == SK_OK; child = child->next) {
        status = check_keys(child, error);
    }
    return status;
}

static sk_status build(const sk_json_scan *scan, cJSON **root, sk_error *error)
{
    cJSON *tree = cJSON_ParseWithOpts(scan->plain.data, NULL, true);
    if (!tree) {
        return sk_fail(error, SK_FAILED, "cJSON refused text that is valid JSON");
    }
    apply_marks(tree, scan->marks);
    if (check_keys(tree, error) != SK_OK) {
        cJSON_Delete(tree);
        return error->status;
    }
    *root = tree;
    return SK_OK;
}

sk_status sk_json_parse(const char *text, cJSON **root, sk_error *error)
{
    use_our_allocator();
    *root = NULL;
    sk_json_scan scan;
    sk_status status = sk_json_scan_init(&scan, text, error);
    if (status == SK_OK) {
        status = build(&scan, root, error);
    }
    sk_json_scan_free(&scan);
    return status;
}

sk_status sk_json_parse_next(sk_json_cursor *cursor, cJSON **value, sk_error *error)
{
    use_our_allocator();
    *value = NULL;
    sk_json_scan scan;
    sk_status status = sk_json_scan_next(&scan, cursor, error);
    if (status == SK_OK && scan.mark_count > 0) {
        status = build(&scan, value, error);
    }
    sk_json_scan_free(&scan);
    return status;
}

int sk_json_line(const cJSON *node)
{
    return node ? node->valueint : 0;
}

void sk_json_set_line(cJSON *node, int line)
{
    node->valueint = line;
    for (cJSON *child = node->child; child; child = child->next) {
        sk_json_set_line(child, line);
    }
}

cJSON *sk_json_object(void)
{
    use_our_allocator();
    return cJSON_CreateObject();
}

cJSON *sk_json_array(void)
{
    use_our_allocator();
    return cJSON_CreateArray();
}

cJSON *sk_json_number(double value)
{
    use_our_allocator();
    cJSON *node = cJSON_CreateNumber(0); /* leaves `valueint`, and so the line, at 0 */
    node->valuedouble = value;
    return node;
}

cJSON *sk_json_text(const char *text)
{
    use_our_allocator();
    return cJSON_CreateString(text);
}

cJSON *sk_json_bool(bool value)
{
    use_our_allocator();
    return cJSON_CreateBool(value);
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

cJSON *sk_json_put(cJSON *object, const char *key, cJSON *value)
{
    cJSON *before = sk_json_get(object, key);
    if (!before) {
        cJSON_AddItemToObject(object, key, value);
        return value;
    }
    /* `key` may belong to either value, and cJSON's own replacing frees it before copying it. */
    char *copy = sk_copy_text(key);
    if (!(value->type & cJSON_StringIsConst)) {
        free(value->string);
    }
    value->type &= ~cJSON_StringIsConst;
    value->string = copy;
    cJSON_ReplaceItemViaPointer(object, before, value);
    return value;
}
