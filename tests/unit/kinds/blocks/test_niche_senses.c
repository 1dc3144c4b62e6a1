/* What sensors make of a plant that does not suit the beak. */
#include "bench.h"
#include "unit.h"

/* With this width and `ignore_below`, a plant suits a beak that is within 1 of its value. */
static const char FEEDING[] = ", 'own_traits': {'beak': {'initial': -2}}, 'feeding': {"
                              "'trait': 'beak', 'width': 1, 'ignore_below': 0.60653}";

typedef struct {
    sk_block_type sensor;
    unsigned turn;
    int distance;
} look;

/* A creature in the corner looks across the edges. One in the middle does not, and its island is
 * taken for one that does not wrap. */
static float reading(look way, unsigned heading, bool in_corner, float value)
{
    fixture *world = bench_open(5, 1, FEEDING);
    sk_grid *grid = &world->island->grid;
    bench_add(world, in_corner ? 0 : 4, in_corner ? 0 : 4);
    bench_body(world, 0)->heading = (uint8_t)heading;
    uint32_t cell = bench_body(world, 0)->cell;
    for (int step = 0; step < way.distance; step++) {
        cell = sk_neighbour(grid, cell, heading + way.turn);
    }
    sk_plant_add(world->island, cell, BERRY);
    world->island->plants.niches[cell] = value;
    grid->wraps = in_corner;
    bench_wire(world, 0, 1, way.sensor, 0);
    sk_island_live(world->island);
    float signal = bench_levels(world, 0)->signals[1];
    fixture_close(world);
    return signal;
}

TEST(plant_sensors_answer_only_to_plants_that_suit)
{
    static const look ways[] = {{SK_BLOCK_PLANT_HERE, 0, 0},
                                {SK_BLOCK_MOUTH, 0, 0},
                                {SK_BLOCK_PLANT_AHEAD, 0, 4},
                                {SK_BLOCK_PLANT_LEFT, 7, 2},
                                {SK_BLOCK_PLANT_RIGHT, 1, 1}};
    for (size_t i = 0; i < SK_COUNT(ways); i++) {
        double nearness = ways[i].distance > 0 ? 1.0 / ways[i].distance : 1;
        for (unsigned way = 0; way < 2 * SK_DIRECTIONS; way++) {
            CU_ASSERT_EQUAL(reading(ways[i], way / 2, way % 2, -1.01F), nearness);
            CU_ASSERT_EQUAL(reading(ways[i], way / 2, way % 2, -3.01F), 0);
        }
        CU_ASSERT_EQUAL(reading(ways[i], SK_EAST, false, SK_NO_NICHE), nearness);
    }
}

TEST(distance_and_type_still_see_a_plant_that_does_not_suit)
{
    CU_ASSERT_EQUAL(reading((look){SK_BLOCK_DISTANCE, 0, 2}, SK_EAST, false, 5), 0.5);
    CU_ASSERT_EQUAL(reading((look){SK_BLOCK_TYPE, 0, 2}, SK_EAST, false, 5), 1);
}
