/* Descent in a replay (skerry/replay.h) of all the islands.
 *
 * A genome has one parent: the mother, or the donor of a genome that replaced a creature's own. A
 * first replay finds the ancestors, and a second takes their genomes. A copy of a replay has
 * neither its pedigree nor its chosen creatures. */
#ifndef SKERRY_DESCENT_H
#define SKERRY_DESCENT_H

#include "skerry/replay.h"

#ifdef __cplusplus
extern "C" {
#endif

/* From now on keeps the ancestors of a species' living, who may be on land or at sea. */
sk_status sk_replay_keep_pedigree(sk_simulation *replay, const char *species, sk_error *error);

/* The line of one who is alive, oldest first; or, if `id` is negative, of the one of the highest
 * generation. Its arrays are `id`, `parent`, `tick`, `island` and `origin`, as in the lineage log.
 * The attribute `start` is the ancestor that was alive when the pedigree began, or -1; and `held`
 * is the pedigree's number of entries. */
sk_status sk_replay_line(sk_simulation *replay, int64_t id, sk_table **table, sk_error *error);

/* The `id` of each who was alive at `tick`, and from whose genome of that time one of the living
 * descends. The attributes count the `survivors`, and sum their `generations`. The pedigree then
 * begins at that tick. */
sk_status sk_replay_ancestors(sk_simulation *replay, int64_t tick, sk_table **table,
                              sk_error *error);

/* Chooses the creatures whose genomes are logged from now on. Gives a JSON object, for
 * sk_text_free, of two lists. `living` has the `island` and `creature` of those of them who are
 * alive, and their `parts` if the kind has knockouts. `logged` has the `tick`, `parent` and
 * `creature` for each genome that those chosen by the previous call have got since. A `creature`
 * has only what is heritable. */
sk_status sk_replay_genomes(sk_simulation *replay, const int64_t *ids, size_t count, char **json,
                            sk_error *error);

/* Zero it, then set what you need by name. All but the first two are as for an assay. */
typedef struct {
    const char *species;
    int64_t id; /* negative only to check the rest */
    int32_t sample, duration, repeats;
    uint64_t seed;
} sk_replay_knockout_options;

/* Silences each part of a living creature in turn, on its island as that is now. Gives a JSON
 * object, for sk_text_free, whose `parts` have each one's `sort`, `name` and `effect`, and whether
 * it `matters`. */
sk_status sk_replay_knockouts(sk_simulation *replay, const sk_replay_knockout_options *options,
                              char **json, sk_error *error);

/* Goes on under the config of `branch`, which may be empty, as `skerry run --from` did. The replay
 * must be in the state from which that branch started. */
sk_status sk_replay_branch(sk_simulation *replay, sk_simulation *branch, sk_error *error);

#ifdef __cplusplus
}
#endif

#endif
