/* A window finds the very cell that the general search does. */
#include <stdlib.h>

#include "unit.h"
#include "world/senses.h"
#include "world/window.h"

static sk_grid strewn(int32_t width, int32_t height, bool wraps, double density, sk_random *random)
{
    sk_grid grid;
    uint8_t *ground = sk_alloc((size_t)width, (size_t)height);
    sk_grid_init(&grid, width, height, wraps, ground);
    free(ground);
    for (uint32_t i = 0; i < grid.land_count; i++) {
        uint32_t cell = grid.land[i];
        grid.content[cell] = sk_random_chance(random, density) ? 1 + i % 3 : 0;
        grid.content[cell] |= sk_random_chance(random, density) ? SK_CREATURE : 0;
        grid.occupant[cell] = sk_ref_of(sk_random_below(random, 2), i);
    }
    return grid;
}

static uint32_t cell_of(const sk_grid *grid, sk_point point)
{
    return point.x < 0 ? SK_NO_CELL : (uint32_t)(point.y * grid->stride + point.x);
}

/* Returns how many of the two searches found something. */
static int compare(const sk_window *window, int32_t radius, uint32_t wanted, uint32_t spin)
{
    const sk_grid *grid = window->grid;
    uint32_t centre = cell_of(grid, window->centre);
    uint32_t plant = cell_of(grid, sk_window_nearest_plant(window, radius, wanted, spin));
    uint32_t creature = cell_of(grid, sk_window_nearest_creature(window, radius, wanted, spin));
    CU_ASSERT_EQUAL(plant, sk_nearest_plant(grid, centre, radius, wanted, spin));
    CU_ASSERT_EQUAL(creature, sk_nearest_creature(grid, centre, radius, wanted, spin));
    return (plant != SK_NO_CELL) + (creature != SK_NO_CELL);
}

TEST(they_agree_from_every_cell_at_every_radius_that_fits)
{
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    int searches = 0, found = 0;
    for (int trial = 0; trial < 120; trial++) {
        sk_grid grid =
            strewn(1 + trial % 23, 1 + trial % 19, trial % 2, trial % 3 ? 0.03 : 0.4, &random);
        for (int32_t radius = 0; sk_window_fits(&grid, radius); radius++) {
            for (uint32_t i = 0; i < grid.land_count; i++, searches += 2) {
                sk_window window;
                sk_window_open(&window, &grid, sk_cell_point(&grid, grid.land[i]), radius);
                uint64_t bits = sk_random_bits(&random);
                found += compare(&window, radius - (radius > 0 && i % 3 == 0), 1 + bits % 7,
                                 (uint32_t)(bits >> 32));
            }
        }
        sk_grid_free(&grid);
    }
    CU_ASSERT(found > searches / 4 && found < 3 * searches / 4);
}

/* Across the seam, the general search meets the eastern cell first, and a window the western. */
TEST(they_agree_where_even_the_tie_breakers_are_equal)
{
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    sk_grid grid = strewn(20, 20, true, 0, &random);
    uint32_t east = sk_cell_at(&grid, 1, 9), west = sk_cell_at(&grid, 19, 9), spin = 0;
    grid.content[east] = grid.content[west] = SK_CREATURE | 1;
    while (sk_tie_breaker(east, spin) != sk_tie_breaker(west, spin)) {
        spin = (uint32_t)sk_random_bits(&random);
    }
    sk_window window;
    sk_window_open(&window, &grid, (sk_point){0, 9}, SK_USUAL_WINDOW);
    CU_ASSERT_EQUAL(compare(&window, 2, 3, spin), 2);
    sk_grid_free(&grid);
}
