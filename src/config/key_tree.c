#include "config/key_tree.h"

#include <stdlib.h>
#include <string.h>

#include "config/schema.h"

static sk_key *child_named(const sk_key *parent, const char *name)
{
    sk_key *child = parent->first_child;
    while (child && strcmp(child->name, name) != 0) {
        child = child->next;
    }
    return child;
}

static sk_key *add_child(sk_key_tree *tree, sk_key *parent, const char *name, bool is_placeholder)
{
    sk_key **place = &parent->first_child;
    while (*place && strcmp((*place)->name, name) != 0) {
        place = &(*place)->next;
    }
    if (!*place) {
        char *path = parent->path ? sk_format("%s.%s", parent->path, name) : sk_copy_text(name);
        *place = sk_arena_alloc(&tree->arena, 1, sizeof **place);
        **place = (sk_key){name, sk_arena_keep(&tree->arena, path), is_placeholder};
        (*place)->parent = parent;
    }
    return *place;
}

static void add_form(sk_key_tree *tree, sk_key *key, sk_key_form form)
{
    sk_key_form *forms = sk_arena_alloc(&tree->arena, key->form_count + 1, sizeof *forms);
    for (size_t i = 0; i < key->form_count; i++) {
        forms[i] = key->forms[i];
    }
    forms[key->form_count++] = form;
    key->forms = forms;
}

static const cJSON *first_in(const cJSON *object, const char *key)
{
    const cJSON *list = sk_json_get(object, key);
    return list ? list->child : NULL;
}

static void add_members(sk_key_tree *tree, sk_key *key, const cJSON *schema, const char *kind);

/* Entries that are plain values have no keys to explain. */
static void add_entries(sk_key_tree *tree, sk_key *key, const char *name, const cJSON *schema,
                        const char *kind)
{
    if (sk_json_get(schema, "$ref") || sk_json_get(schema, "properties")) {
        add_members(tree, add_child(tree, key, name, true), schema, kind);
    }
}

static void add_members(sk_key_tree *tree, sk_key *key, const cJSON *schema, const char *kind)
{
    const char *reference = cJSON_GetStringValue(sk_json_get(schema, "$ref"));
    if (reference) {
        const cJSON *definitions = sk_json_get(tree->schema, "$defs");
        add_members(tree, key, sk_json_get(definitions, strrchr(reference, '/') + 1), kind);
    }
    for (const cJSON *member = first_in(schema, "properties"); member; member = member->next) {
        sk_key *child = add_child(tree, key, member->string, false);
        add_form(tree, child, (sk_key_form){member, kind});
        add_members(tree, child, member, kind);
    }
    add_entries(tree, key, "NAME", sk_json_get(schema, "additionalProperties"), kind);
    add_entries(tree, key, "N", sk_json_get(schema, "items"), kind);
    for (const cJSON *form = first_in(schema, "anyOf"); form; form = form->next) {
        add_members(tree, key, form, kind);
    }
    for (const cJSON *rule = first_in(schema, "allOf"); rule; rule = rule->next) {
        const cJSON *test = sk_json_get(sk_json_get(sk_json_get(rule, "if"), "properties"), "kind");
        add_members(tree, key, sk_json_get(rule, "then"),
                    cJSON_GetStringValue(sk_json_get(test, "const")));
    }
}

static cJSON *parse(const char *text)
{
    cJSON *node = NULL;
    sk_error error;
    if (sk_json_parse(text, &node, &error) != SK_OK) {
        sk_fatal("the schema is not JSON: %s", error.message);
    }
    return node;
}

/* A sweep file has no schema of its own, and its table is flat. */
static cJSON *describe_sweep(const sk_field *fields)
{
    cJSON *schema = sk_json_object();
    cJSON *properties = sk_json_put(schema, "properties", sk_json_object());
    for (const sk_field *field = fields; field->name; field++) {
        cJSON *key = sk_json_put(properties, field->name, sk_json_object());
        sk_json_put(key, "description", sk_json_text(field->help));
        if (field->preset) {
            sk_json_put(key, "default", parse(field->preset));
        }
        if (field->type == SK_INT) {
            sk_json_put(key, "type", sk_json_text("integer"));
            sk_json_put(key, "minimum", sk_json_number(field->low));
            sk_json_put(key, "maximum", sk_json_number(field->high));
        }
    }
    return schema;
}

void sk_key_tree_init(sk_key_tree *tree, const sk_field *sweep_fields)
{
    sk_buffer text = {0};
    sk_config_schema(&text);
    *tree = (sk_key_tree){.schema = parse(text.data), .sweep_schema = describe_sweep(sweep_fields)};
    sk_buffer_free(&text);
    add_members(tree, &tree->config, tree->schema, NULL);
    add_members(tree, &tree->sweep, tree->sweep_schema, NULL);
}

void sk_key_tree_free(sk_key_tree *tree)
{
    cJSON_Delete(tree->schema);
    cJSON_Delete(tree->sweep_schema);
    sk_arena_free(&tree->arena);
}

typedef struct {
    const sk_key_tree *tree;
    const char **words;
    size_t word_count;
    const sk_key **found;
    size_t found_count, found_capacity;
    const sk_key *stuck_at; /* where the try that used most words could not go on */
    size_t stuck_word;
} search;

static bool is_only(const char *word, const char *characters)
{
    return !word[strspn(word, characters)];
}

