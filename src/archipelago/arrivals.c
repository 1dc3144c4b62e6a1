#include "archipelago/arrivals.h"

#include "archipelago/founders.h"
#include "base/maths.h"
#include "world/moves.h"
#include "world/taxa.h"

/* Free land is listed only if guessing fails, since that takes a pass over the island. */
typedef struct {
    sk_island *island;
    uint32_t *cells; /* NULL until listed; some may have been taken since */
    uint32_t count;
} shore;

static uint32_t any_free_cell(shore *land, sk_random *random)
{
    enum { GUESSES = 16 };
    const sk_grid *grid = &land->island->grid;
    for (int i = 0; i < GUESSES && !land->cells; i++) {
        uint32_t cell = grid->land[sk_random_below(random, grid->land_count)];
        if (sk_cell_is_free(grid, cell)) {
            return cell;
        }
    }
    land->cells = land->cells ? land->cells : sk_island_free_cells(land->island, &land->count);
    uint32_t cell = SK_NO_CELL;
    do {
        cell = sk_island_draw_cell(land->cells, &land->count, random);
    } while (cell != SK_NO_CELL && !sk_cell_is_free(grid, cell));
    return cell;
}

static const void *draw_genome(const sk_species *species, sk_random *random)
{
    const sk_group *group = species->group_count > 0 ? species->groups : &(sk_group){0};
    return group->specimen_count > 0
               ? group->specimens[sk_random_below(random, group->specimen_count)].genome
               : group->genome;
}

/* Each lands beside the one before if it can, or they might never meet. False if room runs out. */
static bool land_propagule(sk_population *population, shore *land, sk_random *random)
{
    const sk_species *species = population->species;
    uint32_t taxon = sk_mainland_draw(&species->mainland, random);
    uint32_t cell = SK_NO_CELL;
    for (int32_t i = 0; i < species->mainland.propagule; i++) {
        if (sk_species_can(species, SK_CAN_STAND)) {
            cell = i > 0 ? sk_free_neighbour(&land->island->grid, cell, random) : SK_NO_CELL;
            cell = cell != SK_NO_CELL ? cell : any_free_cell(land, random);
            if (cell == SK_NO_CELL) {
                return false;
            }
        }
        const void *genome = draw_genome(species, random);
        uint32_t slot = sk_found_of_taxon(population, cell, genome, taxon, random);
        sk_ancestry_restart(population, sk_creature_at(population, slot), species->mainland.label);
        population->tallies.mainland_arrivals++;
    }
    return true;
}

static double draw_wait(sk_random *random)
{
    return -sk_log(1 - sk_random_unit(random));
}

/* Landings are a Poisson process. */
void sk_arrivals_land(const sk_plan *plan, sk_island *island)
{
    if (island->barren || island->grid.land_count == 0) {
        return;
    }
    sk_random *random = &island->streams[SK_STREAM_MIGRATION];
    double distance = plan->sites[island->index].mainland_distance;
    shore land = {island};
    for (uint32_t s = 0; s < plan->model.species_count; s++) {
        sk_population *population = &island->populations[s];
        const sk_mainland *mainland = &population->species->mainland;
        if (mainland->immigrants == 0) {
            continue;
        }
        double landings = mainland->immigrants / mainland->propagule *
                          sk_exp(-distance / mainland->distance_scale);
        double waited = draw_wait(random);
        while (waited < landings && land_propagule(population, &land, random)) {
            waited += draw_wait(random);
        }
    }
}
