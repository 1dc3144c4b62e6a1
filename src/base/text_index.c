#include "base/text_index.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"

typedef struct sk_text_entry {
    const char *name;
    void *thing;
} entry;

/* Sets *key to the name's hash or, if another name has that, to the next number that none has. */
static const entry *search(const sk_text_index *index, const char *name, uint64_t *key)
{
    for (*key = sk_hash(name, strlen(name), 0) >> 1;; ++*key) {
        const uint64_t *place = sk_sparse_find(&index->places, *key);
        if (!place || strcmp(index->entries[*place].name, name) == 0) {
            return place ? &index->entries[*place] : NULL;
        }
    }
}

void sk_text_index_add(sk_text_index *index, const char *name, void *thing)
{
    uint64_t key = 0;
    if (!search(index, name, &key)) {
        size_t place = index->places.count;
        index->entries = sk_reserve(index->entries, &index->capacity, place + 1, sizeof(entry));
        index->entries[place] = (entry){name, thing};
        *sk_sparse_at(&index->places, key) = place;
    }
}

void *sk_text_index_find(const sk_text_index *index, const char *name)
{
    const entry *found = search(index, name, &(uint64_t){0});
    return found ? found->thing : NULL;
}

void sk_text_index_free(sk_text_index *index)
{
    sk_sparse_free(&index->places);
    free(index->entries);
    *index = (sk_text_index){0};
}
