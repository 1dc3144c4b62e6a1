#include "meadow.h"

static const sk_point HOME = {10, 10};

TEST(only_a_strictly_higher_priority_preempts)
{
    const float thirsts[] = {0.5F, 0.75F, 0.76F};
    for (size_t i = 0; i < SK_COUNT(thirsts); i++) {
        fixture *world = meadow_open("", "");
        sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, FULL);
        sk_process_pressures pressures = {{1, 0.75F, thirsts[i]}};
        sk_process_start(&rabbit, SK_PROCESS_SEARCH_FOOD, SK_NO_CELL);
        bool accepted =
            sk_process_interrupt(&rabbit, &pressures, SK_PROCESS_SEARCH_WATER, SK_NO_CELL);
        CU_ASSERT_EQUAL(accepted, i == 2);
        CU_ASSERT_EQUAL(rabbit.mind->process,
                        i == 2 ? SK_PROCESS_SEARCH_WATER : SK_PROCESS_SEARCH_FOOD);
        fixture_close(world);
    }
}

TEST(without_any_priority_only_the_later_stages_of_the_same_necessity_are_accepted)
{
    fixture *world = meadow_open("", "");
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, FULL);
    sk_process_pressures none = {{0}};
    for (int running = 0; running < SK_PROCESSES; running++) {
        for (int raised = 0; raised < SK_PROCESSES; raised++) {
            bool later = raised > running && (running + 2) / 3 == (raised + 2) / 3;
            sk_process_start(&rabbit, running, SK_NO_CELL);
            CU_ASSERT_EQUAL(sk_process_interrupt(&rabbit, &none, raised, 7), later);
            CU_ASSERT_EQUAL(rabbit.mind->target, later ? 7 : SK_NO_CELL);
        }
    }
    fixture_close(world);
}

/* What a rabbit does in its first tick, with a flower so many cells away. */
static sk_process choice(int32_t energy, int32_t distance)
{
    fixture *world = meadow_open("", "");
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, energy);
    meadow_plant(world, HOME.x + distance, HOME.y, FLOWER);
    fixture_tick(world, 1);
    sk_process process = rabbit.mind->process;
    fixture_close(world);
    return process;
}

TEST(priorities_are_two_three_and_five_times_hunger_against_one_for_idling)
{
    CU_ASSERT_EQUAL(choice(401, 15), SK_PROCESS_IDLE); /* hunger presses by 1/2 at 400 */
    CU_ASSERT_EQUAL(choice(399, 15), SK_PROCESS_SEARCH_FOOD);
    CU_ASSERT_EQUAL(choice(467, 4), SK_PROCESS_IDLE);
    CU_ASSERT_EQUAL(choice(466, 4), SK_PROCESS_GO_TO_FOOD);
    CU_ASSERT_EQUAL(choice(521, 1), SK_PROCESS_IDLE);
    CU_ASSERT_EQUAL(choice(519, 1), SK_PROCESS_EAT);
}

TEST(food_beyond_sight_raises_nothing)
{
    CU_ASSERT_EQUAL(choice(300, 4), SK_PROCESS_GO_TO_FOOD);
    CU_ASSERT_EQUAL(choice(300, 5), SK_PROCESS_SEARCH_FOOD);
}

TEST(a_search_gives_way_to_its_chain_state_even_if_that_has_the_lower_priority)
{
    fixture *world = meadow_open("", "'priorities': {'go_to_food': 0.1, 'eat': 0.1},");
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, 300);
    meadow_plant(world, 14, 10, FLOWER);
    fixture_tick(world, 2);
    CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_GO_TO_FOOD);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_EAT);
    CU_ASSERT_EQUAL(rabbit.population->counters[SK_PROCESS_CHAINS], 2);
    CU_ASSERT_EQUAL(rabbit.population->counters[SK_PROCESS_PREEMPTIONS], 1);
    fixture_close(world);
}

TEST(a_discarded_interrupt_is_not_kept_for_later)
{
    fixture *world = meadow_open("", "");
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, FULL);
    sk_process_pressures pressures = {{1, 0.1F}};
    CU_ASSERT_FALSE(sk_process_interrupt(&rabbit, &pressures, SK_PROCESS_GO_TO_FOOD, 3));
    sk_process_end(&rabbit);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_IDLE);
    fixture_close(world);
}

