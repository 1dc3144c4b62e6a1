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

double sk_viability(const sk_population *population, sk_creature creature)
{
    return at_selected_loci(&population->species->genome, creature.genes,
                            population->island->habitat);
}
