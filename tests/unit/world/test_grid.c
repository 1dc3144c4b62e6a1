/* The grid, and the senses that search it. */
#include "world/grid.h"

#include <stdlib.h>

#include "base/maths.h"
#include "base/random.h"
#include "unit.h"
#include "world/view.h"

static const sk_point STEPS[SK_DIRECTIONS] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                              {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};

static sk_grid plain(int32_t width, int32_t height, bool wraps)
{
    uint8_t *ground = sk_alloc((size_t)width, (size_t)height);
    sk_grid grid;
    sk_grid_init(&grid, width, height, wraps, ground);
    free(ground);
    return grid;
}

static void check_steps(const sk_grid *grid, uint32_t cell)
{
    sk_point at = sk_cell_point(grid, cell);
    for (unsigned direction = 0; direction < SK_DIRECTIONS; direction++) {
        uint32_t next = sk_neighbour(grid, cell, direction);
        uint32_t expected = sk_cell_at(grid, at.x + STEPS[direction].x, at.y + STEPS[direction].y);
        CU_ASSERT(expected == SK_NO_CELL ? grid->content[next] == SK_WATER : next == expected);
        CU_ASSERT_EQUAL(sk_neighbour(grid, next, direction + 4), cell);
    }
}

TEST(a_step_wraps_or_ends_in_sea_on_a_grid_of_any_shape)
{
    for (int shape = 0; shape < 32; shape++) {
        sk_grid grid = plain(1 + shape % 4, 1 + shape / 4 % 4, shape / 16);
        CU_ASSERT_EQUAL(grid.land_count, (uint32_t)(grid.width * grid.height));
        for (uint32_t i = 0; i < grid.land_count; i++) {
            check_steps(&grid, grid.land[i]);
        }
        sk_grid_free(&grid);
    }
}

TEST(water_and_rock_are_not_land)
{
    sk_grid grid;
    sk_grid_init(&grid, 2, 2, false, (uint8_t[]){SK_WATER, 0, 0, SK_ROCK});
    CU_ASSERT_EQUAL_FATAL(grid.land_count, 2);
    CU_ASSERT(grid.land[0] == sk_cell_at(&grid, 1, 0) && grid.land[1] == sk_cell_at(&grid, 0, 1));
    CU_ASSERT_FALSE(sk_cell_is_free(&grid, sk_cell_at(&grid, 1, 1)));
    sk_grid_free(&grid);
}

TEST(the_shortest_way_crosses_an_edge_only_if_it_wraps)
{
    for (int wraps = 0; wraps < 2; wraps++) {
        sk_grid grid = plain(10, 7, wraps);
        uint32_t from = sk_cell_at(&grid, 1, 6), to = sk_cell_at(&grid, 9, 0);
        sk_point way = sk_cell_offset(&grid, from, to);
        CU_ASSERT(wraps ? way.x == -2 && way.y == 1 : way.x == 8 && way.y == -6);
        CU_ASSERT_EQUAL(sk_cell_distance(&grid, to, from), wraps ? 2 : 8);
        CU_ASSERT_EQUAL(sk_cell_at(&grid, -21, 14), wraps ? to : SK_NO_CELL);
        sk_grid_free(&grid);
    }
}

TEST(an_offset_has_the_nearest_direction)
{
    for (unsigned direction = 0; direction < SK_DIRECTIONS; direction++) {
        sk_point step = STEPS[direction];
        CU_ASSERT_EQUAL(sk_direction_of(step), direction);
        CU_ASSERT_EQUAL(sk_direction_of((sk_point){9 * step.x + 1, 9 * step.y - 2}), direction);
    }
}

TEST(a_look_stops_at_the_first_thing_in_range)
{
    sk_grid grid = plain(9, 3, false);
    uint32_t eye = sk_cell_at(&grid, 1, 1), plant = sk_cell_at(&grid, 4, 1);
    grid.content[plant] = 2;
    grid.content[plant + 1] = SK_ROCK;
    sk_sighting seen = sk_look(&grid, eye, SK_EAST, 8);
    CU_ASSERT(seen.cell == plant && seen.distance == 3 && seen.content == 2);
    CU_ASSERT_EQUAL(sk_look(&grid, eye, SK_EAST, 3).content, 2);
    CU_ASSERT_EQUAL(sk_look(&grid, eye, SK_EAST, 2).content, 0);
    CU_ASSERT_EQUAL(sk_look(&grid, eye, SK_WEST, 8).content, SK_WATER);
    CU_ASSERT_EQUAL(sk_surroundings(&grid, plant), (uint64_t)SK_ROCK << 8 * SK_EAST);
    sk_grid_free(&grid);
}

