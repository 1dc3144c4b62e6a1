#include "meadow.h"
#include "world/birth.h"
#include "world/energy.h"

static const sk_point HOME = {10, 10};

TEST(hunger_falls_a_twentieth_a_second_and_kills_at_minus_a_half)
{
    fixture *world = meadow_open("", "");
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, FULL);
    fixture_tick(world, 10);
    CU_ASSERT_DOUBLE_EQUAL(sk_process_hunger(rabbit.settings, rabbit.body), 0.95, 1e-6);
    fixture_tick(world, 289);
    CU_ASSERT_DOUBLE_EQUAL(sk_process_hunger(rabbit.settings, rabbit.body), -0.495, 1e-6);
    CU_ASSERT_EQUAL(rabbit.population->living.count, 1);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(rabbit.population->tallies.deaths[SK_STARVATION], 1);
    fixture_close(world);
}

TEST(efficiency_divides_upkeep)
{
    fixture *world = meadow_open("'traits': {'efficiency': {'initial': 4}},", "");
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, FULL);
    fixture_tick(world, 20);
    CU_ASSERT_EQUAL(rabbit.body->energy, FULL - 10);
    fixture_close(world);
}

TEST(a_thirsty_rabbit_walks_to_water_and_drinks_beside_it)
{
    fixture *world = meadow_open("", "");
    meadow_flood(world, 14, 10);
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, FULL);
    rabbit.mind->thirst = 0;
    fixture_tick(world, 2);
    CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_GO_TO_WATER);
    CU_ASSERT_DOUBLE_EQUAL(rabbit.mind->thirst, -0.01, 1e-6);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(rabbit.body->cell, meadow_cell(world, 13, 10));
    CU_ASSERT_EQUAL(rabbit.mind->thirst, 1);
    fixture_close(world);
}

TEST(thirst_kills_only_on_an_island_that_has_water)
{
    for (int wet = 0; wet <= 1; wet++) {
        fixture *world = meadow_open("", "'thirst_rate': 0.4,");
        if (wet) {
            meadow_flood(world, 30, 30);
        }
        sk_population *rabbits = meadow_add(world, RABBIT, HOME, SK_FEMALE, FULL).population;
        fixture_tick(world, 3);
        CU_ASSERT_EQUAL(rabbits->living.count, 1);
        fixture_tick(world, 1);
        CU_ASSERT_EQUAL(rabbits->tallies.deaths[SK_STARVATION], wet);
        CU_ASSERT_EQUAL(rabbits->counters[SK_PROCESS_THIRST_DEATHS], wet);
        fixture_close(world);
    }
}

TEST(a_males_urge_rises_to_its_limit_and_a_females_follows_a_sinusoid)
{
    fixture *world = meadow_open("'energy': {'upkeep': 0},", "");
    sk_process_self male = meadow_add(world, RABBIT, HOME, SK_MALE, FULL);
    sk_process_self female = meadow_add(world, RABBIT, (sk_point){30, 30}, SK_FEMALE, FULL);
    sk_traits_at(male.population, male.slot)[SK_SPEED] = 0;
    const double his[] = {0.26, 0.51, 0.76, 1, 1};
    const double hers[] = {1, 0, -1, 0, 1};
    fixture_tick(world, 1);
    for (size_t i = 0; i < SK_COUNT(his); i++) {
        fixture_tick(world, 25);
        CU_ASSERT_DOUBLE_EQUAL(male.mind->urge, his[i], 1e-4);
        CU_ASSERT_DOUBLE_EQUAL(female.mind->urge, hers[i], 0.02);
    }
    fixture_close(world);
}

TEST(fractions_of_a_step_add_up_and_pregnancy_halves_them)
{
    for (int pregnant = 0; pregnant <= 1; pregnant++) {
        fixture *world = meadow_open("'traits': {'sight': {'initial': 16}},", "");
        sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, 300);
        sk_traits_at(rabbit.population, 0)[SK_SPEED] = 0.375F;
        meadow_plant(world, 25, 10, FLOWER);
        if (pregnant) {
            sk_conceive(rabbit.population, 0, SK_NO_SLOT, SK_NEVER);
            rabbit.mind->gestation = 100;
        }
        fixture_tick(world, 16);
        CU_ASSERT_EQUAL(rabbit.body->cell, meadow_cell(world, pregnant ? 13 : 16, 10));
        fixture_close(world);
    }
}

TEST(a_rabbit_flees_until_it_feels_safe_again)
{
    fixture *world = meadow_open("", "");
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, FULL);
    meadow_add(world, FOX, (sk_point){10, 12}, SK_FEMALE, FULL);
    fixture_tick(world, 1);
    CU_ASSERT_DOUBLE_EQUAL(rabbit.mind->safety, -0.6, 1e-6);
    fixture_tick(world, 9);
    CU_ASSERT_EQUAL(rabbit.body->cell, meadow_cell(world, 10, 0));
    CU_ASSERT_EQUAL(rabbit.body->activity, SK_FLEEING);
    fixture_tick(world, 12);
    CU_ASSERT_EQUAL(rabbit.mind->safety, 1);
    CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_IDLE);
    fixture_close(world);
}

