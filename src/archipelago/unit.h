/* The unit of state: an island with its harbour and conditions. sim/sim.c takes it through ticks.
 */
#ifndef SK_ARCHIPELAGO_UNIT_H
#define SK_ARCHIPELAGO_UNIT_H

#include "archipelago/conditions.h"
#include "archipelago/harbour.h"

typedef struct {
    const sk_plan *plan;
    sk_island island;
    sk_harbour harbour;
    sk_conditions conditions;
    int64_t next_event;       /* the tick at which one next falls here */
    sk_species **own_species; /* for each species, its copy if an event has changed it; or NULL */
    sk_buffer rows;           /* doubles: the samples that are yet to be stored */
    double cost; /* seconds a tick of late, for placing it; 0 if that has not been measured */
} sk_unit;

/* Makes a unit ready for sk_unit_found or for reading. It must not move. */
void sk_unit_init(sk_unit *unit, const sk_plan *plan, uint32_t index);
void sk_unit_free(sk_unit *unit);

/* Gives it its terrain, founders and the events of tick 0. */
void sk_unit_found(sk_unit *unit);

/* Makes a unit that was read from another run's checkpoint the start of this run: it gets new
 * streams, and its creatures count as introduced. */
void sk_unit_branch(sk_unit *unit);

/* Gives the island a habitat, or SK_NO_HABITAT, as a cycle would: with what events have changed. */
void sk_unit_set_habitat(sk_unit *unit, int32_t habitat);

/* The next tick's events, climate, plants and creatures. */
void sk_unit_live(sk_unit *unit);

/* Records which species are alive at the end of this tick. */
void sk_unit_note_survivors(sk_unit *unit);

/* Adds a row of statistics for this moment, and leaves the counts running. */
void sk_unit_add_row(sk_unit *unit);
void sk_unit_restart_counts(sk_unit *unit);

/* The state, which the digest covers; then the counts since the previous sample, which depend on
 * output settings and so are left out of it. */
void sk_unit_visit(sk_unit *unit, sk_codec *codec);
void sk_unit_visit_tallies(sk_unit *unit, sk_codec *codec);

#endif
