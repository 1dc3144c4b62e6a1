/* Software prefetching. A function that only prefetches must be SK_ALWAYS_INLINE,
 * or gcc drops the call. */
#ifndef SK_BASE_PREFETCH_H
#define SK_BASE_PREFETCH_H

#include "base/cpu.h"
#include "base/memory.h"

/* A line at a time from `start`. A processor drops a long burst, so spread large requests out. */
SK_ALWAYS_INLINE void sk_prefetch(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += SK_CACHE_LINE) {
        __builtin_prefetch((const char *)start + at);
    }
}

#endif
