/* Parsing JSON: a scan of the text, then a search for repeated keys. */
#include "formats/json.h"

#include <stdlib.h>
#include <string.h>

#include "formats/json_scan.h"
#include "formats/text_utf8.h"

enum { LONGEST_QUOTED = 60 };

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

static sk_status finish(sk_status scanned, cJSON **root, sk_error *error)
{
    sk_status status = scanned == SK_OK && *root ? check_keys(*root, error) : scanned;
    if (status != SK_OK) {
        cJSON_Delete(*root);
        *root = NULL;
    }
    return status;
}

sk_status sk_json_parse(const char *text, cJSON **root, sk_error *error)
{
    return finish(sk_json_scan(text, root, error), root, error);
}

sk_status sk_json_parse_next(sk_json_cursor *cursor, cJSON **value, sk_error *error)
{
    return finish(sk_json_scan_next(cursor, value, error), value, error);
}
