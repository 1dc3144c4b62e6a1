/* Movement. Moves are free here: each kind charges for its own. */
#ifndef SK_WORLD_MOVES_H
#define SK_WORLD_MOVES_H

#include "world/island.h"

/* Puts a creature on a free cell. */
static inline void sk_relocate(sk_population *population, uint32_t slot, uint32_t to)
{
    sk_grid *grid = &population->island->grid;
    sk_body *body = sk_body_at(population, slot);
    uint32_t from = body->cell;
    body->cell = to;
    grid->occupant[to] = grid->occupant[from];
    grid->content[from] &= (uint8_t)~SK_CREATURE;
    grid->content[to] |= SK_CREATURE;
    if (population->species->spoor) {
        sk_stimulate(population->island, from, SK_STIMULUS_SPOOR, population->species->index);
    }
}

/* Takes one step, if the way is free. The heading stays as it was. */
static inline bool sk_step(sk_population *population, uint32_t slot, unsigned direction)
{
    const sk_grid *grid = &population->island->grid;
    uint32_t to = sk_neighbour(grid, sk_body_at(population, slot)->cell, direction);
    if (!sk_cell_is_free(grid, to)) {
        return false;
    }
    sk_relocate(population, slot, to);
    return true;
}

/* As sk_step, if it is `willing`. It has no branch on either, for kinds whose every tick hangs on
 * both. */
static inline bool sk_step_if(sk_population *population, uint32_t slot, unsigned direction,
                              bool willing)
{
    const sk_grid *grid = &population->island->grid;
    uint8_t *content = grid->content;
    sk_body *body = sk_body_at(population, slot);
    bool spoor = population->species->spoor;
    uint32_t from = body->cell;
    uint32_t step = sk_neighbour(grid, from, direction) - from;
    bool goes = willing & sk_cell_is_free(grid, from + step);
    uint32_t to = body->cell = from + (step & -(uint32_t)goes);
    grid->occupant[to] = sk_ref_of(population->species->index, slot);
    content[from] &= (uint8_t)~SK_CREATURE;
    content[to] |= SK_CREATURE;
    if (__builtin_expect(spoor, 0) && goes) {
        sk_stimulate(population->island, from, SK_STIMULUS_SPOOR, population->species->index);
    }
    return goes;
}

/* Takes one step in this direction or, if that is blocked, up to a right angle from it. The
 * creature then faces the way it went. */
bool sk_step_around(sk_population *population, uint32_t slot, unsigned direction);

/* One such step toward a cell (none if it is there), or away from it. */
bool sk_approach(sk_population *population, uint32_t slot, uint32_t cell);
bool sk_flee(sk_population *population, uint32_t slot, uint32_t cell);

/* One step mostly onward, turning now and then, and when blocked. */
bool sk_wander(sk_population *population, uint32_t slot);

/* One or more such steps; false if it ends where it began. In a crowd the way is blocked as often
 * as not, so there is no branch on that: one who cannot move takes a step of no length. */
static inline bool sk_wander_for(sk_population *population, uint32_t slot, unsigned steps,
                                 sk_random *random)
{
    static const uint8_t turns[8] = {1, SK_DIRECTIONS - 1};
    sk_grid *grid = &population->island->grid;
    sk_body *body = sk_body_at(population, slot);
    uint8_t *content = grid->content;
    uint32_t start = body->cell, cell = start;
    uint32_t leaves_spoor = -(uint32_t)population->species->spoor;
    unsigned heading = body->heading;
    do {
        uint64_t bits = sk_random_bits(random);
        const uint32_t *ways = grid->steps[grid->edge[cell]];
        unsigned onward = (heading + turns[bits % 8]) % SK_DIRECTIONS;
        unsigned aside = bits / 8 % SK_DIRECTIONS;
        uint32_t onward_free = -(uint32_t) !(content[cell + ways[onward]] & SK_BLOCKED);
        uint32_t way = ways[aside] & -(uint32_t) !(content[cell + ways[aside]] & SK_BLOCKED);
        way ^= (way ^ ways[onward]) & onward_free;
        heading = aside ^ ((aside ^ onward) & onward_free);
        content[cell] &= (uint8_t)~SK_CREATURE;
        if (way & leaves_spoor) {
            sk_stimulate(population->island, cell, SK_STIMULUS_SPOOR, population->species->index);
        }
        cell += way;
        content[cell] |= SK_CREATURE;
    } while (--steps > 0);
    grid->occupant[cell] = sk_ref_of(population->species->index, slot);
    body->cell = cell;
    body->heading = (uint8_t)heading;
    return cell != start;
}

/* Moves the creature on the next cell one cell further, if that is free. On a tiled island
 * nobody is pushed twice in a tick, or it could be carried out of reach of its own tile. */
bool sk_push(sk_island *island, uint32_t cell, unsigned direction);

/* One of the free cells beside this one, each equally likely; or SK_NO_CELL. */
uint32_t sk_free_neighbour(const sk_grid *grid, uint32_t cell, sk_random *random);

#endif
