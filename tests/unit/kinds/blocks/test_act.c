/* Actions, with their costs, and bites and healing. Founders have 200 energy. */
#include <string.h>

#include "bench.h"
#include "unit.h"

/* One creature in the middle of the island, in which a bias drives one action. */
static fixture *actor(sk_block_type action, float drive, const char *more)
{
    fixture *world = bench_open(5, 1, more);
    bench_add(world, 4, 4);
    bench_wire(world, 0, 0, SK_BLOCK_BIAS, 0);
    bench_wire(world, 0, 1, action, drive);
    return world;
}

static int32_t energy(const fixture *world, uint32_t slot)
{
    return bench_body(world, slot)->energy;
}

TEST(an_action_fires_with_a_chance_equal_to_its_input)
{
    static const float drives[] = {-1, 0, 0.25F, 1};
    for (size_t i = 0; i < SK_COUNT(drives); i++) {
        fixture *world = actor(SK_BLOCK_EAT, drives[i], "");
        int fired = 0;
        for (int tick = 0; tick < 2000; tick++) {
            fixture_tick(world, 1);
            fired += 200 - energy(world, 0);
            bench_body(world, 0)->energy = 200;
        }
        CU_ASSERT_DOUBLE_EQUAL(fired, drives[i] > 0 ? 2000 * drives[i] : 0, i == 2 ? 100 : 0);
        fixture_close(world);
    }
}

TEST(an_eater_or_a_mouth_eats_the_plant_under_it)
{
    for (sk_block_type type = SK_BLOCK_MOUTH; type <= SK_BLOCK_EAT; type++) {
        fixture *world = actor(type, 1, "");
        sk_plant_add(world->island, bench_cell(world, 4, 4), BERRY);
        fixture_tick(world, 1);
        CU_ASSERT(energy(world, 0) == 259 && bench_body(world, 0)->activity == SK_EATING);
        CU_ASSERT_EQUAL(sk_cell_plant(&world->island->grid, bench_cell(world, 4, 4)), -1);
        fixture_close(world);
    }
}

TEST(a_move_takes_as_many_steps_as_its_speed_and_pays_for_those_it_tries)
{
    fixture *world = actor(SK_BLOCK_MOVE, 1, "");
    sk_traits_at(world->population, 0)[SK_SPEED] = 2;
    world->island->grid.content[bench_cell(world, 8, 4)] = SK_ROCK;
    fixture_tick(world, 1);
    CU_ASSERT(bench_body(world, 0)->cell == bench_cell(world, 6, 4) && energy(world, 0) == 194);
    fixture_tick(world, 1);
    CU_ASSERT(bench_body(world, 0)->cell == bench_cell(world, 7, 4) && energy(world, 0) == 188);
    fixture_close(world);
}

TEST(a_fraction_of_speed_is_a_chance_of_a_step)
{
    fixture *world = actor(SK_BLOCK_MOVE, 1, "");
    sk_traits_at(world->population, 0)[SK_SPEED] = 0.25F;
    int steps = 0;
    for (int tick = 0; tick < 2000; tick++) {
        uint32_t before = bench_body(world, 0)->cell;
        bench_body(world, 0)->energy = 200;
        fixture_tick(world, 1);
        steps += bench_body(world, 0)->cell != before;
    }
    CU_ASSERT_DOUBLE_EQUAL(steps, 500, 100);
    fixture_close(world);
}

TEST(a_turn_goes_by_the_sign_of_its_input)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        fixture *world = actor(SK_BLOCK_TURN, (float)sign, "");
        fixture_tick(world, 3);
        CU_ASSERT_EQUAL(bench_body(world, 0)->heading, sign > 0 ? 5 : 7);
        CU_ASSERT_EQUAL(energy(world, 0), 197);
        fixture_close(world);
    }
}

TEST(a_push_moves_the_creature_ahead)
{
    fixture *world = actor(SK_BLOCK_PUSH, 1, "");
    bench_add(world, 5, 4);
    fixture_tick(world, 2);
    CU_ASSERT(bench_body(world, 1)->cell == bench_cell(world, 6, 4) && energy(world, 0) == 198);
    fixture_close(world);
}

TEST(ejected_energy_goes_to_the_creature_ahead_or_is_lost)
{
    fixture *world = actor(SK_BLOCK_EJECT_ENERGY, 1, "");
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(energy(world, 0), 189);
    bench_add(world, 5, 4);
    fixture_tick(world, 1);
    CU_ASSERT(energy(world, 0) == 178 && energy(world, 1) == 210);
    fixture_close(world);
}

TEST(a_mark_and_a_colour_take_the_strength_of_the_input)
{
    fixture *world = actor(SK_BLOCK_EJECT_MARK, 0.5F, "");
    fixture_tick(world, 30);
    CU_ASSERT_EQUAL(world->island->grid.mark[bench_cell(world, 4, 4)], 127);
    bench_wire(world, 0, 1, SK_BLOCK_CHANGE_COLOUR, 1);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(bench_body(world, 0)->colour, 255);
    fixture_close(world);
}

