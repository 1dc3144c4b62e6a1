#include "sim/everybody.h"

#include "world/visit.h"

void sk_for_everybody(const sk_sim *sim, void (*meet)(void *context, const sk_somebody *one),
                      void *context)
{
    const sk_model *model = &sim->plan->model;
    for (sk_deme *deme = sim->demes; deme < sim->demes + sim->count; deme++) {
        for (uint32_t s = 0; s < model->species_count; s++) {
            sk_population *population = &deme->island.populations[s];
            for (uint32_t slot = 0; slot < population->living.count; slot++) {
                meet(context,
                     &(sk_somebody){population->living.lives[slot], deme, population, slot, s});
            }
        }
        for (uint32_t i = 0; i < deme->harbour.inbound_count; i++) {
            const sk_traveller *traveller = &deme->harbour.inbound[i];
            sk_life life = sk_packed_life(model, deme->harbour.cargo.data + traveller->offset);
            meet(context, &(sk_somebody){life, deme, NULL, i, traveller->ticket.species});
        }
    }
}

void sk_somebody_unpack(const sk_somebody *one, sk_population *aboard)
{
    sk_deme *deme = one->deme;
    const sk_traveller *traveller = &deme->harbour.inbound[one->slot];
    sk_population_init(aboard, &deme->island, deme->island.populations[one->species].species);
    sk_creature_unpack(aboard, sk_population_extend(aboard),
                       deme->harbour.cargo.data + traveller->offset, traveller->ticket.size);
}
