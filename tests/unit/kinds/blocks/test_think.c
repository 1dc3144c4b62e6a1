/* Sensors, the passes of a signal, and learning. */
#include <math.h>

#include "bench.h"
#include "unit.h"
#include "world/creature.h"

/* One creature in the middle of the island, with a row of five blocks. */
static fixture *subject(const char *more)
{
    fixture *world = bench_open(5, 1, more);
    bench_add(world, 4, 4);
    return world;
}

static float reading(fixture *world, sk_block_type sensor, uint8_t plant)
{
    bench_mind(world, 0).plants[1] = plant;
    bench_wire(world, 0, 1, sensor, 0);
    fixture_tick(world, 1);
    return bench_levels(world, 0)->signals[1];
}

#define ASSERT_READS(sensor, expected)                                                             \
    CU_ASSERT_DOUBLE_EQUAL(reading(world, sensor, 0), expected, 1e-6)

TEST(distance_and_type_tell_of_the_first_thing_ahead)
{
    static const struct {
        uint8_t content;
        float type;
    } things[] = {{SK_ROCK, -1}, {SK_WATER, -0.75F}, {0, 0}};
    fixture *world = subject("");
    sk_plant_add(world->island, bench_cell(world, 9, 4), BERRY);
    ASSERT_READS(SK_BLOCK_DISTANCE, 0);
    sk_plant_add(world->island, bench_cell(world, 8, 4), BERRY);
    ASSERT_READS(SK_BLOCK_DISTANCE, 0.25);
    for (size_t i = 0; i < SK_COUNT(things); i++) {
        world->island->grid.content[bench_cell(world, 6, 4)] = things[i].content;
        ASSERT_READS(SK_BLOCK_TYPE, things[i].content ? things[i].type : 1);
        ASSERT_READS(SK_BLOCK_DISTANCE, things[i].content ? 0.5 : 0.25);
    }
    bench_add(world, 5, 4);
    ASSERT_READS(SK_BLOCK_TYPE, -0.5);
    ASSERT_READS(SK_BLOCK_DISTANCE, 1);
    fixture_close(world);
}

TEST(colour_and_activity_are_those_of_the_creature_ahead)
{
    fixture *world = subject("");
    bench_body(world, bench_add(world, 6, 4))->colour = 51;
    ASSERT_READS(SK_BLOCK_COLOUR, 0.2);
    bench_body(world, 1)->activity = SK_SLEEPING;
    ASSERT_READS(SK_BLOCK_ACTIVITY, 1);
    bench_body(world, 0)->heading = SK_NORTH;
    ASSERT_READS(SK_BLOCK_COLOUR, 0);
    fixture_close(world);
}

TEST(crowding_is_the_share_of_cells_around_that_hold_creatures)
{
    fixture *world = subject("");
    world->island->grid.content[bench_cell(world, 4, 3)] = SK_ROCK;
    ASSERT_READS(SK_BLOCK_CROWDING, 0);
    bench_add(world, 3, 3);
    bench_add(world, 5, 4);
    bench_add(world, 6, 4);
    ASSERT_READS(SK_BLOCK_CROWDING, 0.25);
    fixture_close(world);
}

TEST(a_plant_sensor_answers_to_its_own_type_in_its_own_direction)
{
    static const sk_point places[] = {{4, 4}, {6, 4}, {6, 2}, {6, 6}};
    for (unsigned place = 0; place < 4; place++) {
        fixture *world = subject("");
        sk_plant_add(world->island, bench_cell(world, places[place].x, places[place].y),
                     NIGHTSHADE);
        for (unsigned way = 0; way < 4; way++) {
            float nearness = place == 0 ? 1 : 0.5F;
            CU_ASSERT_EQUAL(reading(world, SK_BLOCK_PLANT_HERE + way, NIGHTSHADE),
                            way == place ? nearness : 0);
            CU_ASSERT_EQUAL(reading(world, SK_BLOCK_PLANT_HERE + way, BERRY), 0);
        }
        fixture_close(world);
    }
}

