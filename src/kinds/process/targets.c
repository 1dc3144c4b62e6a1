#include "kinds/process/targets.h"

#include "world/birth.h"
#include "world/energy.h"

enum { MOST_CELLS_A_CREATURE = 32 }; /* beyond which making bitmaps costs more than it saves */

static void note_fertile(const sk_population *population, sk_process_notes *notes)
{
    const sk_breeding breeding = population->species->breeding;
    const sk_body *bodies = population->living.bodies;
    uint8_t *mates = notes->mates;
    for (uint32_t slot = 0, count = population->acting; slot < count; slot++) {
        const sk_body *body = &bodies[slot];
        bool fertile = sk_is_ready_to_breed(&breeding, body);
        notes->intents[slot].tasks = fertile * SK_TASK_BECKON;
        if (mates) {
            sk_bitmap_add_if(mates, body->cell, fertile);
        }
    }
}

sk_process_notes *sk_process_survey(sk_population *population)
{
    const sk_grid *grid = &population->island->grid;
    const sk_species *species = population->species;
    size_t bitmaps_at = sizeof(sk_process_notes) + population->acting * sizeof(sk_process_intent);
    size_t bitmap =
        grid->cell_count / MOST_CELLS_A_CREATURE <= population->acting ? sk_bitmap_size(grid) : 0;
    uint8_t *room = sk_population_scratch(population, bitmaps_at + 2 * bitmap);
    sk_process_notes *notes = population->scratch;
    notes->mates = bitmap > 0 ? memset(room + bitmaps_at, 0, bitmap) : NULL;
    notes->food = bitmap > 0 && !species->prey_diet ? room + bitmaps_at + bitmap : NULL;
    if (notes->food) {
        sk_bitmap_plants(notes->food, grid, species->plant_diet);
    }
    notes->still = true;
    note_fertile(population, notes);
    return notes;
}

static bool is_fertile(const sk_population *population, uint32_t slot)
{
    const sk_process_notes *notes = population->scratch;
    return slot < population->acting && (notes->intents[slot].tasks & SK_TASK_BECKON) &&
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

/* Enough to tell a mate where the bitmap is exact. */
static bool is_another(const void *context, uint32_t cell)
{
    return cell != ((const sk_process_self *)context)->body->cell;
}

bool sk_process_is_target(const sk_process_self *self, sk_necessity necessity, uint32_t cell)
{
    if (necessity == SK_NECESSITY_THIRST) {
        return self->population->island->grid.content[cell] & SK_WATER;
    }
    return necessity == SK_NECESSITY_HUNGER ? is_food(self, cell) : is_mate(self, cell);
}

static uint32_t find_mate(const sk_process_self *self, sk_search *search)
{
    const sk_island *island = self->population->island;
    const sk_process_notes *notes = self->population->scratch;
    bool has_bitmap = notes->mates && search->radius <= SK_WIDEST_BITMAP_RADIUS;
    search->content = SK_CREATURE;
    search->accept = has_bitmap && notes->still && !island->barren ? is_another : is_mate;
    return has_bitmap ? sk_nearest_in(&island->grid, search, notes->mates)
                      : sk_nearest(&island->grid, search);
}

static uint32_t find_food(const sk_process_self *self, sk_search *search)
{
    const sk_grid *grid = &self->population->island->grid;
    const sk_species *species = self->population->species;
    const sk_process_notes *notes = self->population->scratch;
    uint32_t plants = edible_plants(self);
    if (species->prey_diet) {
        search->content = SK_CREATURE | (plants ? SK_PLANT : 0);
        search->accept = is_food;
        return sk_nearest(grid, search);
    }
    if (notes->food && search->radius <= SK_WIDEST_BITMAP_RADIUS) {
        search->accept = plants == species->plant_diet ? NULL : is_food;
        return sk_nearest_in(grid, search, notes->food);
    }
    return sk_nearest_plant(grid, search->cell, search->radius, plants, search->spin);
}

uint32_t sk_process_find(const sk_process_self *self, sk_necessity necessity, uint32_t centre,
                         int32_t radius, uint32_t spin)
{
    const sk_species *species = self->population->species;
    if (necessity == SK_NECESSITY_URGE && species->reproduction == SK_CLONAL) {
        return is_mate(self, self->body->cell) ? self->body->cell : SK_NO_CELL;
    }
    if (necessity == SK_NECESSITY_HUNGER && !species->prey_diet && !edible_plants(self)) {
        return SK_NO_CELL;
    }
    self->population->counters[SK_PROCESS_SENSOR_READS]++;
    sk_search search = {centre, radius, SK_WATER, spin, NULL, self};
    if (necessity == SK_NECESSITY_THIRST) {
        return sk_nearest(&self->population->island->grid, &search);
    }
    return necessity == SK_NECESSITY_URGE ? find_mate(self, &search) : find_food(self, &search);
}
