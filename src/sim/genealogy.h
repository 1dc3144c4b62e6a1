/* Following the genomes of some creatures back through the lineage log, into the nodes and edges of
 * a simplified tree sequence.
 *
 * Births are given newest first. Each ancestor still to be met has a list of the tracts of its
 * haplotypes that reached the samples. At its birth, tracts that overlap have found their common
 * ancestor and become edges, and what is left goes to its parents. So time goes with the length of
 * the log, and memory only with the size of the result. */
#ifndef SK_SIM_GENEALOGY_H
#define SK_SIM_GENEALOGY_H

#include "sim/ancestors.h"
#include "sim/tract_lists.h"
#include "world/birth_log.h"

/* One that a branch got from a parent run whose log is not read. It follows those of sk_origin. */
enum { SK_TAKEN_OVER = SK_REWRITTEN + 1 };

/* Individual i has the nodes 2i, the haplotype from its mother, and 2i + 1. */
typedef struct {
    sk_descent descent;
    int32_t birth_island;
    int32_t island; /* where a sample is; for any other, where it was born */
} sk_individual;

/* Over these bases, the haplotype `child` descends from `parent`. */
typedef struct {
    int64_t left, right;
    int32_t parent, child;
} sk_edge;

typedef struct {
    int64_t length;
    sk_individual *individuals; /* the samples, and then ancestors from the youngest */
    size_t individual_count, individual_capacity;
    sk_edge *edges; /* in the order that tskit needs */
    size_t edge_count, edge_capacity;

    sk_ancestors ancestors;
    sk_tract_lists lists;   /* theirs */
    sk_tracts held, shared; /* of the haplotype in hand: its tracts, and where they overlap */
} sk_genealogy;

void sk_genealogy_init(sk_genealogy *genealogy, int64_t length);
void sk_genealogy_free(sk_genealogy *genealogy);

/* All come before any birth. */
void sk_genealogy_add_sample(sk_genealogy *genealogy, int64_t id, int32_t island);

/* No birth may come after one of an earlier sk_descent_date. A creature without a mother is a root,
 * and keeps an edge for all that descends from it. */
void sk_genealogy_add_birth(sk_genealogy *genealogy, const sk_descent *descent, int32_t island,
                            const sk_breakpoints *breakpoints);

/* Makes roots of all whose births were not given, as if they had come into being at `tick`. */
void sk_genealogy_take_over(sk_genealogy *genealogy, uint32_t tick, uint32_t island_count);

/* The tick by whose end it was there. One that is introduced comes as a tick starts and may breed
 * in it, and a parent must be older than its child. */
static inline int64_t sk_descent_date(const sk_descent *descent)
{
    return (int64_t)descent->tick - (descent->origin == SK_INTRODUCED && descent->tick > 0);
}

/* Says that this id will soon be looked for. */
SK_ALWAYS_INLINE void sk_genealogy_expect(const sk_genealogy *genealogy, int64_t id)
{
    __builtin_prefetch(&genealogy->ancestors.places[sk_ancestors_home(&genealogy->ancestors, id)]);
}

/* Says, somewhat later, that its birth will soon be given. */
SK_ALWAYS_INLINE void sk_genealogy_expect_birth(const sk_genealogy *genealogy, int64_t id)
{
    const sk_ancestor *likely =
        &genealogy->ancestors.places[sk_ancestors_home(&genealogy->ancestors, id)];
    likely += likely->id != id;
    sk_tract_list_expect(&genealogy->lists, likely->first[0]);
    sk_tract_list_expect(&genealogy->lists, likely->first[1]);
}

#endif
