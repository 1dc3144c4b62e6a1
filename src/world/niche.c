#include "world/niche.h"

#include "base/maths.h"
#include "world/island.h"

const sk_field sk_niche_fields[] = {
    {SK_FIELD(sk_niche, peaks, SK_NUMBERS), "[]",
     "Each new plant takes one of these values, with equal chances. With none, it suits everyone.",
     -SK_LARGEST_TRAIT, SK_LARGEST_TRAIT, NULL, SK_LIVE},
    {SK_FIELD(sk_niche, spread, SK_REAL), "0", "Standard deviation of the values about a peak.", 0,
     SK_LARGEST_TRAIT, NULL, SK_LIVE},
    {SK_FIELD(sk_niche, shift, SK_REAL), "0",
     "Added to every peak, so that a ramp or a series can move them.", -SK_LARGEST_TRAIT,
     SK_LARGEST_TRAIT, NULL, SK_LIVE},
    {0}};

const sk_field sk_feeding_fields[] = {
    {"trait", SK_TEXT, offsetof(sk_feeding, trait_name), NULL,
     "The trait that must match a plant's `niche`. By default all plants are alike to it."},
    {SK_FIELD(sk_feeding, width, SK_REAL), NULL,
     "A try at a plant succeeds with the chance exp(-(gap / width)^2 / 2), where the gap is "
     "between "
     "the trait and the plant's value.",
     1e-6, SK_LARGEST_TRAIT, NULL, SK_LIVE},
    {SK_FIELD(sk_feeding, ignore_below, SK_REAL), "0.05",
     "Its senses pass over a plant at which it has less than this chance. At 0 it cannot tell "
     "which plants suit it.",
     0, 1, NULL, SK_LIVE},
    {0}};

bool sk_niche_has_peaks(const sk_niche *niche)
{
    return niche->peaks && niche->peaks->child;
}

float sk_niche_draw(const sk_island *island, uint32_t cell, int type)
{
    const sk_niche *niche = &island->world.plant_types[type].niche;
    if (!sk_niche_has_peaks(niche)) {
        return SK_NO_NICHE;
    }
    sk_random random =
        sk_random_part((uint64_t)island->plants.key << 32 | (uint32_t)island->tick, cell);
    uint32_t peak = sk_random_below(&random, (uint32_t)cJSON_GetArraySize(niche->peaks));
    double value = cJSON_GetArrayItem(niche->peaks, (int)peak)->valuedouble + niche->shift;
    return (float)(niche->spread > 0 ? value + niche->spread * sk_random_normal(&random) : value);
}

sk_status sk_feeding_configure(sk_species *species, sk_error *error)
{
    sk_feeding *feeding = &species->feeding;
    if (!feeding->trait_name && !sk_feeding_matters(feeding)) {
        return SK_OK;
    }
    if (sk_resolve_trait(species, feeding->trait_name, "feeding.trait", &feeding->trait, error) !=
        SK_OK) {
        return error->status;
    }
    if (!sk_feeding_matters(feeding)) {
        return sk_fail(
            error, SK_BAD_INPUT,
            "feeding: needs a \"width\", the gap between %s and a plant's value at which "
            "three tries in five succeed",
            feeding->trait_name);
    }
    double least = feeding->ignore_below;
    feeding->tolerance =
        least > 0 ? (float)(feeding->width * sqrt(2 * fabs(sk_log(least)))) : INFINITY;
    return SK_OK;
}

bool sk_feeding_suits(const sk_population *population, uint32_t slot, uint32_t cell)
{
    const sk_feeding *feeding = &population->species->feeding;
    return sk_niche_suits(population->island->plants.niches[cell],
                          sk_traits_at(population, slot)[feeding->trait], feeding->tolerance);
}

bool sk_feeding_cracks(sk_population *population, uint32_t slot, uint32_t cell)
{
    const sk_feeding *feeding = &population->species->feeding;
    const sk_island *island = population->island;
    float value = island->plants.niches[cell];
    if (value == SK_NO_NICHE) {
        return true;
    }
    double gap = ((double)value - sk_traits_at(population, slot)[feeding->trait]) / feeding->width;
    /* The log of the draw is far cheaper than the bell itself. */
    bool cracks =
        sk_rough_log(1 - sk_random_unit(sk_creature_stream(population))) <= -gap * gap / 2;
    population->tallies.misses[sk_cell_plant(&island->grid, cell)] += !cracks;
    return cracks;
}
