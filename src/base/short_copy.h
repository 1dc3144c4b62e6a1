/* memcpy for sizes that are mostly a few words, where the call would cost more than the copy. */
#ifndef SK_BASE_SHORT_COPY_H
#define SK_BASE_SHORT_COPY_H

#include <string.h>

/* Two moves of `piece` bytes, which may overlap, cover any size up to twice that. */
#define SK_COPY_ENDS(to, from, size, piece)                                                        \
    (memcpy(to, from, piece), memcpy((to) + (size) - (piece), (from) + (size) - (piece), piece))

static inline __attribute__((always_inline)) void sk_copy_short(char *to, const char *from,
                                                                size_t size)
{
    if (size < 16) {
        if (size >= 8) {
            SK_COPY_ENDS(to, from, size, 8);
        } else if (size >= 4) {
            SK_COPY_ENDS(to, from, size, 4);
        } else if (size > 0) {
            memcpy(to, from, size);
        }
    } else if (size <= 32) {
        SK_COPY_ENDS(to, from, size, 16);
    } else if (size <= 64) {
        SK_COPY_ENDS(to, from, size, 32);
    } else if (size <= 128) {
        SK_COPY_ENDS(to, from, size, 64);
    } else {
        memcpy(to, from, size);
    }
}

#endif