static int32_t squared_distance(const sk_grid *grid, uint32_t from, uint32_t to)
{
    if (to == SK_NO_CELL) {
        return INT32_MAX;
    }
    sk_point way = sk_cell_offset(grid, from, to);
    return way.x * way.x + way.y * way.y;
}

/* The second type of plant is wanted, or else another creature of the second species. */
static bool is_wanted(const sk_grid *grid, uint32_t from, uint32_t cell, bool plant)
{
    return plant ? sk_cell_plant(grid, cell) == 1
                 : cell != from && (grid->content[cell] & SK_CREATURE) &&
                       sk_ref_species(grid->occupant[cell]) == 1;
}

static bool check_search(const sk_grid *grid, bool plant, sk_random *random)
{
    uint32_t from = grid->land[sk_random_below(random, grid->land_count)];
    int32_t radius = (int32_t)sk_random_below(random, 14);
    int64_t nearest = INT32_MAX;
    for (uint32_t i = 0; i < grid->land_count; i++) {
        int32_t distance = squared_distance(grid, from, grid->land[i]);
        if (is_wanted(grid, from, grid->land[i], plant) && distance <= radius * radius + radius) {
            nearest = sk_min(nearest, distance);
        }
    }
    uint32_t spin = (uint32_t)sk_random_bits(random);
    uint32_t found = (plant ? sk_nearest_plant : sk_nearest_creature)(grid, from, radius, 2, spin);
    CU_ASSERT_EQUAL(squared_distance(grid, from, found), nearest);
    CU_ASSERT(found == SK_NO_CELL || is_wanted(grid, from, found, plant));
    return found != SK_NO_CELL;
}

TEST(searches_find_what_brute_force_finds)
{
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    int found = 0;
    for (int trial = 0; trial < 400; trial++) {
        sk_grid grid = plain(1 + trial % 23, 1 + trial % 19, trial % 2);
        double density = trial % 3 ? 0.03 : 0.4;
        for (uint32_t i = 0; i < grid.land_count; i++) {
            uint32_t cell = grid.land[i];
            grid.content[cell] = sk_random_chance(&random, density) ? 1 + i % 3 : 0;
            grid.content[cell] |= sk_random_chance(&random, density) ? SK_CREATURE : 0;
            grid.occupant[cell] = sk_ref_of(sk_random_below(&random, 2), i);
        }
        for (int search = 0; search < 10; search++) {
            found += check_search(&grid, search % 2, &random);
        }
        sk_grid_free(&grid);
    }
    CU_ASSERT(found > 1000 && found < 3000);
}

static bool holds_second_plant(const void *grid, uint32_t cell)
{
    return sk_cell_plant(grid, cell) == 1;
}

TEST(a_bitmap_changes_no_search_whether_it_is_exact_or_holds_more)
{
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    int found = 0;
    for (int trial = 0; trial < 400; trial++) {
        sk_grid grid = plain(1 + trial % 71, 1 + trial % 67, trial % 2);
        for (uint32_t i = 0; i < grid.land_count; i++) {
            grid.content[grid.land[i]] =
                sk_random_chance(&random, trial % 3 ? 0.005 : 0.3) ? 1 + i % 3 : 0;
        }
        bool exact = trial % 5 < 2;
        uint8_t *bitmap = sk_alloc(sk_bitmap_size(&grid), 1);
        sk_bitmap_plants(bitmap, &grid, exact ? 2 : 7, 0, 1);
        for (int32_t radius = 0; radius <= SK_WIDEST_BITMAP_RADIUS; radius++) {
            uint32_t from = grid.land[sk_random_below(&random, grid.land_count)];
            uint32_t spin = (uint32_t)sk_random_bits(&random);
            sk_search search = {from, radius, SK_PLANT, spin, exact ? NULL : holds_second_plant,
                                &grid};
            uint32_t cell = sk_nearest_in(&grid, &search, bitmap);
            CU_ASSERT_EQUAL(cell, sk_nearest_plant(&grid, from, radius, 2, spin));
            found += cell != SK_NO_CELL;
        }
        free(bitmap);
        sk_grid_free(&grid);
    }
    CU_ASSERT(found > 3000 && found < 10000);
}

