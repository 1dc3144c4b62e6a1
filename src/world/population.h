/* The creatures of one species on one island, and the counts of what befell them.
 *
 * Nothing moves during a tick: the dead are flagged, newborns go after those who act, and
 * compaction follows. */
#ifndef SK_WORLD_POPULATION_H
#define SK_WORLD_POPULATION_H

#include "world/plants.h"
#include "world/species.h"

enum { SK_LARGEST_POPULATION = (1 << 27) - 1 };

/* The first holds ages below 16, and each after that is twice as long as all before it. */
enum { SK_AGE_CLASSES = 10 };

static inline unsigned sk_age_class(uint32_t age)
{
    unsigned age_class = 28 - (unsigned)__builtin_clz(age | 8);
    return age_class < SK_AGE_CLASSES ? age_class : SK_AGE_CLASSES - 1;
}

/* Counts since the previous sample. All are int64_t, so they can be handled as one array. counts.c
 * names each for checkpoints; a list among them may grow only at its end. */
typedef struct {
    int64_t births, births_to_immigrants, introduced;
    int64_t deaths[SK_CAUSES];
    int64_t emigrants, lost_at_sea, immigrants, turned_away;
    int64_t creature_steps;
    int64_t meals[SK_MOST_PLANTS], misses[SK_MOST_PLANTS];
    int64_t meals_by_age[SK_AGE_CLASSES], poison_meals_by_age[SK_AGE_CLASSES];
    int64_t mainland_arrivals, colonisations, extinctions;
    int64_t refusals;
    int64_t wrong_meals[SK_MOST_PLANTS];
    int64_t right_underfoot[SK_MOST_PLANTS], wrong_underfoot[SK_MOST_PLANTS];
} sk_tallies;

/* The taxa that lived on the island when the last tick ended. They are never stored. */
typedef struct {
    uint32_t *list;
    uint32_t count;
    size_t capacity;
    const uint32_t *founding; /* the taxon of a founder that is being made, if it is not drawn */
} sk_taxa;

struct sk_population {
    sk_island *island;
    const sk_species *species; /* the model's, or this island's own once an event changes it */
    sk_pool living;
    uint32_t acting; /* how many were here when this tick began */
    uint32_t limit;  /* the slots that this tick may fill */
    uint32_t births_left;
    uint32_t gone; /* how many are flagged */
    sk_pool unborn;
    uint32_t spare_embryo; /* the first free slot among the unborn, or SK_NO_SLOT */
    void *scratch;         /* species->scratch_size bytes for each that acts */
    size_t scratch_capacity;
    sk_tallies tallies;
    int64_t *counters; /* the kind's, as it declared them */
    int64_t at_sea;    /* under way from here */
    int64_t last_alive;
    sk_taxa taxa;
    sk_group_odds group_odds; /* never stored */
};

static inline sk_ref sk_ref_of(uint32_t species, uint32_t slot)
{
    return species << 27 | slot;
}

static inline uint32_t sk_ref_species(sk_ref ref)
{
    return ref >> 27;
}

static inline uint32_t sk_ref_slot(sk_ref ref)
{
    return ref & SK_LARGEST_POPULATION;
}

void sk_population_init(sk_population *population, sk_island *island, const sk_species *species);
void sk_population_free(sk_population *population);

/* Zeroes the tallies and the kind's counters. */
void sk_population_restart_counts(sk_population *population);

/* Makes room for the coming tick's births and scratch, so that nothing moves during it. */
void sk_population_prepare(sk_population *population);

/* Ends the run if so many slots are more than an island can have. */
void sk_population_check_size(const sk_population *population, size_t slots);

/* Between ticks, adds a slot for the caller to fill. It may move the others. */
uint32_t sk_population_extend(sk_population *population);

/* Puts a creature on a free cell; or nowhere, if its species is unplaced. */
void sk_population_place(sk_population *population, uint32_t slot, uint32_t cell);

/* Flags a creature as gone, frees its cell and drops its embryos. It counts nothing. */
void sk_population_remove(sk_population *population, uint32_t slot);

void sk_population_compact(sk_population *population);

/* The same, but with no search if `slots` lists all who are gone, in order. */
void sk_population_compact_slots(sk_population *population, const uint32_t *slots, uint32_t count);

/* Likewise, given the slots of all who acted and are gone, from the last to the first. */
void sk_population_end_tick(sk_population *population, uint32_t *gone, uint32_t count);

/* Adds a slot among the unborn as this mother's last embryo. It may move the other unborn. */
uint32_t sk_embryo_add(sk_population *population, uint32_t mother);

uint32_t sk_embryo_count(const sk_population *population, uint32_t mother);

/* Drops her first embryo. */
void sk_embryo_drop(sk_population *population, uint32_t mother);

/* For a kind whose scratch is not just so much for each creature. What it held may be lost. */
static inline void *sk_population_scratch(sk_population *population, size_t size)
{
    return population->scratch =
               sk_reserve(population->scratch, &population->scratch_capacity, size, 1);
}

static inline sk_creature sk_creature_at(const sk_population *population, uint32_t slot)
{
    return sk_pool_at(&population->living, slot);
}

static inline sk_body *sk_body_at(const sk_population *population, uint32_t slot)
{
    return &population->living.bodies[slot];
}

static inline void *sk_mind_at(const sk_population *population, uint32_t slot)
{
    return population->living.minds + slot * population->living.mind_size;
}

static inline float *sk_traits_at(const sk_population *population, uint32_t slot)
{
    return population->living.traits + slot * population->living.trait_count;
}

static inline bool sk_is_gone(const sk_body *body)
{
    return body->flags & SK_GONE;
}

#endif
