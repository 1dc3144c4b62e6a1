/* Energy, and the climate that taxes it. */
#include "world/energy.h"

#include "meadow.h"
#include "unit.h"
#include "world/senses.h"

TEST(fractions_of_a_cost_add_up_and_energy_stops_at_zero)
{
    sk_body body = {.energy = 10};
    for (int i = 0; i < 11; i++) {
        sk_spend(&body, sk_cost(0.25));
    }
    CU_ASSERT(body.energy == 8 && body.debt == 3 * SK_COST_UNIT / 4);
    sk_spend(&body, sk_cost(1e12));
    CU_ASSERT_EQUAL(body.energy, 0);
}

TEST(upkeep_sums_the_body_traits_learning_and_temperature)
{
    fixture *world = meadow(", 'learning': {'cost': 2},"
                            "'energy': {'preferred_temperature': 26, 'temperature_cost': 0.5}");
    world->island->world.climate.day_swing = 0;
    world->config.plan.model.species[HARE].traits[SK_SIGHT].cost = 0.25;
    fixture_add(world, HARE, 1, 1);
    fixture_tick(world, 10);
    CU_ASSERT_EQUAL(hare(world, 0)->energy, 200 - 10 * (1 + 1 + 2 + 3));
    fixture_close(world);
}

TEST(creatures_starve_and_age_on_the_very_tick)
{
    fixture *world = meadow("");
    const sk_tallies *tallies = &world->population->tallies;
    hare(world, fixture_add(world, HARE, 1, 1))->energy = 3;
    hare(world, fixture_add(world, HARE, 2, 1))->lifespan = 5;
    for (int tick = 1; tick <= 6; tick++) {
        fixture_tick(world, 1);
        CU_ASSERT_EQUAL(tallies->deaths[SK_STARVATION], tick >= 3);
        CU_ASSERT_EQUAL(tallies->deaths[SK_OLD_AGE], tick >= 5);
    }
    CU_ASSERT(tallies->creature_steps == 8 && world->population->last_alive == 4);
    fixture_close(world);
}

TEST(a_meal_feeds_up_to_capacity_and_poison_can_kill)
{
    fixture *world = meadow(", 'energy': {'capacity': 250}, 'breeding': {'energy': 250}");
    const sk_tallies *tallies = &world->population->tallies;
    sk_body *body = hare(world, fixture_add(world, HARE, 1, 1));
    body->age = 16;
    sk_plant_add(world->island, body->cell, BERRY);
    CU_ASSERT_FALSE(sk_eat(world->population + WOLF, fixture_add(world, WOLF, 2, 1), body->cell));
    CU_ASSERT(sk_eat(world->population, 0, body->cell));
    CU_ASSERT_FALSE(sk_eat(world->population, 0, body->cell));
    CU_ASSERT(body->energy == 250 && body->meal == 60);
    body->energy = 60;
    sk_plant_add(world->island, body->cell, NIGHTSHADE);
    CU_ASSERT(sk_eat(world->population, 0, body->cell) && sk_is_gone(body));
    sk_kill(world->population, 0, SK_POISON);
    CU_ASSERT(tallies->deaths[SK_POISON] == 1 && tallies->meals[NIGHTSHADE] == 1);
    CU_ASSERT(tallies->meals_by_age[1] == 2 && tallies->poison_meals_by_age[1] == 1);
    fixture_close(world);
}

TEST(one_plant_can_be_carried_put_down_and_eaten)
{
    fixture *world = meadow("");
    sk_population *hares = world->population;
    const sk_body *body = hare(world, fixture_add(world, HARE, 1, 1));
    sk_plant_add(world->island, 0, NIGHTSHADE);
    sk_plant_add(world->island, 1, BERRY);
    CU_ASSERT(sk_pick_up(hares, 0, 0) && !sk_pick_up(hares, 0, 1));
    CU_ASSERT(sk_put_down(hares, 0) && !sk_eat_carried(hares, 0));
    CU_ASSERT_EQUAL(sk_cell_plant(&world->island->grid, body->cell), NIGHTSHADE);
    CU_ASSERT(sk_pick_up(hares, 0, 1) && !sk_put_down(hares, 0));
    CU_ASSERT(sk_eat_carried(hares, 0) && body->energy == 260 && !body->carried);
    fixture_close(world);
}

TEST(attacks_and_gifts_move_no_more_than_there_is)
{
    fixture *world = meadow("");
    sk_population *wolves = world->population + WOLF;
    sk_ref prey = sk_ref_of(HARE, fixture_add(world, HARE, 1, 1));
    sk_ref hunter = sk_ref_of(WOLF, fixture_add(world, WOLF, 2, 1));
    const sk_body *wolf = sk_body_at(wolves, 0);
    CU_ASSERT_EQUAL(sk_predators_of(world->island->model, HARE), 1U << WOLF);
    CU_ASSERT_EQUAL(sk_attack(wolves, 0, prey, 50, false), 50);
    CU_ASSERT(hare(world, 0)->wound == 50 && wolf->energy == 200);
    CU_ASSERT_EQUAL(sk_transfer_energy(world->island, hunter, prey, 999), 200);
    CU_ASSERT_EQUAL(sk_attack(wolves, 0, prey, 999, true), 350);
    CU_ASSERT(wolf->energy == 350 && wolf->meal == 350);
    CU_ASSERT_EQUAL(world->population->tallies.deaths[SK_ATTACK], 1);
    fixture_close(world);
}

TEST(days_and_seasons_start_at_dawn_in_spring)
{
    sk_climate climate = {
        .temperature = 20, .day_length = 8, .day_swing = 4, .year_length = 40, .season_swing = 10};
    sk_weather dawn = sk_weather_at(&climate, 0);
    sk_weather summer_noon = sk_weather_at(&climate, 10);
    sk_weather winter_night = sk_weather_at(&climate, 30 + 40 * 1000000);
    CU_ASSERT(dawn.temperature == 20 && dawn.light == 0.5 && dawn.season == 0);
    CU_ASSERT_DOUBLE_EQUAL(summer_noon.temperature, 34, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(summer_noon.light, 1, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(winter_night.temperature, 6, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(winter_night.light, 0, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(winter_night.season, -1, 1e-12);
    climate.day_length = climate.year_length = 0;
    sk_weather still = sk_weather_at(&climate, 30);
    CU_ASSERT(still.temperature == 20 && still.light == 1 && still.season == 0);
}
