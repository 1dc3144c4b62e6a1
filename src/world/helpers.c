#include "world/helpers.h"

#include "world/energy.h"

sk_helpers sk_helpers_find(const sk_population *population, uint32_t slot, uint32_t cell)
{
    const sk_island *island = population->island;
    const sk_grid *grid = &island->grid;
    int type = sk_cell_plant(grid, cell);
    sk_helpers helpers = {0};
    for (unsigned direction = 0; direction < SK_DIRECTIONS; direction++) {
        uint32_t beside = sk_neighbour(grid, cell, direction);
        if (!(grid->content[beside] & SK_CREATURE) ||
            beside == sk_body_at(population, slot)->cell) {
            continue;
        }
        sk_ref ref = grid->occupant[beside];
        if (sk_ref_body(island, ref)->heading == (direction + SK_DIRECTIONS / 2) % SK_DIRECTIONS &&
            sk_eats_plant(sk_ref_population(island, ref)->species, type)) {
            helpers.refs[helpers.count++] = ref;
        }
    }
    return helpers;
}

int32_t sk_helpers_share(sk_island *island, const sk_helpers *helpers, int32_t energy)
{
    int32_t share = energy / (helpers->count + 1);
    for (int32_t i = 0; i < helpers->count; i++) {
        sk_body *body = sk_ref_body(island, helpers->refs[i]);
        sk_feel(&body->meal, share);
        sk_gain(sk_ref_population(island, helpers->refs[i]), body, share);
    }
    return energy - helpers->count * share;
}

int32_t sk_helpers_reach(const sk_island *island)
{
    bool any = false;
    for (uint32_t type = 0; type < island->model->plant_count; type++) {
        any |= island->world.plant_types[type].eaters > 1;
    }
    return any;
}
