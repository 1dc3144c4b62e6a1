#include "archipelago/free_land.h"

#include <stdlib.h>

typedef struct {
    uint32_t position, index;
} draw;

static void take_drawn(sk_free_land *land)
{
    const draw *draws = (const draw *)land->draws.data;
    for (size_t i = 0; i < land->draws.size / sizeof *draws; i++) {
        if (!land->taken) {
            land->taken = sk_alloc((size_t)land->count + 1, sizeof *land->taken);
        }
        land->moved[draws[i].position] = 0;
        for (uint32_t node = draws[i].index + 1; node <= land->count; node += node & -node) {
            land->taken[node]++;
        }
    }
    land->draws.size = 0;
}

uint32_t sk_free_land_begin(sk_free_land *land, sk_island *island)
{
    if (!land->cells) {
        land->cells = sk_island_free_cells(island, &land->count);
        land->left = land->count;
        land->moved = sk_alloc(land->count, sizeof *land->moved);
    }
    take_drawn(land);
    return land->left;
}

/* The index of the cell that has `position` cells before it that are not taken. */
static uint32_t index_at(const sk_free_land *land, uint32_t position)
{
    if (!land->taken) {
        return position;
    }
    uint32_t index = 0;
    for (uint32_t step = 1U << (31 - __builtin_clz(land->count)); step > 0; step /= 2) {
        if (index + step <= land->count && step - land->taken[index + step] <= position) {
            position -= step - land->taken[index + step];
            index += step;
        }
    }
    return index;
}

static uint32_t before_moves(const sk_free_land *land, uint32_t position)
{
    return land->moved[position] ? land->moved[position] - 1 : position;
}

uint32_t sk_free_land_draw(sk_free_land *land, sk_random *random)
{
    uint32_t position = sk_random_below(random, land->left);
    draw drawn = {position, index_at(land, before_moves(land, position))};
    land->moved[position] = 1 + before_moves(land, --land->left);
    sk_buffer_add(&land->draws, &drawn, sizeof drawn);
    return land->cells[drawn.index];
}

void sk_free_land_reset(sk_free_land *land)
{
    free(land->taken);
    free(land->moved);
    sk_buffer_free(&land->draws);
    *land = (sk_free_land){0};
}
