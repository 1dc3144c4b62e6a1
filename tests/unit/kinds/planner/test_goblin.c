/* The original's walk-through: a goblin in the woods, step by step. */
#include "stage.h"

/* The weight of each of his five needs at its present severity. */
static bool weighs(const sk_planner_mind *mind, const float expected[5])
{
    bool same = true;
    for (unsigned need = SK_NEED_PHYSIOLOGICAL; need <= SK_NEED_COGNITIVE; need++) {
        uint64_t row = mind->field & UINT64_C(0xff) << sk_need_bit(need, 0);
        same &= row && mind->weights[sk_need_top(row, mind->weights)] == expected[need - 1];
    }
    return same;
}

#define ASSERT_WEIGHS(mind, ...) CU_ASSERT(weighs(mind, (const float[]){__VA_ARGS__}))

/* He is peckish, has not looked about for a while, and sees a plant that he does not know. */
static sk_planner_self eats_then_sniffs(fixture *world)
{
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    goblin.body->energy = 300;
    goblin.mind->unchecked = 40;
    sk_planner_believe(goblin.mind, SK_PLACE_HOME, (sk_spot){16, 20});
    stage_plant(world, BERRY, 22, 20);
    stage_plant(world, NIGHTSHADE, 21, 23);

    ASSERT_PLAN(stage_think(world), "go_to_food eat");
    ASSERT_WEIGHS(goblin.mind, 0.2F, 0.18F, 0.05F, 0.03F, 0.1F);
    fixture_tick(world, 2);
    CU_ASSERT_EQUAL(world->population->tallies.meals[BERRY], 1);

    ASSERT_PLAN(stage_think(world), "sniff");
    ASSERT_WEIGHS(goblin.mind, 0.08F, 0.18F, 0.05F, 0.03F, 0.1F);
    fixture_tick(world, 1);
    return goblin;
}

TEST(he_eats_checks_for_danger_and_turns_to_higher_things)
{
    fixture *world = stage_open("", "");
    sk_planner_self goblin = eats_then_sniffs(world);
    ASSERT_PLAN(stage_think(world), "go_to_novelty study");
    ASSERT_WEIGHS(goblin.mind, 0.08F, 0.05F, 0.05F, 0.03F, 0.1F);
    fixture_tick(world, 5);
    CU_ASSERT(goblin.mind->tastes[NIGHTSHADE] < 0);
    CU_ASSERT_EQUAL(world->population->tallies.meals[NIGHTSHADE], 0);
    fixture_close(world);
}

TEST(if_he_smells_a_bugbear_he_turns_stealthy_and_goes_home_to_confer)
{
    fixture *world = stage_open(", 'stealth_speed': 1", "");
    stage_trace(world, SK_STIMULUS_SPOOR, OGRE, 24, 19);
    sk_planner_self goblin = eats_then_sniffs(world);
    sk_planner_self villager = stage_goblin(world, 15, 20);

    ASSERT_PLAN(stage_think(world), "hide");
    ASSERT_WEIGHS(goblin.mind, 0.4F, 0.3F, 0.05F, 0.03F, 0.1F);
    fixture_tick(world, 1);

    ASSERT_PLAN(stage_think(world), "go_home confer");
    CU_ASSERT_EQUAL(sk_need_top(goblin.mind->field, goblin.mind->weights),
                    sk_need_bit(SK_NEED_SAFETY, SK_SEVERITY_WARNING));
    fixture_tick(world, 3);
    CU_ASSERT_EQUAL(goblin.body->activity, SK_SNEAKING);
    CU_ASSERT_EQUAL(stage_look(world, GOBLIN, 0).here.x, 18);
    CU_ASSERT_EQUAL(villager.mind->fright, 0);

    fixture_tick(world, 2);
    CU_ASSERT(villager.mind->fright > 0);
    CU_ASSERT_EQUAL(villager.mind->places[SK_PLACE_TRACE].x, 24);
    fixture_close(world);
}
