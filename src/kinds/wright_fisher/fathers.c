/* Drawing until a father fits would take as many draws as there are taxa, so parents are sorted. */
#include "kinds/wright_fisher/fathers.h"

#include <stdlib.h>

#include "world/taxa.h"

enum { DIGIT_BITS = 9, DIGITS = 1 << DIGIT_BITS };
_Static_assert(SK_MOST_TAXA <= DIGITS * DIGITS, "two passes sort them");

typedef struct {
    uint32_t first, count; /* in the order */
} span;

typedef struct {
    uint32_t *order; /* slots, by taxon */
    span *kin;       /* for each slot, its taxon's */
    double *reach;   /* along the order, starting again with each taxon; NULL if all are as fit */
} sorted_parents;

/* `from` is NULL for the slots in their own order. */
static void sort_by_digit(const sk_population *population, const uint32_t *from, uint32_t *to,
                          unsigned shift)
{
    uint32_t starts[DIGITS + 1] = {0};
    for (uint32_t slot = 0; slot < population->acting; slot++) {
        starts[(sk_taxon_at(population, slot) >> shift) % DIGITS + 1]++;
    }
    for (uint32_t digit = 0; digit < DIGITS; digit++) {
        starts[digit + 1] += starts[digit];
    }
    for (uint32_t i = 0; i < population->acting; i++) {
        uint32_t slot = from ? from[i] : i;
        to[starts[(sk_taxon_at(population, slot) >> shift) % DIGITS]++] = slot;
    }
}

static sorted_parents sort_parents(const sk_population *population, const sk_parent_lot *lots)
{
    uint32_t count = population->acting;
    sorted_parents all = {sk_alloc(2 * (size_t)count, sizeof *all.order)};
    all.kin = sk_alloc(count, sizeof *all.kin);
    all.reach = lots ? sk_alloc(count, sizeof *all.reach) : NULL;
    sort_by_digit(population, NULL, all.order + count, 0);
    sort_by_digit(population, all.order + count, all.order, DIGIT_BITS);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sk_same_taxon(population, all.order[first], all.order[end])) {
            end++;
        }
        double total = 0;
        for (uint32_t i = first; i < end; i++) {
            uint32_t slot = all.order[i];
            all.kin[slot] = (span){first, end - first};
            if (lots) {
                all.reach[i] = total += lots[slot].reach - (slot > 0 ? lots[slot - 1].reach : 0);
            }
        }
    }
    return all;
}

static uint32_t draw_among(const sorted_parents *all, span kin, sk_random *random)
{
    if (!all->reach) {
        return all->order[kin.first + sk_random_below(random, kin.count)];
    }
    uint32_t low = kin.first;
    uint32_t high = kin.first + kin.count - 1;
    double drawn = sk_random_unit(random) * all->reach[high];
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (all->reach[middle] > drawn) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return all->order[low];
}

void sk_fathers_match(const sk_population *population, const sk_parent_lot *lots,
                      sk_couple *couples, uint32_t count, sk_random *random)
{
    sorted_parents all = sort_parents(population, lots);
    for (sk_couple *couple = couples; couple < couples + count; couple++) {
        if (!sk_same_taxon(population, couple->mother, couple->father)) {
            couple->father = draw_among(&all, all.kin[couple->mother], random);
        }
    }
    free(all.order);
    free(all.kin);
    free(all.reach);
}
