/* A sparse array: a hash table from whole numbers to 64-bit values. */
#ifndef SK_BASE_SPARSE_H
#define SK_BASE_SPARSE_H

#include <stddef.h>
#include <stdint.h>

/* Starts as {0}. */
typedef struct {
    struct sk_sparse_entry *entries;
    size_t count, capacity;
} sk_sparse;

/* The value at `index`, or NULL if there is none. It stays in place until the next is added. */
uint64_t *sk_sparse_find(const sk_sparse *array, uint64_t index);

/* Likewise, but adds a 0 if there is none. The index must be below UINT64_MAX. */
uint64_t *sk_sparse_at(sk_sparse *array, uint64_t index);

void sk_sparse_free(sk_sparse *array);

#endif
