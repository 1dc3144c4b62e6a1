#include "kinds/process/targets.h"

#include <string.h>

enum { MOST_CELLS_A_CREATURE = 32 }; /* beyond which making bitmaps costs more than it saves */

void sk_process_prepare(sk_population *population)
{
    const sk_grid *grid = sk_grid_of(population);
    const sk_species *species = sk_species_of(population);
    const sk_process_settings *settings = sk_settings_of(species);
    size_t bitmaps_at =
        sizeof(sk_process_notes) + sk_acting_count(population) * sizeof(sk_process_intent);
    size_t bitmap = sk_cell_limit(grid) / MOST_CELLS_A_CREATURE <= sk_acting_count(population)
                        ? sk_bitmap_size(grid)
                        : 0;
    size_t watchers =
        settings->predators && settings->flight_distance > 0 ? sk_acting_count(population) : 0;
    uint8_t *room = sk_population_scratch(population, bitmaps_at + 2 * bitmap + watchers);
    sk_process_notes *notes = sk_scratch_of(population);
    notes->startled = watchers > 0 ? memset(room + bitmaps_at + 2 * bitmap, 0, watchers) : NULL;
    notes->mates = bitmap > 0 ? memset(room + bitmaps_at, 0, bitmap) : NULL;
    notes->food = bitmap > 0 && !sk_prey_diet(species) ? room + bitmaps_at + bitmap : NULL;
    /* `act` keeps up with its own mothers' steps, but not with pushes; and tiles share bytes. */
    notes->moving_mates = sk_is_alone(population) && !sk_is_tiled(population) ? notes->mates : NULL;
    notes->thirsts = settings->thirst_rate > 0 && sk_terrain_has_water(grid);
}

/* For a batch of slots. Returns how many are fertile, and lists their cells. */
static uint32_t note_fertile(const sk_population *population, uint32_t first, uint32_t end,
                             uint32_t *cells)
{
    const sk_breeding breeding = *sk_breeding_of(sk_species_of(population));
    const sk_body *bodies = sk_arrays_of(population).bodies;
    sk_process_intent *intents = ((sk_process_notes *)sk_scratch_of(population))->intents;
    uint32_t count = 0;
    for (uint32_t slot = first; slot < end; slot++) {
        bool fertile = sk_is_ready_to_breed(&breeding, &bodies[slot]);
        cells[count] = bodies[slot].cell;
        intents[slot].tasks = fertile * SK_TASK_BECKON;
        count += fertile;
    }
    return count;
}

/* Passes no cell, so that the search visits them all. Two threads may startle one creature. */
static bool startle(const void *context, uint32_t cell)
{
    const sk_population *population = context;
    sk_ref ref = sk_cell_occupant(sk_grid_of(population), cell);
    if (sk_ref_species(ref) == sk_species_index(sk_species_of(population))) {
        const sk_process_notes *notes = sk_scratch_of(population);
        __atomic_store_n(&notes->startled[sk_ref_slot(ref)], 1, __ATOMIC_RELAXED);
    }
    return false;
}

/* Predators are usually the fewer, so the search is made from their side. */
static void startle_near_predators(const sk_population *population, uint32_t part, uint32_t parts)
{
    const sk_process_settings *settings = sk_settings_of(sk_species_of(population));
    sk_search search = {0, settings->flight_distance, SK_CREATURE, 0, startle, population};
    for (uint32_t left = settings->predators; left; left &= left - 1) {
        const sk_population *predators =
            sk_population_of(population, (uint32_t)__builtin_ctz(left));
        uint64_t count = sk_acting_count(predators);
        for (uint64_t slot = count * part / parts; slot < count * (part + 1) / parts; slot++) {
            search.cell = sk_body_at(predators, (uint32_t)slot)->cell;
            sk_nearest(sk_grid_of(population), &search);
        }
    }
}