/* Beside keys with fixed names, any word but a number or a NAME is more likely a misspelt one. */
static const sk_key *placeholder_for(const sk_key *parent, const char *word)
{
    const sk_key *placeholder = NULL;
    bool alone = true;
    for (const sk_key *child = parent->first_child; child; child = child->next) {
        placeholder = child->is_placeholder ? child : placeholder;
        alone &= child->is_placeholder;
    }
    return alone || is_only(word, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") ? placeholder : NULL;
}

static bool has_type(const sk_key *key, const char *name)
{
    const cJSON *schema = key->form_count ? key->forms[0].schema : NULL;
    const char *type = cJSON_GetStringValue(sk_json_get(schema, "type"));
    return type && strcmp(type, name) == 0;
}

static const sk_key *follow(search *self, const sk_key *key, size_t at);

/* The name of an entry may be left out, as in events.kill. */
static const sk_key *follow_entry(search *self, const sk_key *entry, size_t at)
{
    bool is_inner_key = child_named(entry, self->words[at]) != NULL;
    const sk_key *found =
        is_inner_key && at + 1 == self->word_count ? NULL : follow(self, entry, at + 1);
    return !found && is_inner_key ? follow(self, entry, at) : found;
}

static const sk_key *follow(search *self, const sk_key *key, size_t at)
{
    if (at == self->word_count) {
        return key;
    }
    /* An object of free form may hold whole paths, as an event's `set` does. */
    if (!key->first_child && has_type(key, "object")) {
        const sk_key *root = &self->tree->config;
        return child_named(root, self->words[at]) ? follow(self, root, at) : key;
    }
    if (!key->first_child && has_type(key, "array") && is_only(self->words[at], "0123456789")) {
        return key;
    }
    const sk_key *child = child_named(key, self->words[at]);
    const sk_key *entry = placeholder_for(key, self->words[at]);
    if (child || entry) {
        return child ? follow(self, child, at + 1) : follow_entry(self, entry, at);
    }
    if (at > self->stuck_word) {
        self->stuck_at = key;
        self->stuck_word = at;
    }
    return NULL;
}

static void keep(search *self, const sk_key *key)
{
    for (size_t i = 0; key && i < self->found_count; i++) {
        key = self->found[i] == key ? NULL : key;
    }
    if (key) {
        self->found =
            sk_reserve(self->found, &self->found_capacity, self->found_count + 1, sizeof(void *));
        self->found[self->found_count++] = key;
    }
}

/* Habitats only repeat the world's keys, and a list of groups those of one group. */
static bool repeats_others(const sk_key *key)
{
    return key->is_placeholder && (strcmp(key->path, "habitats.NAME") == 0 || key->next ||
                                   key->parent->first_child != key);
}

static void follow_from_anywhere(search *self, const sk_key *key)
{
    if (child_named(key, self->words[0])) {
        keep(self, follow(self, key, 0));
    }
    for (const sk_key *child = key->first_child; child; child = child->next) {
        if (!repeats_others(child)) {
            follow_from_anywhere(self, child);
        }
    }
}

typedef struct {
    const char **names;
    size_t count, capacity;
} name_list;

static void add_name(name_list *list, const char *name)
{
    list->names = sk_reserve(list->names, &list->capacity, list->count + 1, sizeof name);
    list->names[list->count++] = name;
}

static void add_names(name_list *list, const sk_key *parent, bool deep)
{
    for (const sk_key *child = parent->first_child; child; child = child->next) {
        if (!child->is_placeholder) {
            add_name(list, child->name);
        }
    }
    for (const sk_key *child = parent->first_child; child && deep; child = child->next) {
        add_names(list, child, true);
    }
}

static sk_status refuse(const search *self, const char *const *other_words, size_t other_count,
                        sk_error *error)
{
    const char *word = self->words[self->stuck_word];
    name_list list = {0};
    if (self->stuck_at) {
        sk_error_set(error, SK_BAD_INPUT, "%s has no key \"%s\"", self->stuck_at->path, word);
        add_names(&list, self->stuck_at, false);
    } else {
        sk_error_set(error, SK_BAD_INPUT, "there is no command or key \"%s\"", word);
        for (size_t i = 0; i < other_count && self->word_count == 1; i++) {
            add_name(&list, other_words[i]);
        }
        add_names(&list, &self->tree->config, true);
        add_names(&list, &self->tree->sweep, false);
    }
    sk_error_suggest(error, word, list.names, list.count);
    free(list.names);
    return SK_BAD_INPUT;
}

/* What follows = is the value of a setting that was pasted whole. */
static void split(search *self, const char *path, sk_arena *arena)
{
    char *text = sk_arena_keep(arena, sk_format("%.*s", (int)strcspn(path, "="), path));
    self->words = sk_arena_alloc(arena, strlen(text) + 1, sizeof *self->words);
    char *rest = NULL;
    for (char *word = strtok_r(text, ".[]", &rest); word; word = strtok_r(NULL, ".[]", &rest)) {
        self->words[self->word_count++] = word;
    }
}

sk_status sk_key_tree_find(sk_key_tree *tree, const char *path, const char *const *other_words,
                           size_t other_count, const sk_key ***keys, size_t *count, sk_error *error)
{
    search self = {tree};
    split(&self, path, &tree->arena);
    if (self.word_count == 0) {
        return sk_fail(error, SK_BAD_INPUT,
                       "expected a command, or a key such as migration.probability, not \"%s\"",
                       path);
    }
    keep(&self, follow(&self, &tree->config, 0));
    if (self.found_count == 0) {
        follow_from_anywhere(&self, &tree->config);
        follow_from_anywhere(&self, &tree->sweep);
    }
    if (self.found_count == 0) {
        return refuse(&self, other_words, other_count, error);
    }
    *keys = sk_arena_keep(&tree->arena, self.found);
    *count = self.found_count;
    return SK_OK;
}
