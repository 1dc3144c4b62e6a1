#include <math.h>
#include <stdlib.h>

#include "fixture.h"
#include "world/coast.h"

enum { SIDE = 32, CELLS = SIDE * SIDE, SWEEP = 8 };

/* An empty beach that climbs 10 m with each cell eastward, from 10 m. */
static fixture *beach(const char *world_settings, const char *species_settings)
{
    fixture *world = fixture_open(
        "{'world': {'width': %d, 'height': %d, 'edges': 'sea', 'terrain': {'peak': 1}, %s},"
        " 'species': {'x': {'founders': {'count': 0}, %s}}}",
        SIDE, SIDE, world_settings, species_settings);
    float heights[CELLS];
    for (int cell = 0; cell < CELLS; cell++) {
        heights[cell] = (float)(10 + 10 * (cell % SIDE));
    }
    sk_island *island = world->island;
    sk_plants_free(&island->plants);
    sk_grid_free(&island->grid);
    sk_island_found(island, &(sk_map){SIDE, SIDE, (uint8_t[CELLS]){0}, .elevation = heights,
                                      .rock_line = SK_NO_ROCK_LINE});
    return world;
}

static fixture *garden(const char *flower)
{
    char *plants = sk_format("'plants': {'flower': {%s}}", flower);
    fixture *world = beach(plants, "'kind': 'process'");
    free(plants);
    return world;
}

static void set_sea(fixture *world, double level)
{
    sk_error error;
    world->island->world.sea_level = level;
    sk_coast_follow(world->island);
    CU_ASSERT_EQUAL(sk_island_verify(world->island, &error), SK_OK);
}

/* In the columns from `first` up to `end`. */
static int count_plants(const fixture *world, int32_t first, int32_t end)
{
    const sk_grid *grid = &world->island->grid;
    int count = 0;
    for (int32_t y = 0; y < SIDE; y++) {
        for (int32_t x = first; x < end; x++) {
            count += sk_cell_plant(grid, sk_cell_at(grid, x, y)) >= 0;
        }
    }
    return count;
}

static sk_point place_of(const fixture *world, uint32_t slot)
{
    return sk_cell_point(&world->island->grid, sk_body_at(world->population, slot)->cell);
}

TEST(the_flooded_go_to_the_nearest_land_within_reach_and_the_rest_drown)
{
    fixture *world = beach("'escape': 3", "'kind': 'process'");
    fixture_add(world, 0, 2, 5);
    fixture_add(world, 0, 4, 20);
    fixture_add(world, 0, 9, 9);
    fixture_add(world, 0, 1, 12);
    set_sea(world, 50);
    CU_ASSERT_EQUAL_FATAL(world->population->living.count, 3);
    CU_ASSERT_EQUAL(world->population->tallies.deaths[SK_DROWNING], 1);
    CU_ASSERT(place_of(world, 0).x == 5 && abs(place_of(world, 0).y - 5) <= 3);
    CU_ASSERT(place_of(world, 1).x == 5 && abs(place_of(world, 1).y - 20) <= 1);
    CU_ASSERT(place_of(world, 2).x == 9 && place_of(world, 2).y == 9);
    fixture_close(world);
}

TEST(escape_favours_neither_north_nor_south)
{
    fixture *world = beach("'escape': 1", "'kind': 'process'");
    fixture_add(world, 0, 0, 16);
    int counts[3] = {0};
    for (int trial = 0; trial < 300; trial++) {
        set_sea(world, 10);
        counts[place_of(world, 0).y - 15]++;
        set_sea(world, 0);
        world->island->grid.content[sk_body_at(world->population, 0)->cell] = 0;
        sk_population_place(world->population, 0, sk_cell_at(&world->island->grid, 0, 16));
    }
    CU_ASSERT(abs(counts[0] - 100) < 33 && abs(counts[2] - 100) < 33);
    fixture_close(world);
}

TEST(those_who_find_the_high_ground_full_drown)
{
    fixture *world = beach("'escape': 100", "'kind': 'process'");
    for (int32_t i = 0; i < 50; i++) {
        fixture_add(world, 0, i % 10, i / 10);
    }
    set_sea(world, 310);
    CU_ASSERT_EQUAL(world->population->living.count, SIDE);
    CU_ASSERT_EQUAL(world->population->tallies.deaths[SK_DROWNING], 50 - SIDE);
    fixture_close(world);
}

