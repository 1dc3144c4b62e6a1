#include "cli/key_help.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/config.h"
#include "config/key_tree.h"
#include "config/versions.h"
#include "formats/text.h"
#include "kinds/registry.h"
#include "study/design.h"

enum { MOST_IN_FULL = 3 };

static const char *text_of(const cJSON *schema, const char *keyword)
{
    const char *text = cJSON_GetStringValue(sk_json_get(schema, keyword));
    return text ? text : "";
}

/* An entry, and a kind's own group, have no words of their own. */
static const char *meaning_of(const sk_key *key)
{
    const char *meaning = key->form_count ? text_of(key->forms[0].schema, "description") : "";
    const sk_part *kind = sk_registry_find(sk_registry_now(), SK_KINDS, key->name);
    if (*meaning || !key->parent) {
        return meaning;
    }
    return kind ? kind->help : meaning_of(key->parent);
}

static void print_row(const char *label, sk_buffer *text)
{
    if (text->size > 0) {
        printf("  %-9s %s\n", label, text->data);
    }
    sk_buffer_free(text);
}

static void print_text(const char *label, const char *text)
{
    sk_buffer copy = {0};
    sk_buffer_print(&copy, "%s", text);
    print_row(label, &copy);
}

static void add_alternative(sk_buffer *out, const char *separator, const char *text)
{
    sk_buffer_print(out, "%s%s", out->size > 0 ? separator : "", text);
}

static void add_type(sk_buffer *out, const cJSON *type)
{
    static const char *const NOUNS[][2] = {{"integer", "a whole number"}, {"number", "a number"},
                                           {"boolean", "true or false"},  {"string", "text"},
                                           {"array", "a list"},           {"object", "an object"}};
    for (size_t i = 0; cJSON_IsString(type) && i < SK_COUNT(NOUNS); i++) {
        if (strcmp(type->valuestring, NOUNS[i][0]) == 0) {
            add_alternative(out, " or ", NOUNS[i][1]);
        }
    }
    for (const cJSON *each = type ? type->child : NULL; each; each = each->next) {
        add_type(out, each);
    }
}

static void add_range(sk_buffer *out, const cJSON *schema)
{
    const cJSON *names = sk_json_get(schema, "enum");
    const cJSON *forms = sk_json_get(schema, "anyOf");
    const cJSON *low = sk_json_get(schema, "minimum");
    const cJSON *high = sk_json_get(schema, "maximum");
    for (const cJSON *name = names ? names->child : NULL; name; name = name->next) {
        add_alternative(out, ", ", name->valuestring);
    }
    for (const cJSON *form = forms ? forms->child : NULL; form; form = form->next) {
        add_range(out, form);
    }
    if (sk_json_get(schema, "$ref")) {
        add_alternative(out, " or ", "an object");
    } else if (!names) {
        add_type(out, sk_json_get(schema, "type"));
    }
    if (low && high) {
        sk_buffer_print(out, " from %s to %s", sk_text_of_double(low->valuedouble).text,
                        sk_text_of_double(high->valuedouble).text);
    }
}

/* Kinds may give one name to different things, such as their traits. */
static bool mean_the_same(const sk_key_form *a, const sk_key_form *b)
{
    return strcmp(text_of(a->schema, "description"), text_of(b->schema, "description")) == 0;
}

static const cJSON *member_at(const cJSON *config, const sk_key *key, const char *kind)
{
    if (!key->parent) {
        return config;
    }
    const char *name = key->is_placeholder && kind ? kind : key->name;
    return sk_json_get(member_at(config, key->parent, kind), name);
}

/* What the newest version fills in, for a config with a species named after each kind. */
static cJSON *newest_defaults(void)
{
    cJSON *config = sk_json_object();
    sk_json_put(config, "version", sk_json_number(SK_CONFIG_VERSION));
    cJSON *species = sk_json_put(config, "species", sk_json_object());
    const sk_parts *kinds = &sk_registry_now()->of[SK_KINDS];
    for (size_t k = 0; k < kinds->count; k++) {
        const char *name = kinds->names[k];
        sk_version_fill_presets(sk_json_put(species, name, sk_json_object()), kinds->parts[k].table,
                                SK_CONFIG_VERSION);
    }
    sk_version_fill_defaults(config);
    cJSON_DeleteItemFromObjectCaseSensitive(config, "version");
    return config;
}

static void add_default(sk_buffer *out, const cJSON *value, const char *kind)
{
    if (value) {
        add_alternative(out, "; ", "");
        sk_json_write(out, value, false);
        sk_buffer_print(out, "%s%s", kind ? " for " : "", kind ? kind : "");
    }
}

/* Gives the first form's default, and then those of the kinds that differ. */
static void add_defaults(sk_buffer *out, const sk_key *key, const sk_key_form *first)
{
    const cJSON *usual = sk_json_get(first->schema, "default");
    add_default(out, usual, NULL);
    for (const sk_key_form *form = first + 1; form < key->forms + key->form_count; form++) {
        const cJSON *value = sk_json_get(form->schema, "default");
        if (mean_the_same(first, form) && !cJSON_Compare(value, usual, true)) {
            add_default(out, value, form->kind);
        }
    }
}

/* Gives what the newest version changes, kind by kind unless it is the same for all. */
static void add_later_defaults(sk_buffer *out, const sk_key *key, const sk_key_form *first)
{
    cJSON *newest = newest_defaults();
    const cJSON *shared = NULL;
    bool alike = true;
    for (const sk_key_form *form = first; form < key->forms + key->form_count; form++) {
        const cJSON *value = member_at(newest, key, form->kind);
        if (!mean_the_same(first, form) || (!value && !form->kind)) {
            continue;
        }
        bool changed = value && !cJSON_Compare(value, sk_json_get(form->schema, "default"), true);
        alike &= changed && (!shared || cJSON_Compare(value, shared, true));
        shared = value;
        add_default(out, changed ? value : NULL, form->kind);
    }
    if (alike) {
        out->size = 0;
        add_default(out, shared, NULL);
    }
    cJSON_Delete(newest);
}

