/* Loads that are wider than what they are for. */
#ifndef SK_BASE_PEEK_H
#define SK_BASE_PEEK_H

#include <string.h>

/* Copies `size` bytes, of which the caller masks all but the first `wanted`. Another thread may be
 * writing the rest, so under ThreadSanitizer it reads only those that matter. */
static inline void sk_peek(void *to, const void *from, size_t size, size_t wanted)
{
#ifdef __SANITIZE_THREAD__
    memset(to, 0xff, size);
    memcpy(to, from, wanted < size ? wanted : size);
#else
    (void)wanted;
    memcpy(to, from, size);
#endif
}

#endif
