#include "world/island.h"

#include <math.h>
#include <stdlib.h>

#include "world/birth.h"
#include "world/energy.h"

void sk_island_init(sk_island *island, const sk_model *model, uint32_t index, int32_t habitat)
{
    *island = (sk_island){.model = model, .index = index, .habitat = habitat, .reach = INT32_MAX};
    island->world = model->world;
    if (habitat != SK_NO_HABITAT) {
        sk_habitat_apply(&model->habitats[habitat], &island->world);
    }
    island->populations = sk_alloc(model->species_count, sizeof *island->populations);
    for (uint32_t s = 0; s < model->species_count; s++) {
        sk_population_init(&island->populations[s], island, &model->species[s]);
    }
    sk_island_key_streams(island, model->seed);
}

void sk_island_free(sk_island *island)
{
    for (uint32_t s = 0; island->populations && s < island->model->species_count; s++) {
        sk_population_free(&island->populations[s]);
    }
    free(island->populations);
    free(island->scratch);
    sk_buffer_free(&island->view);
    sk_buffer_free(&island->descents);
    sk_plants_free(&island->plants);
    sk_grid_free(&island->grid);
    *island = (sk_island){0};
}

void sk_island_key_streams(sk_island *island, uint64_t seed)
{
    static const char *const purposes[SK_STREAMS] = {"founding", "plants", "creatures", "migration",
                                                     "events"};
    for (int i = 0; i < SK_STREAMS; i++) {
        island->streams[i] =
            sk_random_keyed(seed, island->index, (uint64_t)island->tick, purposes[i]);
    }
}

void sk_island_found(sk_island *island, const sk_map *drawn)
{
    const sk_world *world = &island->world;
    sk_map map =
        sk_terrain_make(drawn ? drawn : world->drawn, world, island->model->seed, island->index);
    sk_grid_init(&island->grid, map.width, map.height, world->edges == SK_EDGES_WRAP, map.ground);
    free(map.ground);
    island->weather = sk_weather_at(&world->climate, island->tick);
    sk_plants_found(island);
}

int64_t sk_island_population(const sk_island *island)
{
    int64_t total = 0;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        total += island->populations[s].living.count;
    }
    return total;
}

void *sk_island_scratch(sk_island *island, size_t count, size_t size)
{
    /* One more, so that even an empty list has an address. */
    size_t needed = (count + 1) * size;
    island->scratch = sk_reserve(island->scratch, &island->scratch_size, needed, 1);
    return island->scratch;
}

uint32_t *sk_island_free_cells(sk_island *island, uint32_t *count)
{
    const sk_grid *grid = &island->grid;
    uint32_t *cells = sk_island_scratch(island, grid->land_count, sizeof *cells);
    uint32_t found = 0;
    for (uint32_t i = 0; i < grid->land_count; i++) {
        cells[found] = grid->land[i];
        found += sk_cell_is_free(grid, grid->land[i]);
    }
    *count = found;
    return cells;
}

uint32_t sk_island_draw_cell(uint32_t *cells, uint32_t *count, sk_random *random)
{
    if (*count == 0) {
        return SK_NO_CELL;
    }
    uint32_t i = sk_random_below(random, *count);
    uint32_t cell = cells[i];
    cells[i] = cells[--*count];
    return cell;
}

/* Shuffles everyone who acts, and hands each run of one species to its kind. */
static void act(sk_island *island, size_t creatures)
{
    sk_ref *order = sk_island_scratch(island, creatures, sizeof *order);
    uint32_t count = 0;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        const sk_population *population = &island->populations[s];
        uint32_t acting = population->species->kind->act ? population->acting : 0;
        for (uint32_t slot = 0; slot < acting; slot++) {
            order[count++] = sk_ref_of(s, slot);
        }
    }
    sk_random_shuffle(&island->streams[SK_STREAM_CREATURES], order, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t s = sk_ref_species(order[first]);
        end = island->model->species_count == 1 ? count : end; /* then each ref is its slot */
        for (; end < count && sk_ref_species(order[end]) == s; end++) {
            order[end] = sk_ref_slot(order[end]);
        }
        sk_population *population = &island->populations[s];
        population->species->kind->act(population, order + first, end - first);
    }
}

/* Ages the creatures and charges their upkeep. Lists those who may now have young. */
static uint32_t age_and_charge(sk_population *population, sk_ref *parents)
{
    const sk_species *species = population->species;
    double degrees =
        population->island->weather.temperature - species->energy.preferred_temperature;
    uint32_t exposure = sk_cost(fabs(degrees) * species->energy.temperature_cost);
    bool starves = sk_species_can(species, SK_CAN_STARVE);
    int32_t enough = species->breeds_unprompted ? species->breeding.energy : INT32_MAX;
    uint32_t count = 0;
    sk_body *body = population->living.bodies;
    for (uint32_t slot = 0, acting = population->acting; slot < acting; slot++, body++) {
        if (sk_is_gone(body)) {
            continue;
        }
        body->age++;
        sk_spend(body, body->upkeep + exposure);
        if (starves && body->energy <= 0) {
            sk_kill(population, slot, SK_STARVATION);
        } else if (body->age >= body->lifespan) {
            sk_kill(population, slot, SK_OLD_AGE);
        } else if (body->flags & SK_PREGNANT ? body->age >= population->living.lives[slot].due
                                             : body->energy >= enough) {
            parents[count++] = sk_ref_of(species->index, slot);
        }
    }
    return count;
}

/* Young compete for free cells, so their parents too go in a drawn order. */
static void age_and_breed(sk_island *island, size_t creatures)
{
    sk_ref *parents = sk_island_scratch(island, creatures, sizeof *parents);
    uint32_t count = 0;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        count += age_and_charge(&island->populations[s], parents + count);
    }
    sk_random_shuffle(&island->streams[SK_STREAM_CREATURES], parents, count);
    for (uint32_t i = 0; i < count; i++) {
        sk_population *population = sk_ref_population(island, parents[i]);
        uint32_t slot = sk_ref_slot(parents[i]);
        if (sk_body_at(population, slot)->flags & SK_PREGNANT) {
            sk_deliver_litter(population, slot, population->species->breeding.share);
        } else {
            sk_breed_nearby(population, slot);
        }
    }
}

void sk_island_live(sk_island *island)
{
    island->weather = sk_weather_at(&island->world.climate, island->tick);
    sk_plants_grow(island);
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        sk_population *population = &island->populations[s];
        sk_population_prepare(population);
        population->tallies.creature_steps += population->acting;
    }
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        sk_population *population = &island->populations[s];
        const sk_kind *kind = population->species->kind;
        if (population->acting > 0 && kind->prepare) {
            kind->prepare(population);
        }
        if (population->acting > 0 && kind->survey) {
            kind->survey(population, 0, 1);
        }
        if (population->acting > 0 && kind->think) {
            kind->think(population, 0, population->acting);
        }
    }
    size_t creatures = (size_t)sk_island_population(island); /* those born later do not act */
    act(island, creatures);
    age_and_breed(island, creatures);
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        sk_population_compact(&island->populations[s]);
    }
}
