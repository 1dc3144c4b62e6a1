/* A deme is an island with its harbour and its conditions: all that moves between ranks as one.
 * sim/sim.c takes it through ticks.
 */
#ifndef SK_ARCHIPELAGO_DEME_H
#define SK_ARCHIPELAGO_DEME_H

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
} sk_deme;

/* Makes a deme ready for sk_deme_found or for reading. It must not move. */
void sk_deme_init(sk_deme *deme, const sk_plan *plan, uint32_t index);
void sk_deme_free(sk_deme *deme);

/* Gives it its terrain, founders and the events of tick 0. */
void sk_deme_found(sk_deme *deme);

/* Makes a deme that was read from another run's checkpoint the start of this run: it gets new
 * streams, and its creatures count as introduced. */
void sk_deme_branch(sk_deme *deme);

/* Gives the island a habitat, or SK_NO_HABITAT, as a cycle would: with what events have changed. */
void sk_deme_set_habitat(sk_deme *deme, int32_t habitat);

/* The next tick's events, arrivals from the mainland, climate, plants and creatures. */
void sk_deme_live(sk_deme *deme);

/* Records which species and taxa are alive at the end of this tick. */
void sk_deme_note_survivors(sk_deme *deme);

/* Adds the row of statistics that is due at this tick, and restarts the counts that it has. */
void sk_deme_sample(sk_deme *deme);

/* Adds a row with every variable, and leaves the counts running. */
void sk_deme_add_closing_row(sk_deme *deme);

/* About how much memory its grid and creatures take. */
double sk_deme_bytes(const sk_deme *deme);

/* The state, which the digest covers; then the counts since the previous sample, which depend on
 * output settings and so are left out of it. */
void sk_deme_visit(sk_deme *deme, sk_codec *codec);
void sk_deme_visit_tallies(sk_deme *deme, sk_codec *codec);

#endif
