#include "world/place_index.h"

void sk_place_index_add(sk_place_index *index, sk_placed entry)
{
    index->entries = sk_reserve(index->entries, &index->capacity, index->count + 1, sizeof entry);
    index->entries[index->count++] = entry;
}

void sk_place_index_add_on(sk_place_index *index, sk_island_set islands, uint32_t rank,
                           uint32_t item)
{
    if (!islands.members) {
        sk_place_index_add(index, (sk_placed){SK_EVERYWHERE, rank, item});
        return;
    }
    for (uint32_t i = 0; i < islands.count; i++) {
        sk_place_index_add(index, (sk_placed){islands.members[i], rank, item});
    }
}

static bool precedes(const sk_placed *a, const sk_placed *b)
{
    return a->rank != b->rank ? a->rank < b->rank : a->item < b->item;
}

static int by_place(const void *a, const void *b)
{
    const sk_placed *x = a;
    const sk_placed *y = b;
    if (x->place != y->place) {
        return x->place < y->place ? -1 : 1;
    }
    return precedes(y, x) - precedes(x, y);
}

void sk_place_index_sort(sk_place_index *index)
{
    if (index->count > 0) {
        qsort(index->entries, index->count, sizeof(sk_placed), by_place);
    }
}

static size_t count_before(const sk_place_index *index, uint32_t place)
{
    size_t low = 0;
    for (size_t high = index->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (index->entries[middle].place < place) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

sk_placed_list sk_place_index_find(const sk_place_index *index, uint32_t place)
{
    size_t first = count_before(index, place);
    size_t count = count_before(index, place + 1) - first;
    return (sk_placed_list){count > 0 ? &index->entries[first] : NULL, count};
}

sk_placed_list *sk_placed_first(sk_placed_list *lists, size_t count)
{
    sk_placed_list *first = NULL;
    for (size_t i = 0; i < count; i++) {
        if (lists[i].count > 0 && (!first || precedes(lists[i].at, first->at))) {
            first = &lists[i];
        }
    }
    return first;
}
