/* A set of islands in memory, and the one loop that takes them through ticks. A rank of a run, an
 * assay and a live simulation each drive one. */
#ifndef SK_SIM_SIM_H
#define SK_SIM_SIM_H

#include "archipelago/deme.h"
#include "sim/timing.h"

typedef struct {
    _Alignas(SK_CACHE_LINE) sk_buffer migrants;
    double steps, nudge_at; /* in this stretch */
    double mark;            /* its seconds of work when its last island was done */
} sk_sim_room;

typedef struct {
    const sk_plan *plan;
    sk_deme *demes; /* in island order; all of the plan's, or only some */
    uint32_t count;
    uint32_t threads; /* that may step it; 0 is 1 */
    int64_t tick;
    double steps;       /* creature-steps since it was made */
    bool closed;        /* nobody leaves and no rows are taken, as in an assay */
    bool unsampled;     /* no rows are taken, as in a replay */
    bool always_shares; /* it uses its threads however little the work, as in a search for races */
    sk_sim_room *rooms; /* working room, for each thread */
    uint32_t room_count;
    sk_buffer sizes; /* likewise: a byte for each island */
} sk_sim;

/* What the driver of some of the islands supplies. Each member may be NULL. */
typedef struct {
    void *context;
    sk_timing *timing;
    /* About once a millisecond. */
    void (*nudge)(void *context);
    /* An island has been taken through the stretch, but for the last tick's landings, in so many
     * seconds of all threads' work. This alone may be called on any thread. */
    void (*island_done)(void *context, sk_deme *deme, double seconds);
    /* Takes a migrant to an island that is not here, as its ticket and then its packed form. */
    void (*forward)(void *context, const sk_ticket *ticket, const char *parcel, size_t size);
    /* All islands have lived `tick`. Everyone who lands at it must now be delivered. */
    void (*exchange)(void *context, int64_t tick);
} sk_driver;

/* Makes room for `count` islands. Each is then added, in order, ready to be founded or read. */
void sk_sim_init(sk_sim *sim, const sk_plan *plan, uint32_t count);
sk_deme *sk_sim_add(sk_sim *sim, uint32_t island);

/* Both at once, for all of the plan's islands. */
void sk_sim_init_whole(sk_sim *sim, const sk_plan *plan);

/* Safe on {0}. */
void sk_sim_free(sk_sim *sim);

/* The deme of an island; NULL if it is not here. */
sk_deme *sk_sim_deme(const sk_sim *sim, uint32_t island);

/* Has the islands keep their births from now on, in island->log. */
void sk_sim_log_descent(const sk_sim *sim);

/* Brings the islands to the end of tick 0. */
void sk_sim_found(sk_sim *sim);

/* Makes islands that were read from another run's checkpoint the start of this run (see
 * sk_deme_branch); and then takes the row, if one is due, of the tick that they start from. */
void sk_sim_branch(sk_sim *sim);
void sk_sim_open_branch(sk_sim *sim);

/* Runs one stretch of ticks: up to `until`, or to the next departure if that is sooner. `driver`
 * may be NULL if all the islands are here. */
void sk_sim_step(sk_sim *sim, int64_t until, const sk_driver *driver);

/* Lands whoever is due, and takes the tick's row if there is one. `timing` may be NULL. */
void sk_sim_end_tick(const sk_sim *sim, sk_deme *deme, sk_timing *timing);

/* Hands migrants, as sk_harbour_depart wrote them, to their harbours. */
void sk_sim_deliver(sk_sim *sim, const char *parcels, size_t size, const sk_driver *driver);

/* The creatures on land. */
int64_t sk_sim_population(const sk_sim *sim);

/* A run's digest hashes its islands' in order, starting from 0. */
uint64_t sk_digest_add(uint64_t digest, uint64_t island_digest);

/* Of a sim that has all the islands. */
uint64_t sk_sim_digest(const sk_sim *sim);

#endif