TEST(a_silent_block_does_not_blank_the_mark_of_one_that_fires)
{
    fixture *world = actor(SK_BLOCK_EJECT_MARK, 1, "");
    bench_wire(world, 0, 4, SK_BLOCK_EJECT_MARK, 0);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(world->island->grid.mark[bench_cell(world, 4, 4)], 255);
    fixture_close(world);
}

TEST(a_sexual_creature_breeds_only_by_mating_with_another)
{
    fixture *world = actor(SK_BLOCK_MATE, 1, ", 'reproduction': 'sexual'");
    bench_body(world, 0)->energy = 500;
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(world->population->tallies.births, 0);
    bench_body(world, bench_add(world, 2, 4))->energy = 500;
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL_FATAL(world->population->tallies.births, 1);
    CU_ASSERT(world->population->living.lives[2].father == 1 && energy(world, 1) == 500);
    CU_ASSERT_EQUAL(bench_body(world, 0)->activity, SK_MATING);
    fixture_close(world);
}

TEST(a_bite_feeds_only_those_who_eat_that_species_and_can_kill)
{
    for (int feeds = 0; feeds < 2; feeds++) {
        fixture *world = actor(SK_BLOCK_BITE, 1, feeds ? ", 'eats': ['a']" : "");
        bench_body(world, bench_add(world, 5, 4))->energy = 40;
        fixture_tick(world, 1);
        CU_ASSERT(energy(world, 1) == 10 && energy(world, 0) == 195 + 30 * feeds);
        fixture_tick(world, 2);
        CU_ASSERT_EQUAL(energy(world, 0), 185 + 40 * feeds);
        CU_ASSERT_EQUAL(world->population->tallies.deaths[SK_ATTACK], 1);
        CU_ASSERT_EQUAL(world->population->counters[SK_BLOCKS_BITES], 2);
        fixture_close(world);
    }
}

TEST(bitten_blocks_stop_working_and_regrow_one_at_a_time)
{
    for (int32_t healing_time = 0; healing_time <= 10; healing_time += 10) {
        fixture *world = actor(SK_BLOCK_BITE, 1, "");
        bench_settings(world)->healing_time = healing_time;
        bench_wire(world, bench_add(world, 5, 4), 1, SK_BLOCK_BIAS, 0);
        bench_wire(world, 1, 3, SK_BLOCK_BIAS, 0);
        fixture_tick(world, 3);
        bench_wire(world, 0, 1, SK_BLOCK_NOTHING, 0);
        for (int healed = 0; healed < 3; healed++) {
            const float *signals = bench_levels(world, 1)->signals;
            CU_ASSERT_EQUAL(signals[1] + signals[3], healing_time ? healed : 0);
            fixture_tick(world, 10);
        }
        fixture_close(world);
    }
}

TEST(every_working_block_costs_upkeep)
{
    fixture *world = actor(SK_BLOCK_NEURON, 0, "");
    bench_settings(world)->block_cost = 2;
    bench_settings(world)->healing_time = 0;
    bench_mind(world, 0).broken[2] = 1;
    bench_wire(world, 0, 2, SK_BLOCK_NEURON, 0);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(energy(world, 0), 196);
    fixture_close(world);
}

/* A species that leaves spoor never takes the short way through a turn, and no block senses spoor.
 */
TEST(the_short_way_through_a_turn_ends_as_the_long_way_does)
{
    static const char *const species[][2] = {
        {", 'spoor': false, 'breeding': {'energy': 190, 'maturity': 0}",
         ", 'spoor': true, 'breeding': {'energy': 190, 'maturity': 0}"},
        {", 'spoor': false, 'reproduction': 'sexual', 'breeding': {'energy': 190, 'maturity': 0}",
         ", 'spoor': true, 'reproduction': 'sexual', 'breeding': {'energy': 190, 'maturity': 0}"}};
    for (size_t i = 0; i < SK_COUNT(species); i++) {
        fixture *quick = bench_crowd(SK_SIMD_SCALAR, 6, species[i][0]);
        fixture *full = bench_crowd(SK_SIMD_SCALAR, 6, species[i][1]);
        fixture_tick(quick, 60);
        fixture_tick(full, 60);
        const sk_pool *found = &quick->population->living, *expected = &full->population->living;
        CU_ASSERT_FATAL(found->count == expected->count && found->count > 20);
        CU_ASSERT(full->population->tallies.births > 0);
        CU_ASSERT_EQUAL(memcmp(found->bodies, expected->bodies, found->count * sizeof(sk_body)), 0);
        fixture_close(quick);
        fixture_close(full);
    }
}
