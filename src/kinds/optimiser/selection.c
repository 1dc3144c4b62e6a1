/* Choosing the elites and the parents of the next generation. */
#include <math.h>
#include <stdlib.h>

#include "kinds/optimiser/optimiser.h"

typedef struct {
    double merit;
    uint32_t slot;
} ranked;

/* A tie goes to the later slot, so a child displaces an elite that is no better, and the best can
 * drift across a plateau. */
static int best_first(const void *a, const void *b)
{
    const ranked *x = a, *y = b;
    if (x->merit != y->merit) {
        return x->merit > y->merit ? -1 : 1;
    }
    return (x->slot < y->slot) - (x->slot > y->slot);
}

/* `best` has room for twice as many as are wanted, and is cut to the better half when it is full.
 */
static void find_best(const double *merits, uint32_t count, ranked *best, uint32_t wanted)
{
    uint32_t held = 0;
    double least = -INFINITY;
    for (uint32_t slot = 0; slot < count && wanted > 0; slot++) {
        if (merits[slot] >= least) {
            best[held++] = (ranked){merits[slot], slot};
        }
        if (held == 2 * wanted || slot + 1 == count) {
            qsort(best, held, sizeof *best, best_first);
            held = wanted;
            least = best[wanted - 1].merit;
        }
    }
}

/* Turns merits into the total of each and all before it. If all are 0, all count alike. */
static void accumulate(const sk_population *population, double *merits, uint32_t count)
{
    double most = 0, total = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        if (merits[slot] < 0) {
            sk_hook_fail("the fitness function %s gave %g on island %u, but \"proportional\" "
                         "selection needs 0 or more; use \"tournament\"",
                         sk_optimiser_of(population)->fitness, merits[slot],
                         sk_island_index(population));
        }
        most = merits[slot] > most ? merits[slot] : most;
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        merits[slot] = total += most > 0 ? merits[slot] / most : 1;
    }
}

static uint32_t draw_in_proportion(const double *totals, uint32_t count, sk_random *random)
{
    double drawn = sk_random_unit(random) * totals[count - 1];
    uint32_t low = 0;
    for (; count > 1; count -= count / 2) {
        low += (totals[low + count / 2 - 1] <= drawn) * (count / 2);
    }
    return low;
}

static uint32_t draw_parent(const sk_optimiser *settings, const double *merits, uint32_t count,
                            sk_random *random)
{
    if (settings->selection == SK_IN_PROPORTION) {
        return draw_in_proportion(merits, count, random);
    }
    uint32_t winner = sk_random_below(random, count);
    for (int32_t i = 1; i < settings->tournament; i++) {
        uint32_t rival = sk_random_below(random, count);
        winner = merits[rival] > merits[winner] ? rival : winner;
    }
    return winner;
}

static void draw_couples(const sk_population *population, double *merits, sk_couple *couples,
                         uint32_t wanted)
{
    const sk_optimiser *settings = sk_optimiser_of(population);
    uint32_t count = sk_living_count(population);
    sk_random *random = sk_creature_stream(population);
    bool sexual = sk_is_sexual(sk_species_of(population));
    if (settings->selection == SK_IN_PROPORTION) {
        accumulate(population, merits, count);
    }
    for (uint32_t i = 0; i < wanted; i++) {
        couples[i].mother = draw_parent(settings, merits, count, random);
        couples[i].father =
            sexual ? draw_parent(settings, merits, count, random) : couples[i].mother;
    }
}

/* An elite goes on as its own first child, so ledgers and lineages need no special case. */
void sk_select_and_breed(sk_population *population)
{
    const sk_optimiser *settings = sk_optimiser_of(population);
    uint32_t count = sk_living_count(population), young = (uint32_t)settings->size;
    uint32_t elites = (uint32_t)sk_min(settings->elites, count);
    double *merits =
        sk_population_scratch(population, count * sizeof(double) + elites * (2 * sizeof(ranked)));
    ranked *best = (ranked *)(merits + count);
    for (uint32_t slot = 0; slot < count; slot++) {
        const sk_candidate *candidate = sk_mind_at(population, slot);
        merits[slot] = sk_merit(settings, candidate->fitness);
    }
    find_best(merits, count, best, elites);
    sk_couple *couples = sk_generation_couples(population, young);
    for (uint32_t i = 0; i < elites; i++) {
        couples[i] = (sk_couple){best[i].slot, best[i].slot};
        ((sk_candidate *)sk_mind_at(population, best[i].slot))->is_elite = true;
    }
    draw_couples(population, merits, couples + elites, young - elites);
    sk_generation_replace(population, couples, young);
}
