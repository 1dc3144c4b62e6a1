#include "sim/genealogy.h"

#include <stdlib.h>

#include "base/maths.h"
#include "world/pool.h"

/* Lists are nearly always shorter than this, and qsort costs more than all the rest. */
enum { FEW = 48 };

/* The `left` of a tract that only says that its haplotype is the sample `node`. */
enum { SAMPLE_MARK = -1 };

enum { NO_NODE = -1 };

static inline sk_tract *extend(sk_tracts *list)
{
    if (list->count == list->capacity) {
        list->items = sk_reserve(list->items, &list->capacity, list->count + 1, sizeof(sk_tract));
    }
    return &list->items[list->count++];
}

void sk_genealogy_init(sk_genealogy *genealogy, int64_t length)
{
    *genealogy = (sk_genealogy){length};
    sk_ancestors_init(&genealogy->ancestors);
    sk_tract_lists_init(&genealogy->lists);
}

void sk_genealogy_free(sk_genealogy *genealogy)
{
    free(genealogy->individuals);
    free(genealogy->edges);
    sk_ancestors_free(&genealogy->ancestors);
    sk_tract_lists_free(&genealogy->lists);
    free(genealogy->held.items);
    free(genealogy->shared.items);
    *genealogy = (sk_genealogy){0};
}

static inline void push(sk_genealogy *self, uint32_t *list, int64_t left, int64_t right,
                        int32_t node)
{
    sk_tract_push(&self->lists, list, (sk_tract){left, right, node});
}

/* Returns its first node. */
static int32_t add_individual(sk_genealogy *self, sk_individual individual)
{
    if (self->individual_count >= INT32_MAX / 2) {
        sk_fatal("the tree sequence would have more nodes than tskit can hold");
    }
    self->individuals = sk_reserve(self->individuals, &self->individual_capacity,
                                   self->individual_count + 1, sizeof individual);
    self->individuals[self->individual_count] = individual;
    return (int32_t)(2 * self->individual_count++);
}

void sk_genealogy_add_sample(sk_genealogy *genealogy, int64_t id, int32_t island)
{
    int32_t node = add_individual(genealogy, (sk_individual){{id}, island, island});
    sk_ancestor *sample = sk_ancestors_get(&genealogy->ancestors, id);
    for (int side = 0; side < 2; side++) {
        push(genealogy, &sample->first[side], SAMPLE_MARK, SAMPLE_MARK, node + side);
    }
}

static int by_left(const void *first, const void *second)
{
    const sk_tract *a = first, *b = second;
    return (a->left > b->left) - (a->left < b->left);
}

static void sort_few(sk_tract *tracts, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        sk_tract tract = tracts[i];
        size_t place = i;
        for (; place > 0 && tracts[place - 1].left > tract.left; place--) {
            tracts[place] = tracts[place - 1];
        }
        tracts[place] = tract;
    }
}

/* Empties a list into `held`, in order along the genome. */
static void hold(sk_genealogy *self, uint32_t list)
{
    sk_tracts *held = &self->held;
    sk_tract_list_take(&self->lists, list, held);
    if (held->count <= FEW) {
        sort_few(held->items, held->count);
    } else {
        qsort(held->items, held->count, sizeof *held->items, by_left);
    }
}

static void find_overlaps(const sk_tracts *held, sk_tracts *shared)
{
    int64_t reach = held->items[0].right;
    shared->count = 0;
    for (const sk_tract *next = held->items + 1; next < held->items + held->count; next++) {
        if (next->left < reach) {
            int64_t right = sk_min(reach, next->right);
            sk_tract *last = shared->count > 0 ? &shared->items[shared->count - 1] : NULL;
            if (last && last->right >= next->left) {
                last->right = sk_max(last->right, right);
            } else {
                *extend(shared) = (sk_tract){next->left, right};
            }
        }
        reach = sk_max(reach, next->right);
    }
}

/* How one haplotype came from a parent's two. */
typedef struct {
    uint32_t *lists; /* the parent's; NULL for a root */
    const int64_t *at;
    int32_t count;
    int32_t first; /* the parent's haplotype before any breakpoint */
} gamete;

static inline void pass_up(sk_genealogy *self, const gamete *from, int64_t left, int64_t right,
                           int32_t node)
{
    if (!from->lists) {
        return;
    }
    int32_t passed = 0;
    for (int32_t i = 0; i < from->count; i++) {
        passed += from->at[i] <= left;
    }
    for (; passed < from->count && from->at[passed] < right; left = from->at[passed++]) {
        push(self, &from->lists[(from->first + passed) & 1], left, from->at[passed], node);
    }
    push(self, &from->lists[(from->first + passed) & 1], left, right, node);
}

static int by_child(const void *first, const void *second)
{
    const sk_edge *a = first, *b = second;
    return a->child != b->child ? (a->child > b->child) - (a->child < b->child)
                                : (a->left > b->left) - (a->left < b->left);
}

/* Sorts the newest edges, which have one parent, and joins those that touch. */
static void tidy_edges(sk_genealogy *self, size_t first)
{
    sk_edge *edges = self->edges;
    if (self->edge_count - first < 2) {
        return;
    }
    qsort(edges + first, self->edge_count - first, sizeof *edges, by_child);
    size_t last = first;
    for (size_t i = first + 1; i < self->edge_count; i++) {
        if (edges[i].child == edges[last].child && edges[i].left == edges[last].right) {
            edges[last].right = edges[i].right;
        } else {
            edges[++last] = edges[i];
        }
    }
    self->edge_count = last + 1;
}

