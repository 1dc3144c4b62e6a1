/* The one allocator, and a growing run of bytes. Running out of memory is fatal (see sk_fatal),
 * so none of these returns NULL. Release everything with free(). */
#ifndef SK_BASE_MEMORY_H
#define SK_BASE_MEMORY_H

#include <stddef.h>

#include "base/error.h"

enum { SK_CACHE_LINE = 64 };

/* Checks what another allocator gave for a request of `bytes`, and returns it. */
void *sk_allocated(void *memory, size_t bytes) __attribute__((returns_nonnull));

/* Zeroed. */
void *sk_alloc(size_t count, size_t size) __attribute__((returns_nonnull));

/* Aligned to a cache line and not touched, so unused room takes no physical memory. */
void *sk_alloc_aligned(size_t count, size_t size) __attribute__((returns_nonnull));

/* Says that all of this range will be used, so huge pages can back it and waste nothing. */
void sk_advise_dense(void *memory, size_t size);

/* What it adds is not zeroed. */
void *sk_resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

/* Makes room for `needed` items, growing geometrically. */
void *sk_reserve(void *memory, size_t *capacity, size_t needed, size_t size);

void *sk_copy(const void *memory, size_t size) __attribute__((returns_nonnull));
char *sk_copy_text(const char *text) __attribute__((returns_nonnull));
char *sk_format(const char *format, ...) SK_PRINTF(1, 2) __attribute__((returns_nonnull));

/* Starts as {0}. Once anything is added, a zero byte follows the data, so it can serve as text. */
typedef struct sk_buffer {
    char *data;
    size_t size;
    size_t capacity;
} sk_buffer;

/* Grows by `size` bytes and returns them, for the caller to fill. */
char *sk_buffer_extend(sk_buffer *buffer, size_t size);
void sk_buffer_add(sk_buffer *buffer, const void *data, size_t size);
void sk_buffer_print(sk_buffer *buffer, const char *format, ...) SK_PRINTF(2, 3);
void sk_buffer_free(sk_buffer *buffer);

/* Owns many blocks that all end together. Starts as {0}. */
typedef struct {
    void **blocks;
    size_t count;
    size_t capacity;
} sk_arena;

/* Takes over a block from any function above, and returns it. */
void *sk_arena_keep(sk_arena *arena, void *block);
void *sk_arena_alloc(sk_arena *arena, size_t count, size_t size);
void sk_arena_free(sk_arena *arena);

static inline size_t sk_round_up(size_t size, size_t multiple)
{
    return (size + multiple - 1) / multiple * multiple;
}

#endif
