#include "base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/c_locale.h"

static size_t bytes_for(size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX - SK_CACHE_LINE) {
        sk_fatal("out of memory: cannot allocate %zu items of %zu bytes", count, size);
    }
    return bytes ? bytes : 1;
}

void *sk_allocated(void *memory, size_t bytes)
{
    if (!memory) {
        sk_fatal("out of memory: cannot allocate %zu bytes", bytes);
    }
    return memory;
}

void *sk_alloc(size_t count, size_t size)
{
    size_t bytes = bytes_for(count, size);
    return sk_allocated(calloc(1, bytes), bytes);
}

void *sk_alloc_aligned(size_t count, size_t size)
{
    size_t bytes = sk_round_up(bytes_for(count, size), SK_CACHE_LINE);
    return sk_allocated(aligned_alloc(SK_CACHE_LINE, bytes), bytes);
}

void sk_advise_dense(void *memory, size_t size)
{
    enum { HUGE_PAGE = 1 << 21 };
    size_t skipped = sk_round_up((uintptr_t)memory, HUGE_PAGE) - (uintptr_t)memory;
    if (size >= skipped + HUGE_PAGE) {
        madvise((char *)memory + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
}

void *sk_resize(void *memory, size_t count, size_t size)
{
    size_t bytes = bytes_for(count, size);
    return sk_allocated(realloc(memory, bytes), bytes);
}

void *sk_reserve(void *memory, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity) {
        return memory;
    }
    *capacity = needed + needed / 2 + 8;
    return sk_resize(memory, *capacity, size);
}

void *sk_copy(const void *memory, size_t size)
{
    void *copy = sk_resize(NULL, size, 1);
    if (size > 0) {
        memcpy(copy, memory, size);
    }
    return copy;
}

char *sk_copy_text(const char *text)
{
    return sk_copy(text, strlen(text) + 1);
}

static __attribute__((noinline)) char *extend_with_new_room(sk_buffer *buffer, size_t size)
{
    buffer->data = sk_reserve(buffer->data, &buffer->capacity, buffer->size + size + 1, 1);
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return buffer->data + buffer->size - size;
}

char *sk_buffer_extend(sk_buffer *buffer, size_t size)
{
    size_t start = buffer->size, end = start + size;
    if (__builtin_expect(end >= buffer->capacity, 0)) {
        return extend_with_new_room(buffer, size);
    }
    buffer->size = end;
    buffer->data[end] = '\0';
    return buffer->data + start;
}

void sk_buffer_add(sk_buffer *buffer, const void *data, size_t size)
{
    char *room = sk_buffer_extend(buffer, size);
    if (size > 0) {
        memcpy(room, data, size);
    }
}

static SK_PRINTF(2, 0) void print_list(sk_buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = sk_vsnprintf(NULL, 0, format, arguments);
    size_t size = length > 0 ? (size_t)length : 0;
    sk_vsnprintf(sk_buffer_extend(buffer, size), size + 1, format, again);
    va_end(again);
}

void sk_buffer_print(sk_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(buffer, format, arguments);
    va_end(arguments);
}

char *sk_format(const char *format, ...)
{
    sk_buffer buffer = {0};
    va_list arguments;
    va_start(arguments, format);
    print_list(&buffer, format, arguments);
    va_end(arguments);
    return buffer.data;
}

void sk_buffer_free(sk_buffer *buffer)
{
    free(buffer->data);
    *buffer = (sk_buffer){0};
}

void *sk_arena_keep(sk_arena *arena, void *block)
{
    arena->blocks = sk_reserve(arena->blocks, &arena->capacity, arena->count + 1, sizeof(void *));
    arena->blocks[arena->count++] = block;
    return block;
}

void *sk_arena_alloc(sk_arena *arena, size_t count, size_t size)
{
    return sk_arena_keep(arena, sk_alloc(count, size));
}

void sk_arena_free(sk_arena *arena)
{
    for (size_t i = 0; i < arena->count; i++) {
        free(arena->blocks[i]);
    }
    free(arena->blocks);
    *arena = (sk_arena){0};
}