TEST(a_running_process_keeps_pace_with_its_own_necessity)
{
    fixture *world = meadow_open("", "'thirst_rate': 0.0001,");
    meadow_flood(world, 30, 30);
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, 300);
    fixture_tick(world, 1);
    rabbit.body->energy = 100;
    rabbit.mind->thirst = 0; /* worse than the hunger at which the search began */
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_SEARCH_FOOD);
    rabbit.mind->thirst = -0.4F;
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_SEARCH_WATER);
    fixture_close(world);
}

TEST(a_deed_lasts_its_time_and_then_a_lower_priority_may_run)
{
    fixture *world = meadow_open("", "");
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, 50);
    meadow_plant(world, 11, 10, FLOWER);
    for (int tick = 0; tick < 5; tick++) {
        fixture_tick(world, 1);
        CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_EAT);
        CU_ASSERT_EQUAL(rabbit.body->cell, meadow_cell(world, 10, 10));
    }
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_SEARCH_FOOD);
    CU_ASSERT_EQUAL(rabbit.body->energy, 50 + 200 - 6 * 2);
    fixture_close(world);
}

TEST(a_deed_that_has_met_its_necessity_is_not_cut_short_by_a_search)
{
    fixture *world = meadow_open("", "");
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, FULL);
    sk_process_pressures pressures = {{1, 0, 1.4F}};
    sk_process_start(&rabbit, SK_PROCESS_EAT, 0);
    CU_ASSERT_FALSE(sk_process_interrupt(&rabbit, &pressures, SK_PROCESS_SEARCH_WATER, SK_NO_CELL));
    fixture_close(world);
}

TEST(what_would_not_rouse_an_idle_creature_preempts_nothing)
{
    fixture *world = meadow_open("", "");
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, FULL);
    sk_process_pressures pressures = {{1, 0.4F, 0, 0, 0.01F}};
    sk_process_start(&rabbit, SK_PROCESS_FLEE, 0);
    CU_ASSERT_FALSE(sk_process_interrupt(&rabbit, &pressures, SK_PROCESS_SEARCH_FOOD, SK_NO_CELL));
    fixture_close(world);
}

TEST(an_approach_ends_when_its_target_is_gone_or_its_patience_is)
{
    for (int eaten = 0; eaten <= 1; eaten++) {
        fixture *world = meadow_open("", "'patience': 10, 'priorities': {'search_food': 0},");
        sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, 300);
        sk_traits_at(rabbit.population, 0)[SK_SPEED] = 0;
        meadow_plant(world, 14, 10, FLOWER);
        fixture_tick(world, 1);
        if (eaten) {
            sk_plant_remove(world->island, meadow_cell(world, 14, 10));
        } else {
            rabbit.mind->glance = 100;
            fixture_tick(world, 9);
        }
        CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_GO_TO_FOOD);
        fixture_tick(world, 1);
        CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_IDLE);
        fixture_close(world);
    }
}

TEST(external_sensors_run_once_an_interval_and_internal_ones_every_tick)
{
    fixture *world = meadow_open("", "");
    meadow_settings(world)->sense_interval = 10;
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, FULL);
    sk_traits_at(rabbit.population, 0)[SK_SPEED] = 0;
    rabbit.mind->glance = 1;
    fixture_tick(world, 1);
    meadow_plant(world, 13, 10, FLOWER);
    rabbit.body->energy = 300;
    const int64_t *counters = rabbit.population->counters;
    int64_t reads = counters[SK_PROCESS_SENSOR_READS];
    for (int tick = 0; tick < 9; tick++) {
        fixture_tick(world, 1);
        CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_SEARCH_FOOD);
    }
    CU_ASSERT_EQUAL(counters[SK_PROCESS_SENSOR_READS], reads);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(counters[SK_PROCESS_SENSOR_READS], reads + 2); /* for foxes, and for food */
    CU_ASSERT_EQUAL(counters[SK_PROCESS_BRAIN_UPDATES], 11);
    CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_GO_TO_FOOD);
    fixture_close(world);
}

TEST(a_predator_interrupts_even_a_starving_rabbits_meal)
{
    fixture *world = meadow_open("", "");
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, 10);
    meadow_plant(world, 11, 10, FLOWER);
    fixture_tick(world, 1);
    rabbit.body->energy = 10;
    CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_EAT);
    meadow_add(world, FOX, (sk_point){14, 10}, SK_FEMALE, FULL);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_FLEE);
    CU_ASSERT_EQUAL(rabbit.body->cell, meadow_cell(world, 9, 10));
    fixture_close(world);
}
