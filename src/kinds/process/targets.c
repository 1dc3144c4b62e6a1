#include "kinds/process/targets.h"

#include "world/energy.h"
#include "world/mating.h"

enum { MOST_CELLS_A_CREATURE = 32 }; /* beyond which making bitmaps costs more than it saves */

void sk_process_prepare(sk_population *population)
{
    const sk_grid *grid = &population->island->grid;
    const sk_species *species = population->species;
    const sk_process_settings *settings = species->settings;
    size_t bitmaps_at = sizeof(sk_process_notes) + population->acting * sizeof(sk_process_intent);
    size_t bitmap =
        grid->cell_count / MOST_CELLS_A_CREATURE <= population->acting ? sk_bitmap_size(grid) : 0;
    uint8_t *room = sk_population_scratch(population, bitmaps_at + 2 * bitmap);
    sk_process_notes *notes = population->scratch;
    notes->mates = bitmap > 0 ? memset(room + bitmaps_at, 0, bitmap) : NULL;
    notes->food = bitmap > 0 && !species->prey_diet ? room + bitmaps_at + bitmap : NULL;
    /* `act` keeps up with its own mothers' steps, but not with pushes; and tiles share bytes. */
    notes->moving_mates =
        sk_is_alone(population) && !population->island->tiled ? notes->mates : NULL;
    notes->thirsts = settings->thirst_rate > 0 && sk_terrain_has_water(grid);
}

/* For a batch of slots. Returns how many are fertile, and lists their cells. */
static uint32_t note_fertile(const sk_population *population, uint32_t first, uint32_t end,
                             uint32_t *cells)
{
    const sk_breeding breeding = population->species->breeding;
    const sk_body *bodies = population->living.bodies;
    sk_process_intent *intents = ((sk_process_notes *)population->scratch)->intents;
    uint32_t count = 0;
    for (uint32_t slot = first; slot < end; slot++) {
        bool fertile = sk_is_ready_to_breed(&breeding, &bodies[slot]);
        cells[count] = bodies[slot].cell;
        intents[slot].tasks = fertile * SK_TASK_BECKON;
        count += fertile;
    }
    return count;
}

void sk_process_survey(sk_population *population, uint32_t part, uint32_t parts)
{
    enum { BATCH = 256 };
    const sk_process_notes *notes = population->scratch;
    uint8_t *mates = notes->mates;
    if (notes->food) {
        sk_bitmap_plants(notes->food, &population->island->grid, population->species->plant_diet,
                         part, parts);
    }
    uint32_t end = (uint32_t)((uint64_t)population->acting * (part + 1) / parts);
    for (uint32_t slot = (uint32_t)((uint64_t)population->acting * part / parts); slot < end;
         slot += BATCH) {
        uint32_t cells[BATCH];
        uint32_t count = note_fertile(population, slot, (uint32_t)sk_min(slot + BATCH, end), cells);
        for (uint32_t i = 0; mates && i < count; i++) {
            if (parts > 1) {
                sk_bitmap_add_shared(mates, cells[i]);
            } else {
                sk_bitmap_add_if(mates, cells[i], true);
            }
        }
    }
}

/* Only those who were fertile when the tick began count. While all think, that is now. */
static bool is_fertile(const sk_process_self *self, uint32_t slot)
{
    const sk_population *population = self->population;
    const sk_process_notes *notes = population->scratch;
    return slot < population->acting &&
           (self->thinking || (notes->intents[slot].tasks & SK_TASK_BECKON)) &&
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
    if ((edible_plants(self) << 1 >> (grid->content[cell] & SK_PLANT) & 1) &&
        sk_plant_suits(self->population, self->slot, cell)) {
        return true;
    }
    return species->prey_diet && (grid->content[cell] & SK_CREATURE) && cell != self->body->cell &&
           sk_eats_species(species, sk_ref_species(grid->occupant[cell])) &&
           !sk_is_too_large(self->population, self->slot, grid->occupant[cell]);
}

static bool is_mate(const void *context, uint32_t cell)
{
    const sk_process_self *self = context;
    const sk_grid *grid = &self->population->island->grid;
    const sk_species *species = self->population->species;
    if (species->reproduction == SK_CLONAL) {
        return cell == self->body->cell && is_fertile(self, self->slot);
    }
    sk_ref other = grid->occupant[cell];
    return (grid->content[cell] & SK_CREATURE) && sk_ref_species(other) == species->index &&
           cell != self->body->cell && is_fertile(self, sk_ref_slot(other)) &&
           sk_same_taxon(self->population, self->slot, sk_ref_slot(other));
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
    const uint8_t *mates = self->thinking ? notes->mates : notes->moving_mates;
    bool has_bitmap = mates && search->radius <= SK_WIDEST_BITMAP_RADIUS;
    search->content = SK_CREATURE;
    bool is_exact =
        has_bitmap && self->thinking && !island->barren && !sk_has_taxa(self->population->species);
    search->accept = is_exact ? is_another : is_mate;
    return has_bitmap ? sk_nearest_in(&island->grid, search, mates)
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
    bool is_picky = sk_feeding_matters(&species->feeding);
    search->accept = plants == species->plant_diet && !is_picky ? NULL : is_food;
    if (self->thinking && notes->food && search->radius <= SK_WIDEST_BITMAP_RADIUS) {
        return sk_nearest_in(grid, search, notes->food);
    }
    if (is_picky) {
        search->content = SK_PLANT;
        return sk_nearest(grid, search);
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
