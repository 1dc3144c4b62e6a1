#include "fixture.h"
#include "world/tiles.h"

static const struct {
    int32_t width, height, side;
} SHAPES[] = {{64, 64, 8}, {67, 41, 10}, {50, 7, 6}, {9, 90, 11}, {33, 33, 16}, {12, 12, 20}};

static sk_grid grid_of(size_t shape)
{
    return (sk_grid){.stride = SHAPES[shape].width, .rows = SHAPES[shape].height};
}

static uint32_t turn_of(const sk_tiling *tiling, uint32_t tile)
{
    uint32_t turn = 0;
    while (turn < tiling->count && sk_tile_in_turn(tiling, turn) != tile) {
        turn++;
    }
    return turn;
}

TEST(each_cell_is_in_the_one_tile_that_spans_it_and_each_tile_has_one_turn)
{
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    for (size_t draw = 0; draw < 40 * SK_COUNT(SHAPES); draw++) {
        size_t shape = draw % SK_COUNT(SHAPES);
        sk_grid grid = grid_of(shape);
        sk_tiling tiling = sk_tiling_draw(&grid, SHAPES[shape].side, &random);
        int32_t covered = 0;
        for (uint32_t tile = 0; tile < tiling.count; tile++) {
            sk_span across = sk_cuts_span(&tiling.across, tile % tiling.across.count);
            sk_span down = sk_cuts_span(&tiling.down, tile / tiling.across.count);
            CU_ASSERT(across.count >= (uint32_t)SHAPES[shape].side || tiling.across.count == 1);
            CU_ASSERT(down.count >= (uint32_t)SHAPES[shape].side || tiling.down.count == 1);
            CU_ASSERT(turn_of(&tiling, tile) < tiling.count);
            for (uint32_t i = 0; i < across.count * down.count; i++) {
                uint32_t x = (across.first + i % across.count) % (uint32_t)grid.stride;
                uint32_t y = (down.first + i / across.count) % (uint32_t)grid.rows;
                covered += sk_tile_of(&tiling, y * (uint32_t)grid.stride + x) == tile;
            }
        }
        CU_ASSERT_EQUAL(covered, grid.stride * grid.rows);
    }
}

static bool awaits(const sk_tiling *tiling, uint32_t tile, uint32_t other)
{
    uint32_t forerunners[8];
    uint32_t count = sk_tile_forerunners(tiling, tile, forerunners);
    while (count > 0 && forerunners[count - 1] != other) {
        count--;
    }
    return count > 0;
}

static uint32_t near(uint32_t place, int32_t size, int32_t distance, sk_random *random)
{
    int32_t step = (int32_t)sk_random_below(random, 2 * (uint32_t)distance + 1) - distance;
    return (uint32_t)((((int32_t)place + step) % size + size) % size);
}

TEST(of_two_tiles_that_can_reach_one_cell_the_later_awaits_the_earlier)
{
    sk_random random = sk_random_keyed(2, 0, 0, "test");
    uint32_t pairs = 0;
    for (size_t draw = 0; draw < 20000; draw++) {
        size_t shape = draw % (SK_COUNT(SHAPES) - 1);
        sk_grid grid = grid_of(shape);
        sk_tiling tiling = sk_tiling_draw(&grid, SHAPES[shape].side, &random);
        int32_t apart = 2 * sk_tiling_margin(&tiling);
        CU_ASSERT(apart >= SHAPES[shape].side - 1);
        uint32_t stride = (uint32_t)grid.stride;
        uint32_t cell = sk_random_below(&random, stride * (uint32_t)grid.rows);
        uint32_t x = near(cell % stride, grid.stride, apart, &random);
        uint32_t y = near(cell / stride, grid.rows, apart, &random);
        uint32_t one = sk_tile_of(&tiling, cell), other = sk_tile_of(&tiling, y * stride + x);
        if (one != other) {
            bool later = turn_of(&tiling, one) > turn_of(&tiling, other);
            CU_ASSERT_EQUAL(awaits(&tiling, one, other), later);
            CU_ASSERT_EQUAL(awaits(&tiling, other, one), !later);
            pairs++;
        }
    }
    CU_ASSERT(pairs > 10000);
}

/* Four and a half standard errors, which one of 250 fair counts passes once in 600 seeds. */
static bool is_likely(double count, double trials, double chance)
{
    double gap = count - trials * chance;
    return gap * gap < 4.5 * 4.5 * trials * chance * (1 - chance);
}

TEST(a_border_falls_anywhere_alike_and_either_side_of_it_goes_first_alike)
{
    enum { DRAWS = 20000, WIDTH = 67, HEIGHT = 41 };
    sk_random random = sk_random_keyed(3, 0, 0, "test");
    sk_grid grid = {.stride = WIDTH, .rows = HEIGHT};
    uint32_t cuts[WIDTH + HEIGHT] = {0}, firsts[WIDTH + HEIGHT] = {0};
    for (int draw = 0; draw < DRAWS; draw++) {
        sk_tiling tiling = sk_tiling_draw(&grid, 10, &random);
        for (uint32_t i = 0; i < WIDTH + HEIGHT; i++) {
            uint32_t cell = i < WIDTH ? i : (i - WIDTH) * WIDTH;
            uint32_t next = i < WIDTH ? (i + 1) % WIDTH : (cell + WIDTH) % (WIDTH * HEIGHT);
            uint32_t one = sk_tile_of(&tiling, cell), other = sk_tile_of(&tiling, next);
            cuts[i] += one != other;
            firsts[i] += one != other && awaits(&tiling, other, one);
        }
    }
    for (uint32_t i = 0; i < WIDTH + HEIGHT; i++) {
        CU_ASSERT(is_likely(cuts[i], DRAWS, i < WIDTH ? 6.0 / WIDTH : 4.0 / HEIGHT));
        CU_ASSERT(is_likely(firsts[i], cuts[i], 0.5));
    }
}

TEST(an_island_of_two_tiles_or_less_is_whole_and_version_1_has_none)
{
    static const char config[] = "{'version': %d, 'islands': {'count': 1}, 'world': {'width': %d, "
                                 "'tile': %d}, 'species': {'a': {'kind': 'blocks'}}}";
    static const int cases[][3] = {{1, 64, 0}, {2, 64, 32}, {1, 65, 0}, {2, 65, 32}};
    uint64_t digests[SK_COUNT(cases)];
    for (size_t i = 0; i < SK_COUNT(cases); i++) {
        fixture *world = fixture_open(config, cases[i][0], cases[i][1], cases[i][2]);
        fixture_tick(world, 3);
        digests[i] = fixture_digest(world);
        fixture_close(world);
    }
    CU_ASSERT_EQUAL(digests[0], digests[1]);
    CU_ASSERT_NOT_EQUAL(digests[2], digests[3]);
    for (int version = 1; version <= 2; version++) {
        fixture *world = fixture_open("{'version': %d, 'islands': {'count': 1}, 'species': {'a': "
                                      "{'kind': 'blocks'}}}",
                                      version);
        CU_ASSERT_EQUAL(world->island->world.tile, version == 1 ? 0 : 32);
        fixture_close(world);
    }
}
