/* Which plan a creature makes, keeps and drops. */
#include "stage.h"

static float *trait(fixture *world, unsigned which)
{
    return &sk_traits_at(world->population, 0)[which];
}

/* It has walked to a strange plant and all but finished studying it, when hunger strikes. */
static const char *plan_when_hungry(int32_t energy, float patience, int ticks)
{
    fixture *world = stage_open("", "");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    *trait(world, SK_PLANNER_PATIENCE) = patience;
    stage_plant(world, NIGHTSHADE, 24, 20);
    fixture_tick(world, ticks);
    goblin.body->energy = energy;
    stage_plant(world, BERRY, stage_look(world, GOBLIN, 0).here.x, 21);
    const char *plan = stage_think(world);
    fixture_close(world);
    return plan;
}

TEST(a_nearly_finished_plan_survives_mild_hunger_but_not_an_emergency)
{
    ASSERT_PLAN(plan_when_hungry(300, 0.4F, 5), "study");
    ASSERT_PLAN(plan_when_hungry(5, 0.4F, 5), "eat");
}

TEST(patience_protects_a_plan_as_far_as_it_has_got_and_never_from_an_emergency)
{
    ASSERT_PLAN(plan_when_hungry(300, 0.4F, 1), "eat");
    ASSERT_PLAN(plan_when_hungry(300, 0, 5), "eat");
    ASSERT_PLAN(plan_when_hungry(80, 1, 5), "study");
    fixture *world = stage_open(", 'table': {'physiological': {'emergency': 0.11}}", "");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    stage_plant(world, NIGHTSHADE, 24, 20);
    fixture_tick(world, 5);
    goblin.body->energy = 5;
    stage_think(world);
    CU_ASSERT_EQUAL(goblin.mind->plan.concern, SK_CONCERN_HUNGER);
    fixture_close(world);
}

/* A hungry goblin that eats ogres, with one ogre and one berry in sight. */
static const char *plan_of_hunter(int32_t to_berry, float cowardice, uint16_t injury)
{
    fixture *world = stage_open(", 'filter': {'predator': 'block'}", ", 'eats': ['berry', 'ogre']");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    goblin.body->energy = 60;
    goblin.mind->injury = injury;
    *trait(world, SK_PLANNER_COWARDICE) = cowardice;
    fixture_add(world, OGRE, 18, 20);
    stage_plant(world, BERRY, 20 + to_berry, 20);
    const char *plan = stage_think(world);
    fixture_close(world);
    return plan;
}

TEST(the_same_goal_gets_whichever_plan_is_cheapest_here)
{
    ASSERT_PLAN(plan_of_hunter(2, 0.3F, 0), "go_to_food eat");
    ASSERT_PLAN(plan_of_hunter(4, 0.3F, 0), "stalk attack");
}

TEST(a_coward_or_a_cripple_does_not_plan_to_attack)
{
    ASSERT_PLAN(plan_of_hunter(9, 0.5F, 0), "stalk attack");
    ASSERT_PLAN(plan_of_hunter(9, 0.6F, 0), "forage go_to_food eat");
    ASSERT_PLAN(plan_of_hunter(9, 0.3F, 150), "forage go_to_food eat");
}

static const char *plan_when_threatened(const char *planner, float cowardice, int companions)
{
    fixture *world = stage_open(planner, "");
    stage_goblin(world, 20, 20);
    *trait(world, SK_PLANNER_COWARDICE) = cowardice;
    for (int i = 0; i < companions; i++) {
        stage_goblin(world, 19 + i % 2, 21 + i / 2 * -2);
    }
    fixture_add(world, OGRE, 22, 20);
    const char *plan = stage_think(world);
    fixture_close(world);
    return plan;
}

TEST(the_brave_fight_with_help_and_a_coward_will_not_even_when_it_cannot_flee)
{
    ASSERT_PLAN(plan_when_threatened("", 0.2F, 0), "flee");
    ASSERT_CONTAINS(plan_when_threatened("", 0.2F, 4), "fight");
    ASSERT_PLAN(plan_when_threatened("", 0.6F, 4), "shout flee");
    ASSERT_PLAN(plan_when_threatened(", 'actions': ['charge', 'fight']", 0.5F, 0), "charge fight");
    ASSERT_PLAN(plan_when_threatened(", 'actions': ['charge', 'fight']", 0.6F, 0), "");
}

TEST(it_plans_again_when_its_food_proves_to_be_gone)
{
    fixture *world = stage_open("", "");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    goblin.body->energy = 300;
    stage_plant(world, BERRY, 24, 20);
    fixture_tick(world, 1);
    ASSERT_PLAN(stage_plan(goblin.mind), "go_to_food eat");
    sk_plant_remove(world->island, sk_cell_at(goblin.grid, 24, 20));
    ASSERT_PLAN(stage_think(world), "forage go_to_food eat");
    CU_ASSERT_EQUAL(world->population->counters[SK_PLANNER_SURPRISES], 1);
    CU_ASSERT_EQUAL(world->population->counters[SK_PLANNER_SEARCHES], 2);
    fixture_close(world);
}

TEST(between_looks_it_acts_on_a_false_belief_until_the_world_disproves_it)
{
    fixture *world = stage_open(", 'loneliness_time': 1000", "");
    ((sk_planner *)world->population->species->settings)->sensing_interval = 100;
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    goblin.body->energy = 300;
    stage_plant(world, BERRY, 24, 20);
    fixture_tick(world, 1);
    sk_plant_remove(world->island, sk_cell_at(goblin.grid, 24, 20));
    fixture_tick(world, 2);
    ASSERT_PLAN(stage_plan(goblin.mind), "eat");
    fixture_tick(world, 2);
    ASSERT_PLAN(stage_plan(goblin.mind), "forage go_to_food eat");
    CU_ASSERT_EQUAL(world->population->counters[SK_PLANNER_SURPRISES], 1);
    fixture_close(world);
}

TEST(it_weighs_its_concerns_only_at_its_planning_rate)
{
    fixture *world = stage_open(", 'planning_interval': 5", "");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    fixture_tick(world, 1);
    goblin.body->energy = 300;
    stage_plant(world, BERRY, 24, 20);
    fixture_tick(world, 4);
    CU_ASSERT(sk_planner_knows(goblin.mind, SK_PLACE_FOOD));
    ASSERT_PLAN(stage_plan(goblin.mind), "");
    fixture_tick(world, 1);
    ASSERT_PLAN(stage_plan(goblin.mind), "go_to_food eat");
    fixture_close(world);
}

TEST(a_concern_with_no_plan_gives_way_to_the_next_and_is_seldom_tried_again)
{
    fixture *world = stage_open(", 'budget': 2", "");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    goblin.body->energy = 300;
    goblin.mind->unchecked = 40;
    ASSERT_PLAN(stage_think(world), "sniff");
    fixture_tick(world, 16);
    CU_ASSERT_EQUAL(world->population->counters[SK_PLANNER_SEARCHES], 4);
    CU_ASSERT_EQUAL(world->population->counters[SK_PLANNER_STATES], 8);
    fixture_close(world);
}

TEST(an_order_yields_to_a_predator_only_as_far_as_its_severity_says)
{
    ASSERT_PLAN(
        plan_when_threatened(", 'order': {'x': 30, 'y': 20, 'severity': 'warning'}", 0.3F, 0),
        "flee");
    ASSERT_PLAN(plan_when_threatened(", 'order': {'x': 30, 'y': 20}", 0.3F, 0), "obey");
}
