/* What a creature is made of, and dense columns that hold many of one species. */
#ifndef SK_WORLD_POOL_H
#define SK_WORLD_POOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "skerry/kind/types.h"

#define SK_NOBODY INT64_C(-1)

/* Energy is whole, but costs may be fractions: they are counted in these parts of a unit. */
enum { SK_COST_UNIT = 1 << 16 };

/* The private bits of a body's `flags`. The gone are dead or departed, and await compaction. */
enum { SK_GONE = 1, SK_PUSHED = 4 };
enum { SK_CUES_AT = 3 }; /* from this bit on are the cues as it last met them */

/* The cold fields, which few ticks touch. The hot ones are in sk_body. */
struct sk_life {
    int64_t id, mother, father;
    uint32_t birth_island;
    uint32_t generation;
    uint32_t parent_age; /* its mother's, at its birth */
    uint32_t signature;  /* what others can tell it by; derived by its kind */
    uint32_t embryo; /* among the unborn: a mother's first, or an embryo's next; or SK_NO_SLOT */
    uint32_t due;    /* the age at which the world delivers her embryos, or SK_NEVER */
};

typedef struct {
    uint32_t count;
    uint32_t capacity;
    size_t trait_count, gene_words, label_count, mind_size; /* for each creature */
    sk_body *bodies;
    sk_life *lives;
    float *traits; /* and after a creature's any taxon; see taxa.h */
    uint64_t *genes;
    float *ancestry;
    unsigned char *minds; /* aligned to a cache line */
} sk_pool;

/* Slots past `count` are uninitialised, and take no physical memory until they are used. */
void sk_pool_reserve(sk_pool *pool, size_t capacity);

/* Copies `count` creatures within or between pools of one species. They must not overlap. */
void sk_pool_copy(sk_pool *to, uint32_t to_slot, const sk_pool *from, uint32_t from_slot,
                  uint32_t count);

/* The same, for one creature within a pool. */
void sk_pool_move(sk_pool *pool, uint32_t to_slot, uint32_t from_slot);

size_t sk_pool_creature_size(const sk_pool *pool);
void sk_pool_free(sk_pool *pool);

static inline sk_creature sk_pool_at(const sk_pool *pool, uint32_t slot)
{
    return (sk_creature){pool->bodies + slot,
                         pool->lives + slot,
                         pool->traits + slot * pool->trait_count,
                         pool->genes + slot * pool->gene_words,
                         pool->ancestry + slot * pool->label_count,
                         pool->minds + slot * pool->mind_size};
}

#endif
