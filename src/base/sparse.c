#include "base/sparse.h"

#include <stdlib.h>

#include "base/memory.h"

typedef struct sk_sparse_entry {
    uint64_t key; /* the index plus 1, or 0 in an empty entry */
    uint64_t value;
} entry;

/* The entry with this key, or the empty one where it belongs. The capacity is a power of two. */
static entry *probe(const sk_sparse *array, uint64_t key)
{
    size_t at = (key * 0x9e3779b97f4a7c15) >> (64 - __builtin_ctzll(array->capacity));
    while (array->entries[at].key != 0 && array->entries[at].key != key) {
        at = (at + 1) & (array->capacity - 1);
    }
    return &array->entries[at];
}

static void grow(sk_sparse *array)
{
    sk_sparse old = *array;
    array->capacity = old.capacity > 0 ? 2 * old.capacity : 4;
    array->entries = sk_alloc(array->capacity, sizeof(entry));
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].key != 0) {
            *probe(array, old.entries[i].key) = old.entries[i];
        }
    }
    free(old.entries);
}

uint64_t *sk_sparse_find(const sk_sparse *array, uint64_t index)
{
    entry *found = array->count > 0 ? probe(array, index + 1) : NULL;
    return found && found->key != 0 ? &found->value : NULL;
}

uint64_t *sk_sparse_at(sk_sparse *array, uint64_t index)
{
    if (2 * array->count >= array->capacity) {
        grow(array);
    }
    entry *found = probe(array, index + 1);
    array->count += found->key == 0;
    found->key = index + 1;
    return &found->value;
}

void sk_sparse_free(sk_sparse *array)
{
    free(array->entries);
    *array = (sk_sparse){0};
}