TEST(new_land_is_bare_and_each_way_of_growing_colonises_it)
{
    static const char *const flowers[] = {"'rate': 0.05",
                                          "'growth': 'respawn', 'density': 0.5, 'respawn_time': 20",
                                          "'growth': 'spread', 'density': 0.5, 'seed_interval': 5"};
    for (size_t i = 0; i < SK_COUNT(flowers); i++) {
        fixture *world = garden(flowers[i]);
        set_sea(world, 80);
        fixture_tick(world, 30);
        set_sea(world, 0);
        CU_ASSERT(count_plants(world, 0, 8) == 0 && count_plants(world, 8, SIDE) > 200);
        fixture_tick(world, 60);
        CU_ASSERT(count_plants(world, 0, 4) > 40);
        fixture_close(world);
    }
}

TEST(a_belt_keeps_its_height_above_the_sea)
{
    fixture *world = garden("'rate': 1, 'lifespan': 10, 'lowest': 50, 'highest': 100");
    for (int32_t column = 0; column <= 12; column += 12) {
        set_sea(world, 10 * column);
        fixture_tick(world, 30);
        CU_ASSERT(count_plants(world, column + 4, column + 5) > 0);
        CU_ASSERT(count_plants(world, column + 9, column + 10) > 0);
        CU_ASSERT_EQUAL(count_plants(world, column + 4, column + 10), count_plants(world, 0, SIDE));
    }
    fixture_close(world);
}

TEST(sites_stay_where_they_are_even_across_a_reload_under_water)
{
    fixture *world = garden("'growth': 'respawn', 'patch_cover': 0.5, 'respawn_time': 1");
    int low = count_plants(world, 0, 16);
    int high = count_plants(world, 16, SIDE);
    set_sea(world, 160);
    fixture_reload(world);
    set_sea(world, 0);
    fixture_tick(world, 2 * SWEEP);
    CU_ASSERT(low > 0 && count_plants(world, 0, 16) == low);
    CU_ASSERT_EQUAL(count_plants(world, 16, SIDE), high);
    fixture_close(world);
}

/* A plant that was tended twice in a sweep, or not at all, would be of another size. */
TEST(plants_above_the_tide_grow_as_if_the_sea_stood_still)
{
    static const char flower[] = "'rate': 0, 'lifespan': 0, 'maturity': 1000, 'crowding': 0";
    fixture *worlds[] = {garden(flower), garden(flower)};
    for (int moving = 0; moving < 2; moving++) {
        sk_island *island = worlds[moving]->island;
        for (uint32_t i = 0; i < CELLS; i++) {
            sk_plant_add(island, island->grid.land[i], 0);
        }
        for (int32_t x = 0; x < SIDE * 6; x++) { /* a lagoon, so that rows flood unevenly */
            island->grid.elevation[sk_cell_at(&island->grid, x % SIDE, 1 + x / SIDE)] = 5;
        }
        for (int tick = 0; tick < 200; tick++) {
            set_sea(worlds[moving], moving * (tick * 7 % 11) * 10);
            fixture_tick(worlds[moving], 1);
        }
    }
    const sk_grid *grid = &worlds[0]->island->grid;
    int unlike = 0;
    for (uint32_t cell = 0; cell < grid->cell_count; cell++) {
        unlike += grid->elevation[cell] > 100 &&
                  worlds[0]->island->plants.unripe[cell] != worlds[1]->island->plants.unripe[cell];
    }
    CU_ASSERT_EQUAL(unlike, 0);
    fixture_close(worlds[0]);
    fixture_close(worlds[1]);
}

TEST(height_above_the_sea_is_colder_and_costs_more)
{
    fixture *world = beach("'plants': {}, 'climate': {'day_length': 0, 'lapse_rate': 100}",
                           "'kind': 'process', 'energy': {'temperature_cost': 1}");
    set_sea(world, 20);
    uint32_t slots[] = {fixture_add(world, 0, 6, 3), fixture_add(world, 0, 26, 3)};
    sk_body *low = sk_body_at(world->population, slots[0]);
    sk_body *high = sk_body_at(world->population, slots[1]);
    CU_ASSERT_DOUBLE_EQUAL(sk_temperature_at(world->island, low->cell), 15, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(sk_temperature_at(world->island, high->cell), -5, 1e-9);
    fixture_tick(world, 1);
    int32_t gap = sk_body_at(world->population, slots[0])->energy -
                  sk_body_at(world->population, slots[1])->energy;
    CU_ASSERT(abs(gap - 20) <= 3); /* each may have taken a step */
    fixture_close(world);
}
