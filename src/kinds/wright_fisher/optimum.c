#include "kinds/wright_fisher/optimum.h"

#include <math.h>

const sk_field sk_optimum_fields[] = {
    {SK_FIELD(sk_optimum, trait, SK_TEXT), NULL, "The trait under selection. By default none is."},
    {SK_FIELD(sk_optimum, value, SK_REAL), "0", "The fittest value of the trait.",
     -SK_LARGEST_TRAIT, SK_LARGEST_TRAIT, NULL, SK_LIVE},
    {SK_FIELD(sk_optimum, offsets, SK_JSON), "{}",
     "For each habitat that has an optimum of its own, a number that is added to `value`."},
    {SK_FIELD(sk_optimum, width, SK_REAL), "1",
     "The standard deviation of the bell of fitness. The narrower, the stronger is selection.",
     1e-6, SK_LARGEST_TRAIT, NULL, SK_LIVE},
    {0}};

/* No event changes the offsets, so an island's own copy of the settings keeps those that it has. */
sk_status sk_optimum_configure(sk_optimum *optimum, const sk_species *species,
                               const sk_model *model, sk_error *error)
{
    if (!optimum->by_habitat &&
        sk_habitat_numbers_read(model, optimum->offsets, "wright_fisher.optimum.offsets",
                                -SK_LARGEST_TRAIT, SK_LARGEST_TRAIT, &optimum->by_habitat,
                                error) != SK_OK) {
        return error->status;
    }
    if (!optimum->trait && optimum->value == 0 && optimum->width == 1 && !optimum->by_habitat) {
        return SK_OK;
    }
    return sk_resolve_trait(species, optimum->trait, "wright_fisher.optimum.trait",
                            &optimum->trait_index, error);
}

/* The least squared gap of any that can breed. */
static double find_nearest(const float *values, size_t stride, double best, const double *fitness,
                           size_t count)
{
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double gap = values[i * stride] - best;
        if (__builtin_expect(gap * gap < least, 0) && fitness[i] > 0) {
            least = gap * gap;
        }
    }
    return least;
}

/* Gives each a factor of exp(-fall), in a loop of which the compiler makes vectors. */
typedef struct {
    double *fitness;
    const double *falls;
    size_t count;
} falling;

static inline void apply_falls(const falling *some)
{
    for (size_t i = 0, count = some->count; i < count; i++) {
        some->fitness[i] *= sk_falloff(some->falls[i]);
    }
}

static void fall(const falling *batch, sk_simd simd);
SK_FOR_EACH_WIDTH(fall, apply_falls, const falling *)

double sk_optimum_weigh(const sk_optimum *optimum, const sk_population *population, double *fitness)
{
    enum { RUN = 256 };
    const sk_creature_arrays living = sk_arrays_of(population);
    const float *values = living.traits + optimum->trait_index;
    size_t count = sk_living_count(population), stride = living.trait_stride;
    double best =
        optimum->value + (optimum->by_habitat ? optimum->by_habitat[sk_habitat_of(population)] : 0);
    double steepness = 1 / (2 * optimum->width * optimum->width);
    double least = find_nearest(values, stride, best, fitness, count);
    for (size_t first = 0; first < count; first += RUN) {
        double falls[RUN];
        falling some = {fitness + first, falls, (size_t)sk_min(RUN, (int64_t)(count - first))};
        for (size_t i = 0; i < some.count; i++) {
            double gap = values[(first + i) * stride] - best;
            falls[i] = (gap * gap - least) * steepness;
            if (!(falls[i] >= 0 && falls[i] < SK_FARTHEST_FALLOFF)) {
                falls[i] = some.fitness[i] = 0;
            }
        }
        fall(&some, sk_simd_of(population));
    }
    return sk_exp(-least * steepness);
}
