#include "world/size.h"

#include "base/maths.h"
#include "world/island.h"

const sk_field sk_size_fields[] = {
    {"trait", SK_TEXT, offsetof(sk_size, trait_name), NULL,
     "The trait that is the body's size. `energy.upkeep` and `energy.capacity` are then those of a "
     "body of its `initial` size. By default all bodies are alike."},
    {SK_FIELD(sk_size, upkeep_exponent, SK_REAL), "0.75", "Upkeep grows as this power of size.", 0,
     2, NULL, SK_LIVE},
    {SK_FIELD(sk_size, largest_prey, SK_REAL), "1",
     "It can eat a creature of up to this many times its own size.", 0, 1000, NULL, SK_LIVE},
    {0}};

sk_status sk_size_configure(sk_species *species, sk_error *error)
{
    sk_size *size = &species->size;
    bool is_default = size->upkeep_exponent == 0.75 && size->largest_prey == 1;
    if (!sk_size_matters(size) && (is_default || !sk_species_can(species, SK_CAN_STAND))) {
        return SK_OK;
    }
    if (sk_resolve_trait(species, size->trait_name, "size.trait", &size->trait, error) != SK_OK) {
        return error->status;
    }
    size->usual = species->traits[size->trait].initial;
    if (!((float)species->traits[size->trait].min > 0)) {
        return sk_fail(error, SK_BAD_INPUT,
                       "size.trait: a size must be above 0, but %s may fall to %g; give it a "
                       "\"min\" and an \"initial\" above 0",
                       size->trait_name, species->traits[size->trait].min);
    }
    return SK_OK;
}

/* A creature from a parent run may lie below `min`, even at 0 or less. */
static double at_least_min(const sk_species *species, double size)
{
    float least = (float)species->traits[species->size.trait].min;
    return size > least ? size : least;
}

static double size_of(const sk_species *species, const float *traits)
{
    return at_least_min(species, traits[species->size.trait]);
}

double sk_size_upkeep(const sk_species *species, const float *traits)
{
    double ratio = size_of(species, traits) / species->size.usual;
    return sk_exp(species->size.upkeep_exponent * sk_log(ratio));
}

int32_t sk_size_reserves(const sk_species *species, double size, int32_t capacity)
{
    double held = capacity * at_least_min(species, size) / species->size.usual;
    return (int32_t)sk_clamp(held + 0.5, 1, SK_MOST_ENERGY);
}

bool sk_size_spares(const sk_population *hunters, uint32_t slot, uint32_t prey)
{
    const sk_population *others = sk_ref_population(hunters->island, prey);
    const sk_species *own = hunters->species, *theirs = others->species;
    return sk_size_matters(&theirs->size) &&
           size_of(theirs, sk_traits_at(others, sk_ref_slot(prey))) >
               own->size.largest_prey * size_of(own, sk_traits_at(hunters, slot));
}