void sk_process_survey(sk_population *population, uint32_t part, uint32_t parts)
{
    enum { BATCH = 256 };
    const sk_process_notes *notes = sk_scratch_of(population);
    uint8_t *mates = notes->mates;
    if (notes->startled) {
        startle_near_predators(population, part, parts);
    }
    if (notes->food) {
        sk_bitmap_plants(notes->food, sk_grid_of(population),
                         sk_plant_diet(sk_species_of(population)), part, parts);
    }
    uint32_t end = (uint32_t)((uint64_t)sk_acting_count(population) * (part + 1) / parts);
    for (uint32_t slot = (uint32_t)((uint64_t)sk_acting_count(population) * part / parts);
         slot < end; slot += BATCH) {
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
    const sk_process_notes *notes = sk_scratch_of(population);
    return slot < sk_acting_count(population) &&
           (self->thinking || (notes->intents[slot].tasks & SK_TASK_BECKON)) &&
           sk_is_fertile(population, slot);
}

bool sk_process_is_ready(const sk_process_self *self, sk_necessity necessity, uint32_t cell)
{
    if (necessity != SK_NECESSITY_URGE) {
        return true;
    }
    uint32_t mother = sk_ref_slot(sk_cell_occupant(sk_grid_of(self->population), cell));
    float willingness = sk_process_cycle(self->settings, sk_body_at(self->population, mother));
    float suit = self->mind->urge * self->traits[SK_PROCESS_ATTRACTIVENESS];
    return suit > 0 && suit * willingness > self->settings->mating_threshold;
}

static bool is_food(const void *context, uint32_t cell)
{
    const sk_process_self *self = context;
    const sk_grid *grid = sk_grid_of(self->population);
    const sk_species *species = sk_species_of(self->population);
    if (sk_process_fancies(self, cell)) {
        return true;
    }
    return sk_prey_diet(species) && (sk_cell_content(grid, cell) & SK_CREATURE) &&
           cell != self->body->cell &&
           (sk_prey_diet(species) >> sk_ref_species(sk_cell_occupant(grid, cell)) & 1) &&
           !sk_is_too_large(self->population, self->slot, sk_cell_occupant(grid, cell));
}

static bool is_mate(const void *context, uint32_t cell)
{
    const sk_process_self *self = context;
    const sk_grid *grid = sk_grid_of(self->population);
    const sk_species *species = sk_species_of(self->population);
    if (!sk_is_sexual(species)) {
        return cell == self->body->cell && is_fertile(self, self->slot);
    }
    sk_ref other = sk_cell_occupant(grid, cell);
    return (sk_cell_content(grid, cell) & SK_CREATURE) &&
           sk_ref_species(other) == sk_species_index(species) && cell != self->body->cell &&
           is_fertile(self, sk_ref_slot(other)) &&
           sk_can_pair(self->population, self->slot, sk_ref_slot(other));
}

/* Enough to tell a mate where the bitmap is exact. */
static bool is_another(const void *context, uint32_t cell)
{
    return cell != ((const sk_process_self *)context)->body->cell;
}

bool sk_process_is_target(const sk_process_self *self, sk_necessity necessity, uint32_t cell)
{
    if (necessity == SK_NECESSITY_THIRST) {
        return sk_cell_content(sk_grid_of(self->population), cell) & SK_WATER;
    }
    return necessity == SK_NECESSITY_HUNGER ? is_food(self, cell) : is_mate(self, cell);
}

static uint32_t find_mate(const sk_process_self *self, sk_search *search)
{
    const sk_grid *grid = sk_grid_of(self->population);
    const sk_process_notes *notes = sk_scratch_of(self->population);
    const uint8_t *mates = self->thinking ? notes->mates : notes->moving_mates;
    bool has_bitmap = mates && search->radius <= SK_WIDEST_BITMAP_RADIUS;
    search->content = SK_CREATURE;
    bool is_exact = has_bitmap && self->thinking && sk_breeds_freely(self->population);
    search->accept = is_exact ? is_another : is_mate;
    return has_bitmap ? sk_nearest_in(grid, search, mates) : sk_nearest(grid, search);
}

static uint32_t find_food(const sk_process_self *self, sk_search *search)
{
    const sk_grid *grid = sk_grid_of(self->population);
    const sk_species *species = sk_species_of(self->population);
    const sk_process_notes *notes = sk_scratch_of(self->population);
    uint32_t plants = sk_process_edible(self);
    if (sk_prey_diet(species)) {
        search->content = SK_CREATURE | (plants ? SK_PLANT : 0);
        search->accept = is_food;
        return sk_nearest(grid, search);
    }
    bool is_picky = sk_is_picky(species) || (plants & self->settings->cued);
    search->accept = plants == sk_plant_diet(species) && !is_picky ? NULL : is_food;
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
    const sk_species *species = sk_species_of(self->population);
    if (necessity == SK_NECESSITY_URGE && !sk_is_sexual(species)) {
        return is_mate(self, self->body->cell) ? self->body->cell : SK_NO_CELL;
    }
    if (necessity == SK_NECESSITY_HUNGER && !sk_prey_diet(species) && !sk_process_edible(self)) {
        return SK_NO_CELL;
    }
    sk_counters_of(self->population)[SK_PROCESS_SENSOR_READS]++;
    sk_search search = {centre, radius, SK_WATER, spin, NULL, self};
    if (necessity == SK_NECESSITY_THIRST) {
        return sk_nearest(sk_grid_of(self->population), &search);
    }
    return necessity == SK_NECESSITY_URGE ? find_mate(self, &search) : find_food(self, &search);
}
