/* The invariants of an island between ticks. */
#include "world/genes.h"
#include "world/island.h"

static const char *fault_in_creature(const sk_population *population, uint32_t slot)
{
    const sk_grid *grid = &population->island->grid;
    const sk_species *species = population->species;
    sk_creature creature = sk_creature_at(population, slot);
    uint32_t cell = creature.body->cell;
    if (sk_is_gone(creature.body)) {
        return "is gone but still has a slot";
    }
    if (!(creature.body->flags & SK_PREGNANT) != (creature.life->embryo == SK_NO_SLOT)) {
        return "is wrong about being pregnant";
    }
    if (sk_species_can(species, SK_CAN_STARVE) && creature.body->energy <= 0) {
        return "lives with no energy";
    }
    const char *fault = sk_genes_fault(&species->genome, creature.genes);
    if (fault) {
        return fault;
    }
    if (!sk_species_can(species, SK_CAN_STAND)) {
        return cell == SK_NO_CELL ? NULL : "is unplaced but has a cell";
    }
    if (cell >= grid->cell_count || (grid->content[cell] & SK_BLOCKED) != SK_CREATURE) {
        return "is not on land that is marked as taken";
    }
    return grid->occupant[cell] == sk_ref_of(species->index, slot) ? NULL : "shares its cell";
}

static uint32_t count_chain(const sk_pool *unborn, uint32_t first)
{
    uint32_t count = 0;
    for (; first < unborn->count && count <= unborn->count; first = unborn->lives[first].embryo) {
        count++;
    }
    return count;
}

static sk_status verify_population(const sk_population *population, sk_error *error)
{
    uint32_t embryos = count_chain(&population->unborn, population->spare_embryo);
    for (uint32_t slot = 0; slot < population->living.count; slot++) {
        const char *fault = fault_in_creature(population, slot);
        if (fault) {
            return sk_fail(error, SK_FAILED, "%s %u %s", population->species->name, slot, fault);
        }
        embryos += count_chain(&population->unborn, population->living.lives[slot].embryo);
    }
    if (embryos != population->unborn.count) {
        return sk_fail(error, SK_FAILED, "%s has %u slots for embryos, but %u are accounted for",
                       population->species->name, population->unborn.count, embryos);
    }
    return SK_OK;
}

static sk_status verify_coast(const sk_grid *grid, sk_error *error)
{
    uint32_t listed = 0;
    for (uint32_t cell = 0; cell < grid->cell_count; cell++) {
        uint8_t ground = grid->content[cell] & (SK_WATER | SK_ROCK);
        if (ground != sk_grid_ground(grid, cell)) {
            return sk_fail(error, SK_FAILED, "cell %u does not match the coast", cell);
        }
        if (!ground && (listed == grid->land_count || grid->land[listed++] != cell)) {
            return sk_fail(error, SK_FAILED, "cell %u is not in its place among the land", cell);
        }
    }
    return listed == grid->land_count ? SK_OK
                                      : sk_fail(error, SK_FAILED, "water is listed as land");
}

sk_status sk_island_verify(const sk_island *island, sk_error *error)
{
    int64_t unclaimed = 0;
    for (uint32_t cell = 0; cell < island->grid.cell_count; cell++) {
        uint8_t content = island->grid.content[cell];
        unclaimed += (content & SK_CREATURE) != 0;
        if ((content & SK_PLANT) && (content & (SK_WATER | SK_ROCK))) {
            return sk_fail(error, SK_FAILED, "cell %u has a plant but is not land", cell);
        }
    }
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        const sk_population *population = &island->populations[s];
        if (verify_population(population, error) != SK_OK) {
            return error->status;
        }
        if (sk_species_can(population->species, SK_CAN_STAND)) {
            unclaimed -= population->living.count;
        }
    }
    if (unclaimed != 0) {
        return sk_fail(error, SK_FAILED, "%lld cells are taken by nobody", (long long)unclaimed);
    }
    return island->grid.elevation ? verify_coast(&island->grid, error) : SK_OK;
}
