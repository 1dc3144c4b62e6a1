#include <stdlib.h>
#include <string.h>

#include "fixture.h"

enum { SIDE = 32, CELLS = SIDE * SIDE, MIDDLE = CELLS / 2 + SIDE / 2, SWEEP = 8 };

/* An island with no creatures, and whatever plants the text names. */
static fixture *garden_of(const char *plants, const char *climate)
{
    return fixture_open("{'world': {'width': %d, 'height': %d, 'plants': {%s}, 'climate': {%s}},"
                        " 'species': {'x': {'kind': 'process', 'founders': {'count': 0}}}}",
                        SIDE, SIDE, plants, climate);
}

static fixture *garden(const char *flower)
{
    char *plants = sk_format("'flower': {%s}", flower);
    fixture *world = garden_of(plants, "");
    free(plants);
    return world;
}

static bool grows(const fixture *world, uint32_t cell)
{
    return sk_cell_plant(&world->island->grid, cell) >= 0;
}

static int count_type(const fixture *world, int type)
{
    int count = 0;
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        count += sk_cell_plant(&world->island->grid, cell) == type;
    }
    return count;
}

static int count(const fixture *world)
{
    return count_type(world, 0);
}

static void mow(fixture *world)
{
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        sk_plant_remove(world->island, cell);
    }
}

TEST(sprouts_come_at_their_rate_and_full_size)
{
    fixture *world = garden("'rate': 0.001, 'lifespan': 0");
    mow(world);
    fixture_tick(world, 100);
    CU_ASSERT(abs(count(world) - 97) < 12);
    sk_plant_remove(world->island, MIDDLE);
    sk_plant_add(world->island, MIDDLE, 0);
    CU_ASSERT_EQUAL(sk_plant_energy(world->island, MIDDLE), 60);
    fixture_close(world);
}

TEST(lives_are_drawn_evenly_from_their_range)
{
    fixture *world = garden("'rate': 0, 'lifespan': 200, 'lifespan_spread': 0.5");
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        sk_plant_add(world->island, cell, 0);
    }
    fixture_tick(world, 99);
    CU_ASSERT_EQUAL(count(world), CELLS);
    fixture_tick(world, 101 + SWEEP / 2);
    CU_ASSERT(abs(count(world) - CELLS / 2) < 60);
    fixture_tick(world, 100 + SWEEP / 2);
    CU_ASSERT_EQUAL(count(world), 0);
    fixture_close(world);
}

TEST(nourishment_and_poison_follow_size)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        fixture *world = garden("'rate': 0, 'lifespan': 0, 'maturity': 400");
        world->island->world.plant_types[0].energy = sign * 1000;
        sk_plant_add(world->island, MIDDLE, 0);
        CU_ASSERT_EQUAL(sk_plant_energy(world->island, MIDDLE), sign * 200);
        fixture_tick(world, 200);
        CU_ASSERT(abs(sk_plant_energy(world->island, MIDDLE) - sign * 600) <= 2 * SWEEP);
        fixture_tick(world, 200 + SWEEP);
        CU_ASSERT_EQUAL(sk_plant_energy(world->island, MIDDLE), sign * 1000);
        fixture_close(world);
    }
}

TEST(crowded_plants_grow_slower)
{
    fixture *world =
        garden("'rate': 0, 'lifespan': 0, 'maturity': 400, 'energy': 1200, 'seedling_size': 0");
    sk_plant_add(world->island, MIDDLE, 0);
    for (unsigned direction = 0; direction < SK_DIRECTIONS; direction++) {
        sk_plant_add(world->island, sk_neighbour(&world->island->grid, MIDDLE, direction), 0);
    }
    fixture_tick(world, 400);
    CU_ASSERT(abs(sk_plant_energy(world->island, MIDDLE) - 400) <= SWEEP);
    fixture_close(world);
}

