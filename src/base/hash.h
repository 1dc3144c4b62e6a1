/* The one hash (XXH3), for checksums, digests and the keys of random streams. */
#ifndef SK_BASE_HASH_H
#define SK_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t sk_hash(const void *data, size_t size, uint64_t seed);

/* Gives sk_hash(everything added, 0), however the data was cut into pieces. */
typedef struct sk_hasher sk_hasher;

sk_hasher *sk_hasher_new(void); /* release with free() */
void sk_hasher_reset(sk_hasher *hasher);
void sk_hasher_add(sk_hasher *hasher, const void *data, size_t size);
uint64_t sk_hasher_value(const sk_hasher *hasher);

#endif
