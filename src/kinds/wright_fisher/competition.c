/* With g for the bell, and all lengths in widths, two creatures at offsets x and y from centres
 * that are D apart have g(D + x - y) = the sum over j and k of g^(j+k)(D) x^j (-y)^k / j! k!. */
#include "kinds/wright_fisher/competition.h"

#include <math.h>
#include <stdlib.h>

const sk_field sk_competition_fields[] = {
    {SK_FIELD(sk_competition, trait, SK_TEXT), NULL,
     "The trait in which the alike compete most. By default all compete equally."},
    {SK_FIELD(sk_competition, width, SK_REAL), "1",
     "Two creatures compete by a bell of this standard deviation in the gap between their traits.",
     1e-6, SK_LARGEST_TRAIT, NULL, SK_LIVE},
    {0}};

enum { TERMS = SK_COMPETITION_TERMS, REACH = SK_COMPETITION_REACH, NEIGHBOURS = 2 * REACH + 1 };

static const double BOX = 0.5;

static const double OVER_FACTORIAL[TERMS] = {
    1,         1,          1.0 / 2,     1.0 / 6,      1.0 / 24,      1.0 / 120,
    1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800};

typedef struct {
    double number;         /* whole; a double, since narrow boxes can be very many */
    uint32_t first, end;   /* in the order of the trait */
    double moments[TERMS]; /* the sums of (-y)^k / k! */
} box;

/* Boxes are opened in order, and only those within reach of the one in hand are kept. */
typedef struct {
    uint32_t count;
    double *places; /* in boxes, rising; an opened box's are offsets from its centre, in widths */
    box boxes[NEIGHBOURS];
    uint32_t opened, boxed; /* how many boxes, and how many creatures in them */
} sweep;

/* They are Hermite polynomials times the bell, and follow the same recurrence. */
static const void *tabulate_derivatives(const sk_model *model)
{
    double(*rows)[TERMS] = sk_model_alloc(model, NEIGHBOURS, sizeof *rows);
    for (int apart = -REACH; apart <= REACH; apart++) {
        double distance = apart * BOX;
        double *row = rows[apart + REACH];
        row[0] = sk_exp(-distance * distance / 2);
        row[1] = -distance * row[0];
        for (int n = 2; n < TERMS; n++) {
            row[n] = -distance * row[n - 1] - (n - 1) * row[n - 2];
        }
    }
    return rows;
}

/* No event changes the trait, so an island's own copy of the settings keeps the table that it has.
 */
sk_status sk_competition_configure(sk_competition *competition, const sk_species *species,
                                   const sk_model *model, sk_error *error)
{
    if (!competition->trait && competition->width == 1) {
        return SK_OK;
    }
    if (competition->trait && !competition->derivatives) {
        competition->derivatives = tabulate_derivatives(model);
    }
    return sk_resolve_trait(species, competition->trait, "wright_fisher.competition.trait",
                            &competition->trait_index, error);
}

static void open_box(sweep *all)
{
    box made = {floor(all->places[all->boxed]), all->boxed};
    for (made.end = made.first; made.end < all->count; made.end++) {
        /* Not by `within`, which rounds up to 1 for a place just below 0. */
        if (all->places[made.end] >= made.number + 1) {
            break;
        }
        double within = all->places[made.end] - made.number;
        double offset = all->places[made.end] = (within - 0.5) * BOX;
        double power = 1;
        for (int k = 0; k < TERMS; k++) {
            made.moments[k] += power;
            power *= -offset;
        }
    }
    for (int k = 0; k < TERMS; k++) {
        made.moments[k] *= OVER_FACTORIAL[k];
    }
    all->boxed = made.end;
    all->boxes[all->opened++ % NEIGHBOURS] = made;
}

static void open_within_reach(sweep *all, const box *here)
{
    while (all->boxed < all->count && floor(all->places[all->boxed]) - here->number <= REACH) {
        open_box(all);
    }
}

/* The crowding in a box, as a polynomial in the offset from its centre. */
static void expand(const sweep *all, const box *here, const sk_competition *competition,
                   double series[TERMS])
{
    for (uint32_t i = all->opened > NEIGHBOURS ? all->opened - NEIGHBOURS : 0; i < all->opened;
         i++) {
        const box *other = &all->boxes[i % NEIGHBOURS];
        double apart = here->number - other->number;
        if (apart > REACH) {
            continue;
        }
        const double *row = competition->derivatives[(int)apart + REACH];
        for (int k = 0; k < TERMS; k++) {
            for (int j = 0; j + k < TERMS; j++) {
                series[j] += other->moments[k] * row[j + k];
            }
        }
    }
    for (int j = 0; j < TERMS; j++) {
        series[j] *= OVER_FACTORIAL[j];
    }
}

static double evaluate(const double series[TERMS], double offset)
{
    double sum = series[TERMS - 1];
    for (int j = TERMS - 2; j >= 0; j--) {
        sum = sum * offset + series[j];
    }
    return sum;
}

void sk_competition_weigh(const sk_competition *competition, const sk_population *population,
                          double *fitness)
{
    uint32_t trait = (uint32_t)competition->trait_index;
    uint32_t *slots = sk_slots_by_trait(population, trait);
    uint32_t count = sk_living_count(population);
    sweep all = {count, sk_alloc(count, sizeof *all.places)};
    double scale = 1 / (competition->width * BOX);
    for (uint32_t i = 0; i < all.count; i++) {
        all.places[i] = sk_traits_at(population, slots[i])[trait] * scale;
    }
    for (uint32_t done = 0; done < all.opened || all.boxed < all.count; done++) {
        if (done == all.opened) {
            open_box(&all);
        }
        const box *here = &all.boxes[done % NEIGHBOURS];
        double series[TERMS] = {0};
        open_within_reach(&all, here);
        expand(&all, here, competition, series);
        for (uint32_t i = here->first; i < here->end; i++) {
            fitness[slots[i]] *= all.count / evaluate(series, all.places[i]);
        }
    }
    free(all.places);
    free(slots);
}
