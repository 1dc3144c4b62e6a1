#include "kinds/process/learning.h"
#include "meadow.h"
#include "world/birth.h"
#include "world/creature.h"

static const sk_point HOME = {10, 10};

TEST(success_raises_a_multiplier_and_failure_lowers_it_within_bounds)
{
    fixture *world = meadow_open("", "'patience': 5,");
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, 100);
    meadow_plant(world, 11, 10, FLOWER);
    fixture_tick(world, 1);
    CU_ASSERT_DOUBLE_EQUAL(rabbit.mind->live[SK_PROCESS_SEARCH_FOOD], 2.1, 1e-6);
    CU_ASSERT_DOUBLE_EQUAL(rabbit.mind->live[SK_PROCESS_EAT], 5.25, 1e-6);
    rabbit.body->upkeep = 0;
    fixture_tick(world, 300);
    CU_ASSERT_DOUBLE_EQUAL(rabbit.mind->live[SK_PROCESS_SEARCH_FOOD], 1.5, 1e-4);
    CU_ASSERT_EQUAL(rabbit.mind->innate[SK_PROCESS_SEARCH_FOOD], 2);
    fixture_close(world);
}

TEST(a_learned_multiplier_changes_what_it_does)
{
    fixture *world = meadow_open("", "");
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, 420);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_IDLE);
    rabbit.mind->live[SK_PROCESS_SEARCH_FOOD] = 2.5F;
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(rabbit.mind->process, SK_PROCESS_SEARCH_FOOD);
    fixture_close(world);
}

TEST(one_poison_meal_teaches_it_to_leave_that_plant_unless_learning_is_off)
{
    for (int learns = 0; learns <= 1; learns++) {
        fixture *world = meadow_open(learns ? "" : "'learning': {'enabled': false},", "");
        sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, 300);
        meadow_plant(world, 11, 10, TOADSTOOL);
        meadow_plant(world, 9, 10, TOADSTOOL);
        fixture_tick(world, 10);
        CU_ASSERT_EQUAL(rabbit.population->tallies.meals[TOADSTOOL], learns ? 1 : 2);
        CU_ASSERT_EQUAL(rabbit.mind->live[SK_PROCESS_EAT], learns ? 4.75F : 5);
        fixture_close(world);
    }
}

TEST(failed_searches_wear_an_aversion_away)
{
    fixture *world = meadow_open("'energy': {'upkeep': 0},", "'patience': 10,");
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, 100);
    sk_process_savour(&rabbit, TOADSTOOL, 0, false);
    fixture_tick(world, 31);
    CU_ASSERT_EQUAL(rabbit.mind->liked, 1 << FLOWER);
    fixture_tick(world, 10);
    CU_ASSERT_EQUAL(rabbit.mind->liked, 1 << FLOWER | 1 << TOADSTOOL);
    fixture_close(world);
}

TEST(forgetting_restores_the_genomes_values)
{
    fixture *world = meadow_open("", "");
    sk_process_self rabbit = meadow_add(world, RABBIT, HOME, SK_FEMALE, FULL);
    rabbit.mind->live[SK_PROCESS_FLEE] = 12;
    sk_process_savour(&rabbit, TOADSTOOL, 0, false);
    sk_creature_forget(rabbit.population->species, sk_creature_at(rabbit.population, 0),
                       sk_creature_stream(rabbit.population));
    CU_ASSERT_EQUAL(rabbit.mind->live[SK_PROCESS_FLEE], 10);
    CU_ASSERT_EQUAL(rabbit.mind->liked, 1 << FLOWER | 1 << TOADSTOOL);
    fixture_close(world);
}

static const sk_process_mind *conceive(sk_population *rabbits)
{
    if (sk_embryo_count(rabbits, 0) > 0) {
        sk_embryo_drop(rabbits, 0);
    }
    sk_conceive(rabbits, 0, 1, SK_NEVER);
    return sk_pool_at(&rabbits->unborn, rabbits->living.lives[0].embryo).mind;
}

TEST(a_child_inherits_the_set_share_of_what_its_parents_learned)
{
    const char *settings[] = {"'mutation': 0,",
                              "'mutation': 0, 'learning': {'inherit_acquired': 0.5},"};
    for (int lamarck = 0; lamarck <= 1; lamarck++) {
        fixture *world = meadow_open(settings[lamarck], "");
        meadow_add(world, RABBIT, HOME, SK_FEMALE, FULL).mind->live[SK_PROCESS_FLEE] = 14;
        meadow_add(world, RABBIT, (sk_point){0, 0}, SK_MALE, FULL).mind->tastes[TOADSTOOL].live =
            -0.7F;
        const sk_process_mind *child = conceive(meadow_rabbits(world));
        CU_ASSERT_EQUAL(child->innate[SK_PROCESS_FLEE], lamarck ? 11 : 10);
        CU_ASSERT_EQUAL(child->live[SK_PROCESS_FLEE], child->innate[SK_PROCESS_FLEE]);
        CU_ASSERT_DOUBLE_EQUAL(child->tastes[TOADSTOOL].innate, lamarck ? -0.1 : 0.1, 1e-6);
        fixture_close(world);
    }
}

TEST(a_multiplier_comes_from_either_parent_and_mutates_by_its_deviation)
{
    enum { BIRTHS = 4000 };
    fixture *world = meadow_open("", "'priority_mutation': 0.5,");
    meadow_add(world, RABBIT, HOME, SK_FEMALE, FULL);
    meadow_add(world, RABBIT, (sk_point){0, 0}, SK_MALE, FULL).mind->innate[SK_PROCESS_FLEE] = 20;
    double squares = 0;
    int like_father = 0;
    for (int birth = 0; birth < BIRTHS; birth++) {
        const sk_process_mind *child = conceive(meadow_rabbits(world));
        double change = child->innate[SK_PROCESS_EAT] - 5;
        squares += change * change;
        like_father += child->innate[SK_PROCESS_FLEE] > 15;
    }
    CU_ASSERT_DOUBLE_EQUAL(sqrt(squares / BIRTHS), 0.5, 0.02);
    CU_ASSERT_DOUBLE_EQUAL((double)like_father / BIRTHS, 0.5, 0.03);
    fixture_close(world);
}
