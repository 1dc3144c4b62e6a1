#include "world/moves.h"

static bool step_and_face(sk_population *population, uint32_t slot, unsigned direction)
{
    if (!sk_step(population, slot, direction)) {
        return false;
    }
    sk_body_at(population, slot)->heading = direction % SK_DIRECTIONS;
    return true;
}

bool sk_step_around(sk_population *population, uint32_t slot, unsigned direction)
{
    if (step_and_face(population, slot, direction)) {
        return true;
    }
    unsigned side = sk_random_bits(sk_creature_stream(population)) & 1 ? 1 : SK_DIRECTIONS - 1;
    for (unsigned turn = side; turn <= 2 * side; turn += side) {
        if (step_and_face(population, slot, direction + turn) ||
            step_and_face(population, slot, direction - turn)) {
            return true;
        }
    }
    return false;
}

bool sk_approach(sk_population *population, uint32_t slot, uint32_t cell)
{
    uint32_t here = sk_body_at(population, slot)->cell;
    sk_point offset = sk_cell_offset(&population->island->grid, here, cell);
    return here != cell && sk_step_around(population, slot, sk_direction_of(offset));
}

bool sk_flee(sk_population *population, uint32_t slot, uint32_t cell)
{
    const sk_body *body = sk_body_at(population, slot);
    sk_point offset = sk_cell_offset(&population->island->grid, cell, body->cell);
    return sk_step_around(population, slot,
                          cell == body->cell ? body->heading : sk_direction_of(offset));
}

bool sk_wander(sk_population *population, uint32_t slot)
{
    return sk_wander_for(population, slot, 1, sk_creature_stream(population));
}

bool sk_push(sk_island *island, uint32_t cell, unsigned direction)
{
    uint32_t next = sk_neighbour(&island->grid, cell, direction);
    if (!(island->grid.content[next] & SK_CREATURE)) {
        return false;
    }
    sk_ref pushed = island->grid.occupant[next];
    sk_population *population = sk_ref_population(island, pushed);
    sk_body *body = sk_ref_body(island, pushed);
    if ((island->tiled && (body->flags & SK_PUSHED)) ||
        !sk_step(population, sk_ref_slot(pushed), direction)) {
        return false;
    }
    if (sk_ref_slot(pushed) < population->acting) {
        body->flags |= SK_PUSHED;
    }
    return true;
}

uint32_t sk_free_neighbour(const sk_grid *grid, uint32_t cell, sk_random *random)
{
    uint32_t cells[SK_DIRECTIONS];
    uint32_t count = 0;
    for (unsigned direction = 0; direction < SK_DIRECTIONS; direction++) {
        cells[count] = sk_neighbour(grid, cell, direction);
        count += sk_cell_is_free(grid, cells[count]);
    }
    return count > 0 ? cells[sk_random_below(random, count)] : SK_NO_CELL;
}
