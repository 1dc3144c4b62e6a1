/* An island's parameters, habitat and route weights, as events have left them.
 *
 * They are a function of the config, the island, the tick and the firings of events with a `when`.
 * Only those firings are stored: a resume, a branch and an assay all work the rest out again. */
#ifndef SK_ARCHIPELAGO_CONDITIONS_H
#define SK_ARCHIPELAGO_CONDITIONS_H

#include "archipelago/event_queue.h"
#include "archipelago/firings.h"
#include "archipelago/plan.h"

/* What has changed since whoever uses the conditions last cleared this. */
typedef struct {
    bool world, migration, routes;
    uint32_t species; /* a bit for each */
} sk_changed;

typedef struct {
    const sk_plan *plan;
    uint32_t island;
    int64_t tick; /* events up to here have been applied */
    int32_t habitat;
    sk_event_queue queue; /* the events after `tick` */
    sk_sparse values;     /* for each parameter that an event has set: an sk_value */
    sk_sparse origins;    /* for each change whose ramp has started: the double that it left */
    double *weights;      /* for each route out; NULL until an event changes one */
    sk_firings firings;
    int64_t last_ramp; /* the tick at which one last started, or -1 */
    bool hopeful;      /* for a check: skipping takes every `when` to hold */
    sk_changed changed;
} sk_conditions;

/* As they are before the events of tick 0. */
void sk_conditions_init(sk_conditions *conditions, const sk_plan *plan, uint32_t island);
void sk_conditions_free(sk_conditions *conditions);

/* Puts the island in a habitat, or SK_NO_HABITAT, with what events have made of that by now. */
void sk_conditions_move(sk_conditions *conditions, int32_t habitat);

/* Applies one event that falls at `tick`. One that acts on creatures changes nothing here. */
void sk_conditions_apply(sk_conditions *conditions, const sk_event *event, int64_t tick);

/* Applies all events up to and including `tick`, in a time that does not grow with it. Of those
 * with a `when`, it applies the firings. */
void sk_conditions_skip_to(sk_conditions *conditions, int64_t tick);

/* The world as it would be on this island now, in a habitat that it can have or SK_NO_HABITAT. */
void sk_conditions_world(const sk_conditions *conditions, int32_t habitat, sk_world *world);

/* Gives `world` the sea level and uplift that the events of tick 0 leave on an island. */
void sk_conditions_first_sea(const sk_plan *plan, uint32_t island, sk_world *world);

sk_migration sk_conditions_migration(const sk_conditions *conditions, uint32_t species);

/* Room for an island's own copy of a species, with its kind's settings. Release it with free(). */
sk_species *sk_species_room(const sk_species *species);

/* Fills such room with the species as it is here and now, and configures it. */
sk_status sk_conditions_species(const sk_conditions *conditions, uint32_t species, sk_species *room,
                                sk_error *error);

#endif
