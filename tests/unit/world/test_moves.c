#include "world/moves.h"

#include "meadow.h"
#include "unit.h"

TEST(a_step_takes_only_free_land_and_frees_the_cell_behind)
{
    fixture *world = meadow("");
    sk_grid *grid = &world->island->grid;
    fixture_add(world, HARE, 4, 4);
    fixture_add(world, WOLF, 5, 4);
    grid->content[cell_at(world, 4, 3)] = SK_WATER;
    grid->content[cell_at(world, 4, 5)] = SK_ROCK;
    sk_plant_add(world->island, cell_at(world, 3, 4), BERRY);
    for (unsigned direction = 0; direction < SK_DIRECTIONS; direction += 2) {
        CU_ASSERT_EQUAL(sk_step(world->population, 0, direction), direction == SK_WEST);
    }
    CU_ASSERT_EQUAL(hare(world, 0)->cell, cell_at(world, 3, 4));
    CU_ASSERT_EQUAL(sk_cell_plant(grid, cell_at(world, 3, 4)), BERRY);
    CU_ASSERT(sk_cell_is_free(grid, cell_at(world, 4, 4)));
    fixture_tick(world, 1);
    fixture_close(world);
}

TEST(a_hunter_leaves_spoor_and_a_grazer_does_not)
{
    fixture *world = meadow("");
    const sk_grid *grid = &world->island->grid;
    sk_step(world->population, fixture_add(world, HARE, 1, 1), SK_EAST);
    sk_step(world->population + WOLF, fixture_add(world, WOLF, 5, 5), SK_EAST);
    CU_ASSERT_EQUAL(grid->stimulus[cell_at(world, 1, 1)], SK_STIMULUS_NONE);
    CU_ASSERT_EQUAL(grid->stimulus[cell_at(world, 5, 5)], SK_STIMULUS_SPOOR);
    CU_ASSERT_EQUAL(grid->stimulus_species[cell_at(world, 5, 5)], WOLF);
    fixture_close(world);
}

TEST(stepping_around_turns_up_to_a_right_angle_and_faces_that_way)
{
    for (unsigned gap = 0; gap < SK_DIRECTIONS; gap++) {
        fixture *world = meadow("");
        sk_body *body = hare(world, fixture_add(world, HARE, 4, 4));
        uint32_t way_out = sk_neighbour(&world->island->grid, body->cell, gap);
        wall_in(world, body->cell);
        world->island->grid.content[way_out] = 0;
        bool moved = sk_step_around(world->population, 0, SK_NORTH);
        CU_ASSERT_EQUAL(moved, gap <= SK_EAST || gap >= SK_WEST);
        CU_ASSERT(!moved || (body->cell == way_out && body->heading == gap));
        fixture_close(world);
    }
}

TEST(approach_goes_the_short_way_and_flight_the_opposite)
{
    fixture *world = meadow("");
    const sk_body *body = hare(world, fixture_add(world, HARE, 1, 1));
    uint32_t goal = cell_at(world, 7, 1);
    for (int step = 0; step < 4; step++) {
        CU_ASSERT_EQUAL(sk_approach(world->population, 0, goal), step < 3);
    }
    CU_ASSERT(body->cell == goal && body->heading == SK_WEST);
    CU_ASSERT(sk_flee(world->population, 0, cell_at(world, 7, 0)));
    CU_ASSERT_EQUAL(body->cell, cell_at(world, 7, 2));
    fixture_close(world);
}

TEST(a_wanderer_mostly_keeps_its_heading)
{
    fixture *world = meadow("");
    const sk_body *body = hare(world, fixture_add(world, HARE, 1, 1));
    int onward = 0;
    for (int step = 0; step < 2000; step++) {
        uint32_t ahead = sk_neighbour(&world->island->grid, body->cell, body->heading);
        CU_ASSERT(sk_wander(world->population, 0));
        onward += body->cell == ahead;
    }
    CU_ASSERT_DOUBLE_EQUAL(onward, 1500, 100);
    fixture_close(world);
}

TEST(a_push_moves_one_creature_onto_free_land)
{
    fixture *world = meadow("");
    fixture_add(world, HARE, 2, 1);
    fixture_add(world, HARE, 4, 1);
    CU_ASSERT_FALSE(sk_push(world->island, cell_at(world, 0, 1), SK_EAST));
    CU_ASSERT(sk_push(world->island, cell_at(world, 1, 1), SK_EAST));
    CU_ASSERT_FALSE(sk_push(world->island, cell_at(world, 2, 1), SK_EAST));
    CU_ASSERT_EQUAL(hare(world, 0)->cell, cell_at(world, 3, 1));
    fixture_close(world);
}

TEST(free_neighbours_are_equally_likely)
{
    fixture *world = meadow("");
    sk_grid *grid = &world->island->grid;
    sk_random *random = sk_creature_stream(world->population);
    uint32_t centre = cell_at(world, 4, 4);
    wall_in(world, centre);
    CU_ASSERT_EQUAL(sk_free_neighbour(grid, centre, random), SK_NO_CELL);
    grid->content[centre + 1] = grid->content[cell_at(world, 5, 5)] = 0;
    int east = 0;
    for (int i = 0; i < 2000; i++) {
        east += sk_free_neighbour(grid, centre, random) == centre + 1;
    }
    CU_ASSERT_DOUBLE_EQUAL(east, 1000, 110);
    fixture_close(world);
}