TEST(a_tie_favours_no_direction)
{
    sk_grid grid = plain(9, 9, true);
    uint32_t centre = sk_cell_at(&grid, 4, 4);
    for (unsigned direction = 0; direction < SK_DIRECTIONS; direction += 2) {
        grid.content[sk_neighbour(&grid, centre, direction)] = 1;
    }
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    int chosen[SK_DIRECTIONS] = {0};
    for (int i = 0; i < 8000; i++) {
        uint32_t cell = sk_nearest_plant(&grid, centre, 3, 1, (uint32_t)sk_random_bits(&random));
        chosen[sk_direction_of(sk_cell_offset(&grid, centre, cell))]++;
    }
    for (unsigned direction = 0; direction < SK_DIRECTIONS; direction += 2) {
        CU_ASSERT_DOUBLE_EQUAL(chosen[direction], 2000, 200);
    }
    sk_grid_free(&grid);
}

TEST(a_far_corner_of_a_vast_search_is_not_taken_for_near)
{
    sk_grid grid = plain(200, 200, false);
    uint32_t nearer = sk_cell_at(&grid, 0, 190);
    grid.content[sk_cell_at(&grid, 199, 170)] = grid.content[nearer] = 1;
    uint32_t found = sk_nearest_plant(&grid, 0, 1000, 1, 0);
    CU_ASSERT(found == nearer || found == SK_NO_CELL);
    sk_grid_free(&grid);
}

/* Each lane has a range of its own. */
static void check_view(const sk_view *view, uint32_t cell)
{
    const uint8_t *here = sk_view_at(view, cell);
    for (unsigned direction = 0; direction < SK_DIRECTIONS; direction++) {
        sk_glimpses glimpses;
        uint32_t cells[SK_VIEW_LANES], headings[SK_VIEW_LANES];
        int32_t ranges[SK_VIEW_LANES];
        for (int32_t lane = 0; lane < SK_VIEW_LANES; lane++) {
            cells[lane] = cell, headings[lane] = (direction + 1) % SK_DIRECTIONS,
            ranges[lane] = lane;
            sk_view_aim(&glimpses, (size_t)lane, here,
                        view->steps[headings[lane] + SK_DIRECTIONS - 1]);
        }
        sk_view_glimpse(&glimpses, ranges);
        sk_view_look_further(view, &glimpses, cells, headings, SK_DIRECTIONS - 1, ranges);
        for (uint32_t lane = 0; lane < SK_VIEW_LANES; lane++) {
            sk_sighting seen = sk_look(view->grid, cell, direction, lane);
            CU_ASSERT(glimpses.content[lane] == seen.content &&
                      (uint32_t)glimpses.distance[lane] == (seen.content ? seen.distance : 0));
            CU_ASSERT(!seen.content ||
                      sk_view_glimpsed(view, cell, direction, seen.distance) == seen.cell);
        }
    }
    uint64_t others = sk_surroundings(view->grid, cell) & sk_every_byte(SK_CREATURE);
    sk_surrounds around;
    sk_view_surround(view, &around, 0, here);
    CU_ASSERT_EQUAL(sk_view_underfoot(&around, 0), view->grid->content[cell]);
    CU_ASSERT(!(*here & SK_CREATURE) || sk_view_crowd(&around, 0) == __builtin_popcountll(others));
}

TEST(a_view_shows_what_a_look_sees)
{
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    for (int trial = 0; trial < 126; trial++) {
        sk_island island = {.grid = plain(1 + trial % 9, 1 + trial % 7, trial % 2)};
        const sk_grid *grid = &island.grid;
        for (uint32_t i = 0; i < grid->land_count; i++) {
            grid->content[grid->land[i]] =
                sk_random_chance(&random, 0.2) ? SK_CREATURE | i % 16 : 0;
        }
        sk_island_open_view(&island);
        sk_island_take_view(&island, 1, 2);
        sk_island_take_view(&island, 0, 2);
        sk_view view = sk_island_view(&island);
        for (uint32_t i = 0; i < grid->land_count; i++) {
            check_view(&view, grid->land[i]);
        }
        sk_island_free(&island);
    }
}
