#include "archipelago/roster.h"

#include <stdlib.h>

static int by_ref(const void *a, const void *b)
{
    sk_ref first = *(const sk_ref *)a;
    sk_ref second = *(const sk_ref *)b;
    return (first > second) - (first < second);
}

static size_t add_if_chosen(sk_roster *roster, size_t count, const sk_island *island,
                            const sk_event *event, sk_ref ref)
{
    if (!(event->species >> sk_ref_species(ref) & 1) || sk_is_gone(sk_ref_body(island, ref))) {
        return count;
    }
    roster->found = sk_reserve(roster->found, &roster->capacity, count + 1, sizeof ref);
    roster->found[count] = ref;
    return count + 1;
}

static size_t look_up_creatures(sk_roster *roster, const sk_island *island, const sk_event *event)
{
    size_t count = 0;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        const sk_pool *living = &island->populations[s].living;
        for (uint32_t slot = 0; slot < living->count; slot++) {
            if (bsearch(&living->lives[slot].id, event->ids, event->id_count, sizeof *event->ids,
                        sk_id_order)) {
                count = add_if_chosen(roster, count, island, event, sk_ref_of(s, slot));
            }
        }
    }
    return count;
}

static size_t look_up_ids(sk_roster *roster, const sk_island *island, const sk_event *event)
{
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        const sk_pool *living = &island->populations[s].living;
        for (uint32_t *slot = &roster->listed[s]; *slot < living->count; ++*slot) {
            *sk_sparse_at(&roster->refs, (uint64_t)living->lives[*slot].id) = sk_ref_of(s, *slot);
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < event->id_count; i++) {
        const uint64_t *ref = sk_sparse_find(&roster->refs, (uint64_t)event->ids[i]);
        count = ref ? add_if_chosen(roster, count, island, event, (sk_ref)*ref) : count;
    }
    if (count > 1) {
        qsort(roster->found, count, sizeof *roster->found, by_ref);
    }
    return count;
}

/* It goes through whichever are fewer. */
size_t sk_roster_find(sk_roster *roster, const sk_island *island, const sk_event *event)
{
    return (int64_t)event->id_count < sk_island_population(island)
               ? look_up_ids(roster, island, event)
               : look_up_creatures(roster, island, event);
}

void sk_roster_reset(sk_roster *roster)
{
    sk_sparse_free(&roster->refs);
    free(roster->found);
    *roster = (sk_roster){0};
}