TEST(one_creature_s_readings_do_not_reach_the_next)
{
    fixture *world = subject("");
    sk_plant_add(world->island, bench_cell(world, 5, 4), BERRY);
    bench_wire(world, bench_add(world, 0, 0), 1, SK_BLOCK_PLANT_AHEAD, 0);
    ASSERT_READS(SK_BLOCK_PLANT_AHEAD, 1);
    CU_ASSERT_EQUAL(bench_levels(world, 1)->signals[1], 0);
    bench_add(world, 5, 4);
    ASSERT_READS(SK_BLOCK_PLANT_AHEAD, 0);
    fixture_close(world);
}

TEST(a_mouth_senses_only_what_is_in_the_diet)
{
    fixture *world = subject(", 'eats': ['nightshade']");
    uint32_t here = bench_body(world, 0)->cell;
    ASSERT_READS(SK_BLOCK_MOUTH, 0);
    sk_plant_add(world->island, here, BERRY);
    ASSERT_READS(SK_BLOCK_MOUTH, 0);
    sk_plant_remove(world->island, here);
    sk_plant_add(world->island, here, NIGHTSHADE);
    ASSERT_READS(SK_BLOCK_MOUTH, 1);
    fixture_close(world);
}

TEST(a_creature_senses_its_energy_its_integrity_and_the_mark_under_it)
{
    fixture *world = subject("");
    ASSERT_READS(SK_BLOCK_BIAS, 1);
    bench_body(world, 0)->energy = 100;
    ASSERT_READS(SK_BLOCK_ENERGY, -0.5);
    world->island->grid.mark[bench_body(world, 0)->cell] = 102;
    ASSERT_READS(SK_BLOCK_MARK, 0.4);
    ASSERT_READS(SK_BLOCK_INTEGRITY, 1);
    uint8_t *broken = bench_mind(world, 0).broken;
    broken[0] = broken[2] = broken[3] = 1;
    ASSERT_READS(SK_BLOCK_INTEGRITY, 0.5);
    bench_mind(world, 0).broken[1] = 1;
    ASSERT_READS(SK_BLOCK_BIAS, 0);
    fixture_close(world);
}

TEST(light_and_temperature_follow_the_weather)
{
    fixture *world = subject("");
    world->island->world.climate = (sk_climate){.temperature = 30, .day_length = 4};
    ASSERT_READS(SK_BLOCK_LIGHT, 1);
    ASSERT_READS(SK_BLOCK_TEMPERATURE, 0.5);
    ASSERT_READS(SK_BLOCK_LIGHT, -1);
    world->island->world.climate.temperature = -90;
    ASSERT_READS(SK_BLOCK_TEMPERATURE, -1);
    fixture_close(world);
}

TEST(it_feels_colder_on_high_ground)
{
    fixture *world = subject("");
    fixture_raise(world, 1500);
    world->island->world.climate = (sk_climate){.temperature = 30, .lapse_rate = 10};
    ASSERT_READS(SK_BLOCK_TEMPERATURE, -0.25);
    fixture_close(world);
}

TEST(noise_is_even_from_minus_one_to_one)
{
    fixture *world = subject("");
    double sum = 0, squares = 0;
    for (int i = 0; i < 3000; i++) {
        double noise = reading(world, SK_BLOCK_NOISE, 0);
        sum += noise;
        squares += noise * noise;
    }
    CU_ASSERT_DOUBLE_EQUAL(sum / 3000, 0, 0.05);
    CU_ASSERT_DOUBLE_EQUAL(squares / 3000, 1.0 / 3, 0.03);
    fixture_close(world);
}

TEST(a_signal_crosses_one_block_a_pass_and_stays_for_the_next_tick)
{
    fixture *world = subject("");
    bench_wire(world, 0, 0, SK_BLOCK_BIAS, 0);
    for (uint32_t block = 1; block < 5; block++) {
        bench_wire(world, 0, block, SK_BLOCK_NEURON, -0.5F);
    }
    fixture_tick(world, 1);
    const float *signals = bench_levels(world, 0)->signals;
    CU_ASSERT(signals[1] == -0.5F && signals[2] == 0.25F && signals[3] == 0);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(bench_levels(world, 0)->signals[4], 0.0625F);
    fixture_close(world);
}

