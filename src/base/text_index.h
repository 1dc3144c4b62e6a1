/* A hash table from names to pointers. */
#ifndef SK_BASE_TEXT_INDEX_H
#define SK_BASE_TEXT_INDEX_H

#include "base/sparse.h"

/* Starts as {0}. */
typedef struct {
    sk_sparse places; /* from a hash of the name to its entry */
    struct sk_text_entry *entries;
    size_t capacity;
} sk_text_index;

/* The name is not copied. If it is here already, the first stays. */
void sk_text_index_add(sk_text_index *index, const char *name, void *thing);

/* NULL if there is none. */
void *sk_text_index_find(const sk_text_index *index, const char *name);

void sk_text_index_free(sk_text_index *index);

#endif
