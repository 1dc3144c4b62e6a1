#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/memory.h"

struct sk_hasher {
    XXH3_state_t state;
};

uint64_t sk_hash(const void *data, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(data, size, seed);
}

sk_hasher *sk_hasher_new(void)
{
    sk_hasher *hasher = sk_alloc_aligned(1, sizeof *hasher);
    XXH3_INITSTATE(&hasher->state);
    sk_hasher_reset(hasher);
    return hasher;
}

void sk_hasher_reset(sk_hasher *hasher)
{
    XXH3_64bits_reset(&hasher->state);
}

void sk_hasher_add(sk_hasher *hasher, const void *data, size_t size)
{
    XXH3_64bits_update(&hasher->state, data, size);
}

uint64_t sk_hasher_value(const sk_hasher *hasher)
{
    return XXH3_64bits_digest(&hasher->state);
}
