/* An event's `when`: tests of an island's own statistics, all of which must hold. */
#ifndef SK_ARCHIPELAGO_TRIGGER_H
#define SK_ARCHIPELAGO_TRIGGER_H

#include "world/census.h"

typedef struct {
    size_t variable; /* of the census */
    /* A bit for each place along its first and second axes. Those places are added up. */
    uint64_t places[2];
    double above, below;
} sk_test;

typedef struct {
    const sk_test *tests;
    size_t test_count;
    /* The run's, but with all omitted that is not tested, whatever the output omits. */
    sk_census census;
    int32_t times; /* how often it may hold on one island; 0 for no limit */
    uint64_t key;  /* a hash of the whole event, by which stored state knows it */
} sk_trigger;

/* Between ticks, with no gaps among the creatures. It may use the island's scratch memory. */
bool sk_trigger_holds(const sk_trigger *trigger, const sk_island *island);

#endif
