#include "world/diary.h"

static void append(const sk_island *island, sk_diary_entry entry, int64_t tick)
{
    entry.tick = tick;
    entry.island = island->index;
    sk_buffer_add(&island->diary->entries, &entry, sizeof entry);
}

void sk_diary_add(const sk_island *island, int64_t id, sk_diary_entry entry)
{
    if (id == island->diary->id) {
        append(island, entry, island->tick);
    }
}

/* A father's young may be born in many places at once, so they cannot be entered as they come. */
void sk_diary_take_descents(sk_island *island)
{
    const sk_descent *descents = (const sk_descent *)island->log.descents.data;
    int64_t id = island->diary->id;
    for (size_t i = 0; i < sk_birth_log_count(&island->log); i++) {
        const sk_descent *one = &descents[i];
        if (one->id == id && one->origin != SK_REWRITTEN) {
            append(island, (sk_diary_entry){SK_WAS_BORN}, one->tick);
        } else if (one->origin == SK_BORN && (one->mother == id || one->father == id)) {
            append(island, (sk_diary_entry){SK_BORE, .other = one->id}, one->tick);
        }
    }
}
