#include "kinds/process/targets.h"

#include "world/birth.h"
#include "world/energy.h"

/* As sk_is_fertile, but without its branches, which would be guessed wrongly half the time. */
void sk_process_list_fertile(const sk_population *population)
{
    const sk_breeding breeding = population->species->breeding;
    const sk_body *bodies = population->living.bodies;
    uint8_t *fertile = sk_process_fertile(population);
    for (uint32_t slot = 0, count = population->acting; slot < count; slot++) {
        const sk_body *body = &bodies[slot];
        fertile[slot] = (uint8_t)((body->energy >= breeding.energy) &
                                  (body->age >= (uint32_t)breeding.maturity) &
                                  (body->sex != SK_MALE) & ((body->flags & SK_PREGNANT) == 0));
    }
}

static bool is_fertile(const sk_population *population, uint32_t slot)
{
    return slot < population->acting && sk_process_fertile(population)[slot] &&
           sk_is_fertile(population, slot);
}

bool sk_process_is_ready(const sk_process_self *self, sk_necessity necessity, uint32_t cell)
{
    if (necessity != SK_NECESSITY_URGE) {
        return true;
    }
    uint32_t mother = sk_ref_slot(self->population->island->grid.occupant[cell]);
    float willingness = sk_process_cycle(self->settings, sk_body_at(self->population, mother));
    float suit = self->mind->urge * self->traits[SK_PROCESS_ATTRACTIVENESS];
    return suit > 0 && suit * willingness > self->settings->mating_threshold;
}

static uint32_t edible_plants(const sk_process_self *self)
{
    return self->mind->liked & self->population->species->plant_diet;
}

static bool is_food(const void *context, uint32_t cell)
{
    const sk_process_self *self = context;
    const sk_grid *grid = &self->population->island->grid;
    const sk_species *species = self->population->species;
    if (edible_plants(self) << 1 >> (grid->content[cell] & SK_PLANT) & 1) {
        return true;
    }
    return species->prey_diet && (grid->content[cell] & SK_CREATURE) && cell != self->body->cell &&
           sk_eats_species(species, sk_ref_species(grid->occupant[cell]));
}

static bool is_mate(const void *context, uint32_t cell)
{
    const sk_process_self *self = context;
    const sk_grid *grid = &self->population->island->grid;
    const sk_species *species = self->population->species;
    if (species->reproduction == SK_CLONAL) {
        return cell == self->body->cell && is_fertile(self->population, self->slot);
    }
    sk_ref other = grid->occupant[cell];
    return (grid->content[cell] & SK_CREATURE) && sk_ref_species(other) == species->index &&
           cell != self->body->cell && is_fertile(self->population, sk_ref_slot(other));
}

bool sk_process_is_target(const sk_process_self *self, sk_necessity necessity, uint32_t cell)
{
    if (necessity == SK_NECESSITY_THIRST) {
        return self->population->island->grid.content[cell] & SK_WATER;
    }
    return necessity == SK_NECESSITY_HUNGER ? is_food(self, cell) : is_mate(self, cell);
}

uint32_t sk_process_find(const sk_process_self *self, sk_necessity necessity, uint32_t centre,
                         int32_t radius, uint32_t spin)
{
    const sk_grid *grid = &self->population->island->grid;
    const sk_species *species = self->population->species;
    int64_t *reads = &self->population->counters[SK_PROCESS_SENSOR_READS];
    sk_search search = {centre, radius, SK_WATER, spin, NULL, self};
    if (necessity == SK_NECESSITY_HUNGER) {
        if (!species->prey_diet) {
            *reads += edible_plants(self) != 0;
            return sk_nearest_plant(grid, centre, radius, edible_plants(self), spin);
        }
        search.content = SK_CREATURE | (edible_plants(self) ? SK_PLANT : 0);
        search.accept = is_food;
    } else if (necessity == SK_NECESSITY_URGE) {
        if (species->reproduction == SK_CLONAL) {
            return is_mate(self, self->body->cell) ? self->body->cell : SK_NO_CELL;
        }
        search.content = SK_CREATURE;
        search.accept = is_mate;
    }
    ++*reads;
    return sk_nearest(grid, &search);
}
