#include "world/pool.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/short_copy.h"

enum { COLUMNS = 6 };

typedef struct {
    void *data;
    size_t width; /* bytes for each creature */
} column;

static void list_columns(const sk_pool *pool, column columns[COLUMNS])
{
    columns[0] = (column){pool->bodies, sizeof(sk_body)};
    columns[1] = (column){pool->lives, sizeof(sk_life)};
    columns[2] = (column){pool->traits, pool->trait_count * sizeof(float)};
    columns[3] = (column){pool->genes, pool->gene_words * sizeof(uint64_t)};
    columns[4] = (column){pool->ancestry, pool->label_count * sizeof(float)};
    columns[5] = (column){pool->minds, pool->mind_size};
}

size_t sk_pool_creature_size(const sk_pool *pool)
{
    column columns[COLUMNS];
    list_columns(pool, columns);
    size_t size = 0;
    for (int i = 0; i < COLUMNS; i++) {
        size += columns[i].width;
    }
    return size;
}

static void *grown(column old, size_t count, size_t capacity)
{
    void *data = sk_alloc_aligned(capacity, old.width);
    /* Room is asked for twice the population and half as much again is given, so a third is used.
     */
    sk_advise_dense(data, capacity / 3 * old.width);
    if (count > 0) {
        memcpy(data, old.data, count * old.width);
    }
    free(old.data);
    return data;
}

void sk_pool_reserve(sk_pool *pool, size_t capacity)
{
    if (capacity <= pool->capacity) {
        return;
    }
    capacity += capacity / 2 + 4;
    column columns[COLUMNS];
    list_columns(pool, columns);
    pool->bodies = grown(columns[0], pool->count, capacity);
    pool->lives = grown(columns[1], pool->count, capacity);
    pool->traits = grown(columns[2], pool->count, capacity);
    pool->genes = grown(columns[3], pool->count, capacity);
    pool->ancestry = grown(columns[4], pool->count, capacity);
    pool->minds = grown(columns[5], pool->count, capacity);
    pool->capacity = (uint32_t)capacity;
}

void sk_pool_copy(sk_pool *to, uint32_t to_slot, const sk_pool *from, uint32_t from_slot,
                  uint32_t count)
{
    column targets[COLUMNS];
    column sources[COLUMNS];
    list_columns(to, targets);
    list_columns(from, sources);
    for (int i = 0; i < COLUMNS; i++) {
        size_t width = targets[i].width;
        memcpy((char *)targets[i].data + to_slot * width,
               (const char *)sources[i].data + from_slot * width, count * width);
    }
}

void sk_pool_move(sk_pool *pool, uint32_t to_slot, uint32_t from_slot)
{
    sk_creature to = sk_pool_at(pool, to_slot), from = sk_pool_at(pool, from_slot);
    *to.body = *from.body;
    *to.life = *from.life;
    sk_copy_short((char *)to.traits, (char *)from.traits, pool->trait_count * sizeof(float));
    sk_copy_short((char *)to.genes, (char *)from.genes, pool->gene_words * sizeof(uint64_t));
    sk_copy_short((char *)to.ancestry, (char *)from.ancestry, pool->label_count * sizeof(float));
    sk_copy_short(to.mind, from.mind, pool->mind_size);
}

void sk_pool_free(sk_pool *pool)
{
    column columns[COLUMNS];
    list_columns(pool, columns);
    for (int i = 0; i < COLUMNS; i++) {
        free(columns[i].data);
    }
    *pool = (sk_pool){0};
}