TEST(it_flees_at_once_within_its_flight_distance_and_only_there)
{
    for (int32_t distance = 2; distance <= 3; distance++) {
        fixture *world = meadow_open("", "'flight_distance': 2, 'safety_rate': 2,");
        sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, FULL);
        sk_process_self fox =
            meadow_add(world, FOX, (sk_point){10, 10 + distance}, SK_FEMALE, FULL);
        rabbit.mind->glance = distance == 2 ? 100 : 1;
        sk_creature_at(fox.population, fox.slot).traits[SK_SPEED] = 0;
        fixture_tick(world, 1);
        CU_ASSERT_EQUAL(rabbit.mind->process == SK_PROCESS_FLEE, distance == 2);
        fixture_tick(world, 1);
        CU_ASSERT_EQUAL(rabbit.body->cell, meadow_cell(world, 10, distance == 2 ? 9 : 10));
        CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_IDLE);
        fixture_close(world);
    }
}

TEST(a_wound_from_anyone_starts_flight_at_once)
{
    fixture *world = meadow_open("", "");
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, FULL);
    sk_process_self bully = meadow_add(world, RABBIT, (sk_point){11, 10}, SK_FEMALE, FULL);
    rabbit.mind->glance = 100;
    sk_attack(bully.population, bully.slot, sk_ref_of(RABBIT, rabbit.slot), 5, false);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(rabbit.body->cell, meadow_cell(world, 9, 10));
    CU_ASSERT_EQUAL(bully.mind->process, SK_PROCESS_IDLE);
    fixture_close(world);
}

TEST(a_hungry_fox_ignores_flowers_runs_down_a_rabbit_and_gains_its_energy)
{
    fixture *world = meadow_open("'energy': {'upkeep': 0},", "");
    sk_population *rabbits = meadow_add(world, RABBIT, HOME, SK_FEMALE, 250).population;
    sk_process_self fox = meadow_add(world, FOX, (sk_point){14, 10}, SK_FEMALE, 200);
    meadow_plant(world, 15, 10, FLOWER);
    fixture_tick(world, 6);
    CU_ASSERT_EQUAL(rabbits->tallies.deaths[SK_ATTACK], 1);
    CU_ASSERT_EQUAL(fox.population->counters[SK_PROCESS_KILLS], 1);
    CU_ASSERT_EQUAL(fox.body->energy, 200 + 250 - 6 * 2);
    fixture_close(world);
}

TEST(a_cannibal_neither_eats_itself_nor_fears_its_own_species)
{
    fixture *world = meadow_open("'eats': ['rabbit'],", "");
    sk_process_self hungry = meadow_add(world, RABBIT, HOME, SK_FEMALE, 100);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(hungry.mind->process, SK_PROCESS_SEARCH_FOOD);
    sk_point at = sk_cell_point(&world->island->grid, hungry.body->cell);
    sk_process_self other = meadow_add(world, RABBIT, (sk_point){at.x + 4, at.y}, SK_FEMALE, FULL);
    fixture_tick(world, 2);
    CU_ASSERT_EQUAL(other.mind->process, SK_PROCESS_IDLE);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(hungry.population->tallies.deaths[SK_ATTACK], 1);
    fixture_close(world);
}

TEST(of_two_who_reach_for_one_flower_only_one_eats)
{
    fixture *world = meadow_open("", "");
    sk_process_self one = meadow_add(world, RABBIT, HOME, SK_FEMALE, 100);
    sk_process_self other = meadow_add(world, RABBIT, (sk_point){12, 10}, SK_FEMALE, 100);
    meadow_plant(world, 11, 10, FLOWER);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(one.body->energy + other.body->energy, 2 * 98 + 200);
    CU_ASSERT_NOT_EQUAL(one.mind->process, other.mind->process);
    fixture_close(world);
}

TEST(a_target_that_is_not_on_this_island_does_no_harm)
{
    for (int process = 0; process < SK_PROCESSES; process++) {
        fixture *world = meadow_open("", "");
        sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, 300);
        sk_process_start(&rabbit, process, 4000000000U);
        rabbit.mind->glance = 100;
        rabbit.mind->safety = 0;
        fixture_tick(world, 6);
        CU_ASSERT_EQUAL(rabbit.mind->process,
                        process == SK_PROCESS_FLEE ? process : SK_PROCESS_SEARCH_FOOD);
        fixture_close(world);
    }
}

TEST(a_migrant_lands_idle_and_calm_even_if_it_was_wounded_as_it_left)
{
    fixture *world = meadow_open("", "");
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, FULL);
    sk_process_start(&rabbit, SK_PROCESS_FLEE, 7);
    rabbit.mind->safety = -1;
    rabbit.body->wound = 5;
    sk_process_arrive(rabbit.population, rabbit.slot);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_IDLE);
    CU_ASSERT_EQUAL(rabbit.mind->safety, 1);
    fixture_close(world);
}
