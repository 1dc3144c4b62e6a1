/* Who descends from whom: the lineage log, less the lines that have died out.
 *
 * An entry is a genome that a creature held, and has one parent: the mother, or the donor of a
 * genome that replaced its own. Entries are in an order in which they could have happened, so one
 * pass from the last to the first finds all the ancestors of any creatures. */
#ifndef SK_SIM_PEDIGREE_H
#define SK_SIM_PEDIGREE_H

#include "sim/table.h"

typedef struct {
    int64_t id, parent;
    uint32_t tick, island;
    uint8_t origin; /* an sk_origin */
} sk_pedigree_entry;

typedef struct {
    uint32_t species;
    uint64_t kin; /* a bit for each species that could pass it a genome */
    sk_pedigree_entry *entries;
    size_t count, capacity;
    size_t prune_at;
    int64_t since; /* it has the entries after this tick */
} sk_pedigree;

/* Starts from the sim as it is. The islands must log their descents from now on. */
sk_pedigree *sk_pedigree_new(const sk_sim *sim, uint32_t species);

/* Safe on NULL. */
void sk_pedigree_free(sk_pedigree *pedigree);

/* Adds the islands' logs, which must be of one stretch, and which the caller then empties. */
void sk_pedigree_extend(sk_pedigree *pedigree, const sk_sim *sim);

/* These give the tables of sk_replay_line and sk_replay_ancestors. */
sk_status sk_pedigree_line(const sk_pedigree *pedigree, const sk_sim *sim, int64_t id,
                           sk_table **table, sk_error *error);
sk_table *sk_pedigree_ancestors(sk_pedigree *pedigree, const sk_sim *sim, int64_t tick);

#endif