static void add_edge(sk_genealogy *self, sk_edge edge)
{
    if (self->edge_count >= INT32_MAX) {
        sk_fatal("the tree sequence would have more edges than tskit can hold");
    }
    self->edges = sk_reserve(self->edges, &self->edge_capacity, self->edge_count + 1, sizeof edge);
    self->edges[self->edge_count++] = edge;
}

/* What lies within the shared tracts ends at `node`, and the rest passes by. */
static void divide(sk_genealogy *self, const gamete *from, sk_tract tract, const sk_tract *shared,
                   int32_t node)
{
    const sk_tract *end = self->shared.items + self->shared.count;
    for (; shared < end && shared->left < tract.right; shared++) {
        if (tract.left < shared->left) {
            pass_up(self, from, tract.left, shared->left, tract.node);
        }
        add_edge(self, (sk_edge){sk_max(tract.left, shared->left),
                                 sk_min(tract.right, shared->right), node, tract.node});
        tract.left = shared->right;
    }
    if (tract.left < tract.right) {
        pass_up(self, from, tract.left, tract.right, tract.node);
    }
}

static void coalesce(sk_genealogy *self, const gamete *from, int32_t node)
{
    const sk_tract *shared = self->shared.items, *end = shared + self->shared.count;
    size_t first_edge = self->edge_count;
    for (size_t i = 0; i < self->held.count; i++) {
        sk_tract tract = self->held.items[i];
        while (shared < end && shared->right <= tract.left) {
            shared++;
        }
        if (tract.left != SAMPLE_MARK) {
            divide(self, from, tract, shared, node);
        }
    }
    tidy_edges(self, first_edge);
    for (shared = self->shared.items; shared < end; shared++) {
        pass_up(self, from, shared->left, shared->right, node);
    }
}

/* Tracts that a crossover parted may meet again, and go on as one. */
static void pass_all_up(sk_genealogy *self, const gamete *from)
{
    const sk_tract *end = self->held.items + self->held.count;
    for (const sk_tract *tract = self->held.items; tract < end; tract++) {
        int64_t left = tract->left;
        while (tract + 1 < end && tract[1].left == tract->right && tract[1].node == tract->node) {
            tract++;
        }
        pass_up(self, from, left, tract->right, tract->node);
    }
}

/* A clone has each of its mother's haplotypes on the side where she has it. */
static gamete gamete_of(sk_genealogy *self, const sk_descent *descent,
                        const sk_breakpoints *breakpoints, int side)
{
    if (descent->mother < 0) {
        return (gamete){0};
    }
    if (descent->father < 0) {
        return (gamete){sk_ancestors_get(&self->ancestors, descent->mother)->first, .first = side};
    }
    int64_t parent = side ? descent->father : descent->mother;
    return (gamete){sk_ancestors_get(&self->ancestors, parent)->first,
                    breakpoints->at + (side ? breakpoints->counts[0] : 0),
                    breakpoints->counts[side]};
}

/* A sample, or a root, is a node all along its haplotype. Others are only where lines meet. */
static void find_shared(sk_genealogy *self, bool whole)
{
    if (whole) {
        self->shared.count = 0;
        *extend(&self->shared) = (sk_tract){0, self->length};
    } else {
        find_overlaps(&self->held, &self->shared);
    }
}

void sk_genealogy_add_birth(sk_genealogy *genealogy, const sk_descent *descent, int32_t island,
                            const sk_breakpoints *breakpoints)
{
    sk_ancestor ancestor;
    if (descent->origin == SK_REWRITTEN ||
        !sk_ancestors_take(&genealogy->ancestors, descent->id, &ancestor)) {
        return;
    }
    int32_t nodes = NO_NODE;
    for (int side = 0; side < 2; side++) {
        if (!ancestor.first[side]) {
            continue;
        }
        hold(genealogy, ancestor.first[side]);
        bool is_sample = genealogy->held.items[0].left == SAMPLE_MARK;
        if (is_sample) {
            nodes = genealogy->held.items[0].node - side;
            genealogy->individuals[nodes / 2].descent = *descent;
            genealogy->individuals[nodes / 2].birth_island = island;
        }
        gamete from = gamete_of(genealogy, descent, breakpoints, side);
        find_shared(genealogy, is_sample || !from.lists);
        if (genealogy->shared.count == 0) {
            pass_all_up(genealogy, &from);
            continue;
        }
        if (nodes == NO_NODE) {
            nodes = add_individual(genealogy, (sk_individual){*descent, island, island});
        }
        coalesce(genealogy, &from, nodes + side);
    }
}

static int by_id(const void *first, const void *second)
{
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

void sk_genealogy_take_over(sk_genealogy *genealogy, uint32_t tick, uint32_t island_count)
{
    const sk_ancestors *ancestors = &genealogy->ancestors;
    int64_t *ids = sk_alloc(ancestors->count, sizeof *ids);
    size_t count = 0;
    for (size_t i = 0; i < ancestors->capacity; i++) {
        if (ancestors->places[i].id >= 0) {
            ids[count++] = ancestors->places[i].id;
        }
    }
    qsort(ids, count, sizeof *ids, by_id);
    for (size_t i = 0; i < count; i++) {
        sk_descent root = {ids[i], SK_NOBODY, SK_NOBODY, tick, .origin = SK_TAKEN_OVER};
        sk_genealogy_add_birth(genealogy, &root, (int32_t)(ids[i] % island_count),
                               &(sk_breakpoints){{0}});
    }
    free(ids);
}
