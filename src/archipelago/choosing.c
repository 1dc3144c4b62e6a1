#include "archipelago/choosing.h"

#include <stdlib.h>

typedef struct {
    uint32_t *slots;
    size_t count, capacity;
} party;

static void join(party *leaving, uint32_t slot)
{
    if (leaving->count == leaving->capacity) {
        leaving->slots =
            sk_reserve(leaving->slots, &leaving->capacity, leaving->count + 1, sizeof slot);
    }
    leaving->slots[leaving->count++] = slot;
}

static void choose_by_chance(party *leaving, uint32_t count, double probability, sk_random *random)
{
    size_t expected = (size_t)(count * probability);
    leaving->slots = sk_reserve(NULL, &leaving->capacity, expected, sizeof *leaving->slots);
    double scale = sk_random_gap_scale(probability);
    uint64_t slot = sk_random_scaled_gap(random, scale);
    for (; slot < count; slot += 1 + (uint64_t)sk_random_scaled_gap(random, scale)) {
        join(leaving, (uint32_t)slot);
    }
}

static void choose_by_trait(party *leaving, const sk_population *population, sk_random *random)
{
    for (uint32_t slot = 0; slot < population->living.count; slot++) {
        if (sk_random_chance(random, sk_traits_at(population, slot)[SK_DISPERSAL])) {
            join(leaving, slot);
        }
    }
}

static int by_key(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a;
    uint64_t y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* Gives the party's places to those who rank first. Ties go by a drawn order. */
static void replace_by_rank(party *leaving, const sk_population *population, sk_choice choice,
                            sk_random *random)
{
    uint32_t count = population->living.count;
    uint32_t *order = sk_alloc(count, sizeof *order);
    uint64_t *keys = sk_alloc(count, sizeof *keys);
    for (uint32_t slot = 0; slot < count; slot++) {
        order[slot] = slot;
    }
    sk_random_shuffle(random, order, count);
    for (uint32_t i = 0; i < count; i++) {
        const sk_body *body = sk_body_at(population, order[i]);
        uint32_t rank = choice == SK_CHOOSE_YOUNG ? body->age : UINT32_MAX - (uint32_t)body->energy;
        keys[i] = (uint64_t)rank << 32 | i;
    }
    qsort(keys, count, sizeof *keys, by_key);
    for (size_t i = 0; i < leaving->count; i++) {
        leaving->slots[i] = order[(uint32_t)keys[i]];
    }
    free(keys);
    free(order);
}

uint32_t *sk_choose_migrants(const sk_population *population, const sk_migration *migration,
                             sk_random *random, uint32_t *count)
{
    party leaving = {0};
    sk_choice choice = (sk_choice)migration->choose;
    if (choice == SK_CHOOSE_EVOLVED) {
        choose_by_trait(&leaving, population, random);
    } else {
        choose_by_chance(&leaving, population->living.count, migration->probability, random);
        if (choice != SK_CHOOSE_RANDOM && leaving.count > 0) {
            replace_by_rank(&leaving, population, choice, random);
        }
    }
    *count = (uint32_t)leaving.count;
    return leaving.slots;
}
