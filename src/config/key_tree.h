/* Every key of a config as one tree, made from the schema, and finding a key in it by the paths
 * that users write. */
#ifndef SK_CONFIG_KEY_TREE_H
#define SK_CONFIG_KEY_TREE_H

#include "formats/field.h"

/* What one part of the schema says of a key. */
typedef struct {
    const cJSON *schema;
    const char *kind; /* of the species for which it holds; NULL for any */
} sk_key_form;

typedef struct sk_key sk_key;
struct sk_key {
    const char *name; /* NAME for any entry of an object, and N for any item of a list */
    const char *path;
    bool is_placeholder;
    sk_key_form *forms;
    size_t form_count;
    sk_key *parent, *first_child, *next;
};

typedef struct {
    sk_key config, sweep; /* the roots, for each kind of file */
    cJSON *schema, *sweep_schema;
    sk_arena arena;
} sk_key_tree;

/* It must not move. */
void sk_key_tree_init(sk_key_tree *tree, const sk_field *sweep_fields);
void sk_key_tree_free(sk_key_tree *tree);

/* Sets *keys, which the tree owns, to the one key at `path`; or to all whose paths end so. A path
 * that matches none fails with a suggestion, for which `other_words` are candidates too. */
sk_status sk_key_tree_find(sk_key_tree *tree, const char *path, const char *const *other_words,
                           size_t other_count, const sk_key ***keys, size_t *count,
                           sk_error *error);

#endif