TEST(sums_are_clamped_and_only_neurons_pass_them_on)
{
    static const sk_block_type middles[] = {SK_BLOCK_NEURON, SK_BLOCK_NOTHING, SK_BLOCK_PUSH,
                                            SK_BLOCK_MARK};
    for (size_t i = 0; i < SK_COUNT(middles); i++) {
        fixture *world = subject("");
        bench_wire(world, 0, 0, SK_BLOCK_BIAS, 0);
        bench_wire(world, 0, 1, middles[i], 0.75F);
        bench_wire(world, 0, 2, SK_BLOCK_NEURON, 1);
        sk_blocks_levels *levels = bench_levels(world, 0);
        levels->live[sk_weight_at(1, SK_BLOCK_SELF)] = 1;
        bench_rewire(world, 0, levels);
        fixture_tick(world, 2);
        CU_ASSERT_EQUAL(bench_levels(world, 0)->signals[2], i == 0);
        fixture_close(world);
    }
}

/* A bias that has long fed a neuron through a weight of 0.5, and has just had a meal and a wound.
 */
static fixture *learner(const char *more, int16_t meal, int16_t wound)
{
    fixture *world = subject(more);
    bench_wire(world, 0, 0, SK_BLOCK_BIAS, 0);
    bench_wire(world, 0, 1, SK_BLOCK_NEURON, 0.5F);
    fixture_tick(world, 20);
    bench_body(world, 0)->meal = meal;
    bench_body(world, 0)->wound = wound;
    return world;
}

static double weight_after(fixture *world, int ticks)
{
    fixture_tick(world, ticks);
    size_t at = sk_weight_at(1, FROM_WEST);
    const float *live = bench_levels(world, 0)->live;
    CU_ASSERT(bench_mind(world, 0).innate[at] == 0.5F && live[sk_weight_at(2, FROM_WEST)] == 0);
    double weight = live[at];
    fixture_close(world);
    return weight;
}

TEST(a_weight_changes_once_by_rate_times_reward_times_recent_activity)
{
    CU_ASSERT_DOUBLE_EQUAL(weight_after(learner("", 60, 0), 3), 0.5 + 0.25 * 2 * 0.5, 1e-6);
    CU_ASSERT_DOUBLE_EQUAL(weight_after(learner("", -30, 0), 3), 0.5 - 0.25 * 0.5, 1e-6);
    CU_ASSERT_DOUBLE_EQUAL(weight_after(learner("", 30, 60), 3), 0.5 - 0.25 * 0.5, 1e-6);
    CU_ASSERT_EQUAL(weight_after(learner("", 9000, 0), 3), 1);
    CU_ASSERT_EQUAL(weight_after(learner("", 0, 0), 3), 0.5);
    CU_ASSERT_EQUAL(weight_after(learner(", 'learning': {'enabled': false}", 60, 0), 3), 0.5);
}

TEST(what_was_learned_fades_at_the_relaxation_rate)
{
    fixture *world = learner("", 60, 0);
    sk_traits_at(world->population, 0)[SK_RELAXATION] = 0.01F;
    CU_ASSERT_DOUBLE_EQUAL(weight_after(world, 96), 0.5 + 0.25 * pow(0.99, 96), 1e-5);
}

static double weight_after_forgetting(int ticks_since_meal)
{
    fixture *world = learner("", 60, 0);
    fixture_tick(world, ticks_since_meal);
    sk_creature_forget(world->population->species, sk_creature_at(world->population, 0),
                       sk_creature_stream(world->population));
    return weight_after(world, 1);
}

TEST(forgetting_restores_the_innate_weights)
{
    CU_ASSERT_EQUAL(weight_after_forgetting(1), 0.5);
}

TEST(a_meal_just_before_forgetting_teaches_nothing)
{
    CU_ASSERT_EQUAL(weight_after_forgetting(0), 0.5);
}