TEST(eaten_plants_respawn_on_the_same_sites_after_their_time)
{
    fixture *world = garden("'growth': 'respawn', 'density': 0.125, 'lifespan': 0");
    fixture_tick(world, 70);
    uint8_t before[CELLS];
    memcpy(before, world->island->grid.content, CELLS);
    CU_ASSERT_EQUAL(count(world), CELLS / 8);
    mow(world);
    fixture_tick(world, 49);
    CU_ASSERT_EQUAL(count(world), 0);
    fixture_tick(world, SWEEP);
    CU_ASSERT_EQUAL(memcmp(before, world->island->grid.content, CELLS), 0);
    fixture_close(world);
}

TEST(types_that_share_sites_get_them_equally_often)
{
    fixture *world = garden_of("'a': {'growth': 'respawn', 'density': 1, 'lifespan': 0},"
                               "'b': {'growth': 'respawn', 'density': 1, 'lifespan': 0}",
                               "");
    CU_ASSERT(abs(count_type(world, 0) - CELLS / 2) < 60);
    mow(world);
    fixture_tick(world, 50 + SWEEP);
    CU_ASSERT(abs(count_type(world, 0) - CELLS / 2) < 60);
    CU_ASSERT_EQUAL(count_type(world, 0) + count_type(world, 1), CELLS);
    fixture_close(world);
}

TEST(a_plant_drops_one_or_two_seeds_within_its_radius_after_its_interval)
{
    fixture *world = garden("'growth': 'spread', 'density': 0, 'lifespan': 275");
    int seeds = 0;
    for (int trial = 0; trial < 60; trial++) {
        mow(world);
        sk_plant_add(world->island, MIDDLE, 0);
        fixture_tick(world, 59);
        CU_ASSERT_EQUAL(count(world), 1);
        fixture_tick(world, 21 + SWEEP);
        CU_ASSERT(count(world) == 2 || count(world) == 3);
        seeds += count(world) - 1;
        for (uint32_t cell = 0; cell < CELLS; cell++) {
            sk_point offset = sk_cell_offset(&world->island->grid, MIDDLE, cell);
            CU_ASSERT(!grows(world, cell) || offset.x * offset.x + offset.y * offset.y <= 16);
        }
    }
    CU_ASSERT(abs(seeds - 90) < 15);
    fixture_close(world);
}

TEST(a_spreading_plant_takes_the_land_but_once_gone_stays_gone)
{
    fixture *world = garden("'growth': 'spread', 'density': 0.01, 'lifespan': 275");
    fixture_tick(world, 1000);
    CU_ASSERT(count(world) > CELLS / 2);
    mow(world);
    fixture_tick(world, 300);
    CU_ASSERT_EQUAL(count(world), 0);
    world->island->world.plant_types[0].seed_rain = 0.001;
    fixture_tick(world, 20);
    CU_ASSERT(abs(count(world) - 20) < 5);
    fixture_close(world);
}

TEST(every_growth_keeps_to_compact_patches_of_the_set_cover)
{
    const char *flowers[] = {
        "'rate': 0.5, 'patch_cover': 0.25, 'lifespan': 0",
        "'growth': 'respawn', 'density': 1, 'patch_cover': 0.25, 'lifespan': 0",
        "'growth': 'spread', 'density': 1, 'patch_cover': 0.25, 'lifespan': 0"};
    for (size_t i = 0; i < SK_COUNT(flowers); i++) {
        fixture *world = garden(flowers[i]);
        fixture_tick(world, 200);
        CU_ASSERT_EQUAL(count(world), CELLS / 4);
        int pairs = 0;
        for (uint32_t cell = 0; cell < CELLS; cell++) {
            pairs += grows(world, cell) && grows(world, (cell + SIDE) % CELLS);
        }
        CU_ASSERT(pairs > 170); /* scattered plants would make 64 */
        fixture_close(world);
    }
}

