/* Each way in which a turn reaches far goes exactly as far as the kind says. */
#include "stage.h"

enum { X = 10, Y = 20 };

/* A goblin on tiles that allow it no more than the kind asks for. */
static sk_planner_self extreme(fixture **world, const char *planner, int32_t speed, int32_t sight)
{
    *world = stage_open(planner, "");
    sk_planner_self goblin = stage_goblin(*world, X, Y);
    const sk_species *species = goblin.population->species;
    sk_traits_at(goblin.population, 0)[SK_SPEED] = (float)speed;
    sk_traits_at(goblin.population, 0)[SK_SIGHT] = (float)sight;
    (*world)->island->tiled = true;
    (*world)->island->reach = species->kind->reach(species, speed, sight);
    return goblin;
}

/* Returns how far east it has gone. */
static int32_t carry_out(sk_planner_self goblin, uint8_t first, uint8_t second)
{
    goblin.mind->plan = (sk_planner_plan){{first, second}, 2, .concern = SK_CONCERN_NONE};
    sk_planner_act(goblin.population, &goblin.slot, 1);
    return sk_cell_point(goblin.grid, goblin.body->cell).x - X;
}

TEST(a_flight_goes_further_than_a_walk)
{
    fixture *world;
    sk_planner_self goblin = extreme(&world, "", 4, 1);
    sk_planner_believe(goblin.mind, SK_PLACE_THREAT, (sk_spot){X - 1, Y});
    CU_ASSERT_EQUAL(world->island->reach, 6);
    CU_ASSERT_EQUAL(carry_out(goblin, SK_DO_FLEE, SK_DO_FLEE), 6);
    fixture_close(world);
}

TEST(a_stalk_goes_on_to_a_blow_and_to_nothing_else)
{
    for (int strikes = 0; strikes < 2; strikes++) {
        fixture *world;
        sk_planner_self goblin = extreme(&world, ", 'flight_speed': 1", 5, 1);
        fixture_add(world, OGRE, X + 6, Y);
        sk_planner_believe(goblin.mind, SK_PLACE_PREY, (sk_spot){X + 6, Y});
        sk_planner_believe(goblin.mind, SK_PLACE_FOOD, (sk_spot){X + 15, Y});
        CU_ASSERT_EQUAL(world->island->reach, 6);
        CU_ASSERT_EQUAL(carry_out(goblin, SK_DO_STALK, strikes ? SK_DO_ATTACK : SK_DO_GO_TO_FOOD),
                        5);
        CU_ASSERT_EQUAL(world->population->counters[SK_PLANNER_BLOWS], strikes);
        fixture_close(world);
    }
}

TEST(a_sniff_goes_as_far_as_sight)
{
    for (int32_t distance = 7; distance <= 8; distance++) {
        fixture *world;
        sk_planner_self goblin = extreme(&world, "", 1, 7);
        stage_trace(world, SK_STIMULUS_SPOOR, OGRE, X + distance, Y);
        carry_out(goblin, SK_DO_SNIFF, SK_DO_REST);
        CU_ASSERT_EQUAL(world->island->reach, 7);
        CU_ASSERT_EQUAL(goblin.mind->fright > 0, distance == 7);
        fixture_close(world);
    }
}

TEST(a_warning_goes_as_far_as_its_radius)
{
    fixture *world;
    sk_planner_self goblin = extreme(&world, ", 'alarm_radius': 9", 1, 1);
    sk_planner_self near = stage_goblin(world, X + 9, Y), far = stage_goblin(world, X + 10, Y);
    sk_planner_believe(goblin.mind, SK_PLACE_THREAT, (sk_spot){X - 1, Y});
    carry_out(goblin, SK_DO_SHOUT, SK_DO_REST);
    CU_ASSERT_EQUAL(world->island->reach, 9);
    CU_ASSERT(near.mind->heard && !far.mind->heard);
    fixture_close(world);
}
