/* What befalls one creature that somebody is following. It has no effect on the island.
 *
 * All islands share one diary. A creature is in one place, where one thread at a time may reach it,
 * so its entries need no lock. */
#ifndef SK_WORLD_DIARY_H
#define SK_WORLD_DIARY_H

#include "world/island.h"

typedef enum {
    SK_WAS_BORN,
    SK_BORE,       /* `other` is the young */
    SK_ATE,        /* `which` is the plant */
    SK_BIT,        /* `other` is the victim, and `which` its species if that was a meal, or -1 */
    SK_WAS_BITTEN, /* `other` is the attacker */
    SK_SAILED,     /* `which` is the island that it is bound for */
    SK_LANDED,
    SK_DIED, /* `which` is the cause, or one of those below */
    SK_HAPPENINGS
} sk_happening;

enum { SK_LOST_AT_SEA = SK_CAUSES, SK_TURNED_AWAY, SK_FATES };

typedef struct {
    sk_happening what;
    int32_t which, energy;
    int64_t other;
    int64_t tick;
    uint32_t island;
} sk_diary_entry;

struct sk_diary {
    int64_t id;
    sk_buffer entries;
};

/* Adds an entry, at the island's tick, if this is the creature that is followed. */
void sk_diary_add(const sk_island *island, int64_t id, sk_diary_entry entry);

static inline bool sk_keeps_diary(const sk_island *island)
{
    return __builtin_expect(island->diary != NULL, 0);
}

/* A macro, so that the entry is not even worked out where nobody is followed. */
#define SK_DIARY_NOTE(population, slot, ...)                                                       \
    (sk_keeps_diary((population)->island)                                                          \
         ? sk_diary_add((population)->island, (population)->living.lives[slot].id,                 \
                        (sk_diary_entry){__VA_ARGS__})                                             \
         : (void)0)

/* Between ticks, enters its birth and its young from the island's log. */
void sk_diary_take_descents(sk_island *island);

#endif