static void print_defaults(const sk_key *key, const sk_key_form *form)
{
    sk_buffer first = {0};
    sk_buffer later = {0};
    add_defaults(&first, key, form);
    if (!key->first_child) {
        add_later_defaults(&later, key, form);
    }
    if (later.size > 0) {
        sk_buffer_print(&first, "%s, but %s with \"version\": %d", first.size ? "" : "not set",
                        later.data, SK_CONFIG_VERSION);
    }
    if (first.size == 0 && strncmp(key->path, "habitats.NAME.", strlen("habitats.NAME.")) == 0) {
        sk_buffer_print(&first, "the value of world.%s", key->path + strlen("habitats.NAME."));
    } else if (first.size == 0 && !key->first_child) {
        sk_buffer_print(&first, "not set");
    }
    print_row("default", &first);
    sk_buffer_free(&later);
}

/* Each range that some kind gives it; a trait's may depend on the kind. */
static void print_range(const sk_key *key, const sk_key_form *first)
{
    sk_buffer all = {0};
    add_range(&all, first->schema);
    size_t usual = all.size;
    for (const sk_key_form *form = first; form < key->forms + key->form_count; form++) {
        sk_buffer own = {0};
        add_range(&own, form->schema);
        bool differs = own.size != usual || (usual > 0 && memcmp(own.data, all.data, usual) != 0);
        if (differs && form->kind && mean_the_same(first, form) &&
            sk_json_get(form->schema, "maximum")) {
            sk_buffer_print(&all, "; %s for %s", own.data, form->kind);
        }
        sk_buffer_free(&own);
    }
    print_row("range", &all);
}

static void print_kinds(const sk_key *key, const sk_key_form *first)
{
    sk_buffer names = {0};
    size_t count = 0;
    for (const sk_key_form *form = first; form < key->forms + key->form_count; form++) {
        if (form->kind && mean_the_same(first, form)) {
            add_alternative(&names, ", ", form->kind);
            count++;
        }
    }
    names.size = count < sk_registry_now()->of[SK_KINDS].count ? names.size : 0;
    print_row("kinds", &names);
}

static void print_form(const sk_key *key, const sk_key_form *form)
{
    const char *meaning = text_of(form->schema, "description");
    printf("  %s\n", *meaning ? meaning : meaning_of(key));
    print_defaults(key, form);
    if (!sk_json_get(form->schema, "properties")) {
        print_range(key, form);
    }
    print_text("unit", text_of(form->schema, "x-unit"));
    if (!key->first_child) {
        print_text("live", sk_json_get(form->schema, "x-live")
                               ? "yes: an event can change it during a run"
                               : "no");
    }
    print_kinds(key, form);
}

static void print_line(const char *name, int width, const sk_key *key)
{
    const char *meaning = meaning_of(key);
    const char *stop = strstr(meaning, ". ");
    int length = stop ? (int)(stop - meaning) + 1 : (int)strlen(meaning);
    printf("  %-*s  %.*s\n", width, name, length, meaning);
}

static int wider(int width, const char *text)
{
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

static void print_members(const sk_key *group)
{
    if (group->first_child->is_placeholder && !group->first_child->next) {
        group = group->first_child;
    }
    int width = 0;
    for (const sk_key *key = group->first_child; key; key = key->next) {
        width = wider(width, key->name);
    }
    printf("\nkeys of %s:\n", group->path);
    for (const sk_key *key = group->first_child; key; key = key->next) {
        if (!key->is_placeholder) {
            print_line(key->name, width, key);
        }
    }
}

static void print_key(const sk_key_tree *tree, const sk_key *key)
{
    printf("%s%s\n", key->path, key->parent == &tree->sweep ? ", in a sweep file" : "");
    if (key->form_count == 0) {
        printf("  %s\n", meaning_of(key));
    }
    for (size_t i = 0; i < key->form_count; i++) {
        size_t first = 0;
        while (!mean_the_same(&key->forms[first], &key->forms[i])) {
            first++;
        }
        if (first == i && (i == 0 || *text_of(key->forms[i].schema, "description"))) {
            printf("%s", i > 0 ? "\n" : "");
            print_form(key, &key->forms[i]);
        }
    }
    if (key->first_child) {
        print_members(key);
    }
}

static void print_choice(const char *path, const sk_key *const *keys, size_t count)
{
    int width = 0;
    for (size_t i = 0; i < count; i++) {
        width = wider(width, keys[i]->path);
    }
    printf("%zu keys end in %s; give more of the path for the details of one.\n\n", count, path);
    for (size_t i = 0; i < count; i++) {
        print_line(keys[i]->path, width, keys[i]);
    }
}

sk_status sk_key_help(const char *path, const char *const *commands, size_t command_count,
                      sk_error *error)
{
    sk_key_tree tree;
    sk_key_tree_init(&tree, sk_design_fields);
    const sk_key **keys = NULL;
    size_t count = 0;
    sk_status status = sk_key_tree_find(&tree, path, commands, command_count, &keys, &count, error);
    if (count > MOST_IN_FULL) {
        print_choice(path, keys, count);
    }
    for (size_t i = 0; i < count && count <= MOST_IN_FULL; i++) {
        printf("%s", i > 0 ? "\n" : "");
        print_key(&tree, keys[i]);
    }
    sk_key_tree_free(&tree);
    return status;
}
