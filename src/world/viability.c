#include "world/viability.h"

static double at_selected_loci(const sk_genome *genome, const uint64_t *genes, int32_t habitat)
{
    const sk_track *track = &genome->tracks[genome->selected];
    double viability = 1;
    for (uint32_t i = 0; genome->selected && i < track->count; i++) {
        viability *= track->loci[i].viability[habitat + 1][sk_copies(genome, track, genes, i)];
        viability = viability > 1e-200 ? viability : 0; /* far from subnormal, where CPUs differ */
    }
    return viability;
}

static double left_of(const sk_species *species, const uint64_t *genes, int32_t of)
{
    return sk_compatibility(&species->incompatibilities, &species->genome, genes, of);
}

double sk_viability(const sk_population *population, sk_creature creature)
{
    const sk_species *species = population->species;
    double viability =
        at_selected_loci(&species->genome, creature.genes, population->island->habitat);
    if (!species->incompatibilities.settings) {
        return viability;
    }
    double left = left_of(species, creature.genes, SK_LOWERS_VIABILITY);
    if (!sk_species_can(species, SK_CAN_STAND)) {
        left *= left_of(species, creature.genes, SK_LOWERS_FERTILITY);
    }
    return left > 1e-100 ? viability * left : 0;
}

bool sk_is_sterile(const sk_population *population, uint32_t slot)
{
    sk_creature creature = sk_creature_at(population, slot);
    double fertility = left_of(population->species, creature.genes, SK_LOWERS_FERTILITY);
    if (fertility == 1) {
        return false;
    }
    sk_random lot = sk_random_keyed(population->island->model->seed, (uint64_t)creature.life->id, 0,
                                    "sterility");
    return !sk_random_chance(&lot, fertility);
}
