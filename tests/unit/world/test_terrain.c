#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "world/terrain_relief.h"

enum { WIDTH = 50, HEIGHT = 40, CELLS = WIDTH * HEIGHT };

static sk_map generate(int32_t edges, uint64_t seed, uint32_t island)
{
    sk_world world = {WIDTH, HEIGHT, edges, .terrain = {0.25, 0.125, 10}};
    return sk_terrain_make(NULL, &world, seed, island);
}

static int count_of(const sk_map *map, uint8_t ground)
{
    int count = 0;
    for (int cell = 0; cell < map->width * map->height; cell++) {
        count += map->ground[cell] == ground;
    }
    return count;
}

TEST(water_and_rock_take_exactly_their_shares)
{
    sk_map map = generate(SK_EDGES_WRAP, 1, 0);
    CU_ASSERT_EQUAL(count_of(&map, SK_WATER), 500);
    CU_ASSERT_EQUAL(count_of(&map, SK_ROCK), 250);
    CU_ASSERT_EQUAL(sk_map_land(&map), 1250);
    free(map.ground);
}

TEST(terrain_follows_from_the_seed_and_the_island)
{
    sk_map maps[] = {generate(SK_EDGES_WRAP, 1, 0), generate(SK_EDGES_WRAP, 1, 0),
                     generate(SK_EDGES_WRAP, 2, 0), generate(SK_EDGES_WRAP, 1, 1)};
    for (size_t i = 1; i < SK_COUNT(maps); i++) {
        CU_ASSERT_EQUAL(memcmp(maps[0].ground, maps[i].ground, CELLS) == 0, i == 1);
        free(maps[i].ground);
    }
    free(maps[0].ground);
}

TEST(water_forms_lakes_that_carry_on_across_a_wrapped_edge)
{
    int inland = 0;
    int across = 0;
    for (uint32_t island = 0; island < 10; island++) {
        sk_map map = generate(SK_EDGES_WRAP, 1, island);
        for (const uint8_t *row = map.ground; row < map.ground + CELLS; row += WIDTH) {
            inland += row[20] != row[21];
            across += row[WIDTH - 1] != row[0];
        }
        free(map.ground);
    }
    /* Of 400 pairs; scattered cells would differ in 212. */
    CU_ASSERT(inland < 80);
    CU_ASSERT(across < 80);
}

TEST(where_edges_end_in_sea_the_water_makes_a_coast)
{
    sk_map map = generate(SK_EDGES_SEA, 1, 0);
    CU_ASSERT_EQUAL(map.ground[0], SK_WATER);
    CU_ASSERT_EQUAL(map.ground[CELLS - 1], SK_WATER);
    CU_ASSERT_NOT_EQUAL(map.ground[CELLS / 2 + WIDTH / 2], SK_WATER);
    free(map.ground);
}

TEST(the_smallest_islands_keep_some_land)
{
    for (int32_t side = 1; side <= 4; side++) {
        sk_world world = {side, side, .terrain = {0.6, 0.3, SK_LONGEST_SIDE}};
        sk_map map = sk_terrain_make(NULL, &world, 1, 0);
        CU_ASSERT(sk_map_land(&map) > 0);
        free(map.ground);
    }
}

TEST(land_is_counted_without_making_the_terrain)
{
    for (int32_t side = 1; side <= 40; side++) {
        sk_world world = {side, 43 - side, .terrain = {side / 45.0, (side % 7) / 13.0, 6}};
        sk_map map = sk_terrain_make(NULL, &world, 1, (uint32_t)side);
        CU_ASSERT_EQUAL(sk_terrain_land(NULL, &world), sk_map_land(&map));
        free(map.ground);
    }
}

TEST(ties_do_not_change_how_many_of_the_lowest_are_chosen)
{
    const uint32_t heights[] = {UINT32_MAX, 5, 5, 0, 5};
    uint8_t chosen[5];
    sk_relief_choose_lowest(heights, 5, 3, chosen);
    CU_ASSERT_EQUAL(memcmp(chosen, (uint8_t[]){0, 1, 1, 1, 0}, 5), 0);
    sk_relief_choose_lowest(heights, 5, 5, chosen);
    CU_ASSERT_EQUAL(memcmp(chosen, (uint8_t[]){1, 1, 1, 1, 1}, 5), 0);
    sk_relief_choose_lowest(heights, 5, 0, chosen);
    CU_ASSERT_EQUAL(memcmp(chosen, (uint8_t[]){0, 0, 0, 0, 0}, 5), 0);
}

TEST(a_drawn_map_wins_over_generated_terrain)
{
    sk_map drawn;
    sk_error error;
    CU_ASSERT_EQUAL_FATAL(sk_map_parse(&drawn, "// a pond\n.~#\n...  \n", &error), SK_OK);
    sk_world world = {WIDTH, HEIGHT, .terrain = {0.5, 0.25, 10}};
    sk_map map = sk_terrain_make(&drawn, &world, 1, 0);
    CU_ASSERT_FATAL(map.width == 3 && map.height == 2);
    CU_ASSERT_EQUAL(memcmp(map.ground, (uint8_t[]){0, SK_WATER, SK_ROCK, 0, 0, 0}, 6), 0);
    free(map.ground);
    free(drawn.ground);
}

static bool has_water(const char *terrain)
{
    fixture *world =
        fixture_open("{'world': {'width': 9, 'height': 9, 'edges': 'sea', 'terrain': {%s}},"
                     " 'species': {'x': {'kind': 'process'}}}",
                     terrain);
    bool found = sk_terrain_has_water(&world->island->grid);
    fixture_close(world);
    return found;
}

TEST(neither_rock_nor_the_sea_past_the_edges_counts_as_water)
{
    CU_ASSERT_FALSE(has_water(""));
    CU_ASSERT_FALSE(has_water("'rock': 0.2"));
    CU_ASSERT_TRUE(has_water("'water': 0.02"));
}