TEST(with_full_seasonality_nothing_respawns_or_seeds_at_midwinter)
{
    const char *flowers[] = {
        "'f': {'growth': 'respawn', 'seasonality': 1, 'lifespan': 0, 'respawn_time': 5}",
        "'f': {'growth': 'spread', 'seasonality': 1, 'lifespan': 0, 'seed_interval': 5}"};
    for (size_t i = 0; i < 2 * SK_COUNT(flowers); i++) {
        bool winter = i % 2;
        fixture *world = garden_of(flowers[i / 2], "'year_length': 100000");
        world->island->tick = winter ? 75000 : 25000;
        mow(world);
        sk_plant_add(world->island, MIDDLE, 0);
        fixture_tick(world, 20);
        CU_ASSERT_EQUAL(count(world) == 1, winter);
        fixture_close(world);
    }
}

TEST(settings_may_change_at_any_tick)
{
    fixture *world = garden("'lifespan': 0");
    sk_plant_type *flower = &world->island->world.plant_types[0];
    fixture_tick(world, 3);
    flower->growth = SK_RESPAWN;
    flower->density = 0.25;
    flower->maturity = 1000;
    mow(world);
    fixture_tick(world, 50 + SWEEP);
    CU_ASSERT_EQUAL(count(world), CELLS / 4);
    flower->density = 0.5; /* the old sites are among the new */
    fixture_tick(world, SWEEP);
    CU_ASSERT_EQUAL(count(world), CELLS / 2);
    fixture_close(world);
}

TEST(more_cover_keeps_the_old_patches_and_most_of_their_sites)
{
    for (int sparse = 0; sparse <= 1; sparse++) {
        fixture *world = garden(sparse ? "'growth': 'respawn', 'patch_cover': 0.5, 'density': 0.5"
                                       : "'growth': 'respawn', 'patch_cover': 0.5, 'density': 1");
        uint8_t before[CELLS];
        memcpy(before, world->island->grid.content, CELLS);
        int old = count(world);
        mow(world);
        world->island->world.plant_types[0].patch_cover = 0.75;
        fixture_tick(world, 50 + SWEEP);
        int lost = 0;
        for (uint32_t cell = 0; cell < CELLS; cell++) {
            lost += before[cell] && !grows(world, cell);
        }
        CU_ASSERT_EQUAL(count(world), old * 3 / 2);
        CU_ASSERT(lost <= sparse * old / 10);
        fixture_close(world);
    }
}

TEST(plants_wither_in_a_habitat_that_lacks_their_type)
{
    fixture *world = garden("'growth': 'respawn', 'lifespan': 0");
    CU_ASSERT(count(world) > 0);
    world->island->world.plant_types[0] = (sk_plant_type){0};
    fixture_tick(world, SWEEP + 1);
    CU_ASSERT_EQUAL(count(world), 0);
    fixture_close(world);
}

TEST(sizes_patches_and_waits_survive_packing)
{
    const char *plants =
        "'a': {'growth': 'respawn', 'patch_cover': 0.4, 'maturity': 50, 'lifespan': 60},"
        "'b': {'growth': 'spread', 'patch_cover': 0.5, 'maturity': 90, 'lifespan': 150}";
    fixture *steady = garden_of(plants, "");
    fixture *reloaded = garden_of(plants, "");
    fixture_tick(steady, 210);
    for (int i = 0; i < 10; i++) {
        fixture_reload(reloaded);
        fixture_tick(reloaded, 21);
    }
    CU_ASSERT_EQUAL(fixture_digest(steady), fixture_digest(reloaded));
    fixture_close(steady);
    fixture_close(reloaded);
}

TEST(the_default_lifespan_suits_the_growth)
{
    fixture *world = garden_of("'a': {'growth': 'respawn'}, 'b': {'growth': 'spread'}, 'c': {},"
                               "'d': {'growth': 'spread', 'lifespan': 9}",
                               "");
    const int32_t expected[] = {0, 275, 30, 9};
    for (size_t type = 0; type < SK_COUNT(expected); type++) {
        CU_ASSERT_EQUAL(world->island->world.plant_types[type].lifespan, expected[type]);
    }
    fixture_close(world);
}
