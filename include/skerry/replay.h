/* Living a run again, to look at it.
 *
 * A replay is a simulation (skerry/sim.h) that keeps no statistics, lineage or snapshots, so it
 * does not grow as it goes. It gives the same bits, and takes every call of that header but those
 * for statistics and saving. Its copies are replays too. */
#ifndef SKERRY_REPLAY_H
#define SKERRY_REPLAY_H

#include "skerry/sim.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Zero it, then set what you need by name. Give one of the first three. */
typedef struct {
    const sk_simulation_options *config;
    const char *run;           /* as for sk_simulation_load; its records are not read */
    sk_simulation *simulation; /* or another replay, which is left as it is */
    /* It starts from the latest state that is to be had and is not after this: a checkpoint, the
     * simulation as it is, or the founders. Negative means the latest of all. */
    int64_t tick;
    /* A name or a number: the one island to hold. Its emigrants vanish, and nobody sets out for it.
     * NULL for all. */
    const char *island;
    bool empty; /* hold only the config, so that other replays can start from its founders */
} sk_replay_options;

sk_status sk_replay_open(const sk_replay_options *options, const sk_listener *listener,
                         sk_simulation **replay, sk_error *error);

/* For an island alone: the last tick before anyone could land who had not set out when it was
 * read. Up to there it is as in the whole run. -1 if there is no such limit. */
int64_t sk_replay_exact_until(const sk_simulation *replay);

/* What does not change. For every island `width` and `height`, or 0 if it is not held, and its
 * number of `cells`; `route_from` and `route_to` of the routes of those held, unless there are over
 * 100,000; and the opening bytes of each file that the config names, under that name. The
 * attributes name things, and describe the species. */
sk_status sk_replay_map(sk_simulation *replay, sk_table **table, sk_error *error);

typedef struct {
    const int32_t *islands; /* those to give in detail */
    size_t island_count;
    const char *column; /* of a snapshot's creatures, to give as `value`; NULL for none */
    int32_t label;      /* for "ancestry": whose share; negative for the label with the most */
    bool cells, relief;
} sk_scene_options;

/* What there is to see at this tick:
 *   for every island  `population` by species, `plant_energy` by plant, `shore`, `sea_level`, and
 *                     `serial`: an id has been given out if id / islands is below its island's
 *   over all of them  `energy_total`, `value_total` and `value_count` by species, `plants`, and
 *                     about how many `bytes` a copy takes
 *   for those chosen  `counts` of placed creatures, with each one's `id`, `x`, `y`, `heading`,
 *                     `activity`, `species` and `value`; and by rows their `cells` and `relief`
 *   for those at sea  `sea_id`, `sea_species`, `sea_from`, `sea_to` and `sea_landing` */
sk_status sk_replay_scene(sk_simulation *replay, const sk_scene_options *options, sk_table **table,
                          sk_error *error);

/* Follows this creature from now on, or nobody if `id` is negative. Gives a JSON object, for
 * sk_text_free: the `creature`, on land or at sea; its `senses` or its `voyage`; its `living`
 * parents and young; and a `diary` of what has befallen it since the previous call, if that was for
 * it too. */
sk_status sk_replay_follow(sk_simulation *replay, int64_t id, char **json, sk_error *error);

#ifdef __cplusplus
}
#endif

#endif
