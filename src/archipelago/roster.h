/* Finds the creatures that an event chooses by their ids. One roster serves all of a tick's events
 * on an island, so that each costs no more than its own ids. */
#ifndef SK_ARCHIPELAGO_ROSTER_H
#define SK_ARCHIPELAGO_ROSTER_H

#include "archipelago/timetable.h"
#include "world/island.h"

/* Starts as {0}. Creatures may die or be added while it is in use, but must keep their slots. */
typedef struct {
    sk_sparse refs;                   /* by id */
    uint32_t listed[SK_MOST_SPECIES]; /* how many slots of each species are in `refs` */
    sk_ref *found;
    size_t capacity;
} sk_roster;

/* Fills `found` with the living that have the event's ids and species, in rising order, and
 * returns how many they are. */
size_t sk_roster_find(sk_roster *roster, const sk_island *island, const sk_event *event);

/* Frees it, and leaves it as it started. */
void sk_roster_reset(sk_roster *roster);

#endif
