/* Reaching into a config by a dotted path. */
#include <stdlib.h>
#include <string.h>

#include "config/reader.h"
#include "formats/text.h"

/* A member of an object; or an item of a list, by its "name" or its number. */
static cJSON *step(const cJSON *node, const char *key)
{
    if (!cJSON_IsArray(node)) {
        return sk_json_get(node, key);
    }
    for (cJSON *item = node->child; item; item = item->next) {
        const char *name = cJSON_GetStringValue(sk_json_get(item, "name"));
        if (name && strcmp(name, key) == 0) {
            return item;
        }
    }
    size_t digits = strspn(key, "0123456789");
    bool is_number = digits > 0 && digits < 9 && !key[digits];
    return is_number ? cJSON_GetArrayItem(node, (int)strtol(key, NULL, 10)) : NULL;
}

int sk_setting_line(cJSON *root, const char *path, size_t length)
{
    char *keys = sk_format("%.*s", (int)length, path);
    char *rest = NULL;
    int line = 0;
    const cJSON *node = root;
    for (char *key = strtok_r(keys, ".[]", &rest); key && node;
         key = strtok_r(NULL, ".[]", &rest)) {
        node = step(node, key);
        line = node && sk_json_line(node) != 0 ? sk_json_line(node) : line;
    }
    free(keys);
    return line;
}

cJSON *sk_setting_value(const char *text, int line)
{
    cJSON *value = NULL;
    sk_error ignored;
    if (sk_json_parse(text, &value, &ignored) != SK_OK) {
        double number = 0; /* as people type it, though JSON has no .5 or +5 */
        bool is_number = strpbrk(text, ".+") && sk_text_to_number(text, &number);
        value = is_number ? sk_json_number(number) : sk_json_text(text);
    }
    sk_json_set_line(value, line);
    return value;
}

void sk_setting_default(cJSON *object, const char *path, const char *value)
{
    char *keys = sk_copy_text(path);
    char *rest = keys;
    while (rest && cJSON_IsObject(object)) {
        const char *key = strsep(&rest, ".");
        cJSON *member = sk_json_get(object, key);
        object =
            member ? member
                   : sk_json_put(object, key, rest ? sk_json_object() : sk_setting_value(value, 0));
    }
    free(keys);
}

static sk_status no_such_entry(const cJSON *parent, const char *key, sk_error *error)
{
    size_t count = 0;
    const char **names = sk_alloc((size_t)cJSON_GetArraySize(parent), sizeof *names);
    for (const cJSON *item = parent ? parent->child : NULL; item; item = item->next) {
        names[count] =
            item->string ? item->string : cJSON_GetStringValue(sk_json_get(item, "name"));
        count += names[count] != NULL;
    }
    sk_error_set(error, SK_BAD_INPUT, "there is no \"%s\" to change (to add it, set it whole)",
                 key);
    sk_error_suggest(error, key, names, count);
    free(names);
    return SK_BAD_INPUT;
}

/* Whether a missing key here would be a new plant, species, habitat, trait or locus, and so is more
 * likely a slip of the keyboard. A habitat may override any plant of the world's. */
static bool would_invent(const cJSON *root, const cJSON *parent, const char *key, int depth)
{
    const cJSON *world_plants = sk_json_get(sk_json_get(root, "world"), "plants");
    if (depth == 1) {
        return parent == sk_json_get(root, "species") || parent == sk_json_get(root, "habitats");
    }
    if (depth == 3 && parent->string &&
        (strcmp(parent->string, "own_traits") == 0 || strcmp(parent->string, "loci") == 0)) {
        return true;
    }
    return (depth == 2 || depth == 3) && parent->string && strcmp(parent->string, "plants") == 0 &&
           !sk_json_get(world_plants, key);
}

/* The keys of an event's `set` are paths themselves, so a key may hold dots. */
static const char *take_key(const cJSON *parent, char **keys)
{
    return strsep(keys, sk_json_get(parent, *keys) ? "" : ".");
}

static sk_status set_path(cJSON *root, char *keys, const char *value, sk_error *error)
{
    cJSON *parent = root;
    for (int depth = 0;; depth++) {
        const char *key = take_key(parent, &keys);
        if (!cJSON_IsObject(parent) && !cJSON_IsArray(parent)) {
            return sk_fail(error, SK_BAD_INPUT, "%s has no \"%s\" in it",
                           sk_json_describe(parent).text, key);
        }
        cJSON *node = step(parent, key);
        bool names_kind = keys && strcmp(keys, "kind") == 0;
        if (!node && (cJSON_IsArray(parent) ||
                      (keys && !names_kind && would_invent(root, parent, key, depth)))) {
            return no_such_entry(parent, key, error);
        }
        if (!keys && cJSON_IsArray(parent)) {
            cJSON_ReplaceItemViaPointer(parent, node, sk_setting_value(value, SK_LINE_OF_SETTING));
        } else if (!keys || !node) {
            node =
                sk_json_put(parent, key, sk_setting_value(keys ? "{}" : value, SK_LINE_OF_SETTING));
        }
        if (!keys) {
            return SK_OK;
        }
        parent = node;
    }
}

/* Messages write events.0 as events[0], so a path may too. */
static void unbracket(char *path)
{
    for (char *at = strchr(path, '['); at; at = strchr(at + 1, '[')) {
        char *end = at + 1 + strspn(at + 1, "0123456789");
        if (end > at + 1 && *end == ']') {
            *at = '.';
            memmove(end, end + 1, strlen(end));
        }
    }
}

sk_status sk_setting_apply(cJSON *root, const char *setting, sk_error *error)
{
    const char *equals = strchr(setting, '=');
    if (!equals || equals == setting) {
        return sk_fail(error, SK_BAD_INPUT, "--set %s: expected PATH=VALUE", setting);
    }
    char *path = sk_format("%.*s", (int)(equals - setting), setting);
    unbracket(path);
    if (strstr(path, ".plants.")) {
        sk_setting_default(root, "world.plants", sk_fields_find(sk_world_fields, "plants")->preset);
    }
    cJSON *value = NULL;
    bool structured = equals[1] == '{' || equals[1] == '[';
    sk_status status = structured ? sk_json_parse(equals + 1, &value, error) : SK_OK;
    cJSON_Delete(value);
    if (status == SK_OK) {
        status = set_path(root, path, equals + 1, error);
    }
    free(path);
    return status == SK_OK ? SK_OK : sk_error_prefix(error, "--set %s: ", setting);
}
