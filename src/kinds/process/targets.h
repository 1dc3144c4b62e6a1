/* Finding what a necessity calls for: food, water, or a mate. */
#ifndef SK_KINDS_PROCESS_TARGETS_H
#define SK_KINDS_PROCESS_TARGETS_H

#include "kinds/process/learning.h"

/* The plants that it both can and likes to eat, a bit for each. */
static inline uint32_t sk_process_edible(const sk_process_self *self)
{
    return self->mind->liked & sk_plant_diet(sk_species_of(self->population));
}

/* Whether this cell has a plant that it would eat. */
static inline bool sk_process_fancies(const sk_process_self *self, uint32_t cell)
{
    const sk_population *population = self->population;
    unsigned content = sk_cell_content(sk_grid_of(population), cell) & SK_PLANT;
    return (sk_process_edible(self) << 1 >> content & 1) &&
           sk_plant_suits(population, self->slot, cell) &&
           (!self->settings->cued ||
            sk_process_appeal(self, (int)content - 1, sk_cell_cues(population, cell)) > 0);
}

/* Whether a target allows the deed now. A suitor follows any fertile mother (itself, if it is
 * clonal), but must wait until both urges together, with its attractiveness, are enough. */
bool sk_process_is_ready(const sk_process_self *self, sk_necessity necessity, uint32_t cell);

/* Whether a cell now holds what hunger, thirst or urge calls for. */
bool sk_process_is_target(const sk_process_self *self, sk_necessity necessity, uint32_t cell);

/* The nearest such cell within a radius of `centre`, or SK_NO_CELL. */
uint32_t sk_process_find(const sk_process_self *self, sk_necessity necessity, uint32_t centre,
                         int32_t radius, uint32_t spin);

#endif
