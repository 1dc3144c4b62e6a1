/* Without `study`, it knows a plant only from a meal: its own, or one that a friend tells of. */
#include "stage.h"

#define ASKS ",'inquiry':'ask','eating_reach':0,'poison_risk':32"

static sk_planner_self hungry_goblin(fixture *world, int32_t x, int32_t y)
{
    sk_planner_self goblin = stage_goblin(world, x, y);
    goblin.body->energy = 300;
    goblin.mind->tastes[BERRY] = 0;
    return goblin;
}

TEST(with_no_reach_it_steps_onto_a_plant_before_it_eats)
{
    fixture *world = stage_open(ASKS, "");
    sk_planner_self goblin = hungry_goblin(world, 20, 20);
    goblin.mind->tastes[BERRY] = 100;
    stage_plant(world, BERRY, 21, 20);
    ASSERT_PLAN(stage_think(world), "go_to_food eat");
    fixture_tick(world, 1);
    CU_ASSERT(goblin.body->cell == sk_cell_at(goblin.grid, 21, 20) && goblin.body->energy < 300);
    fixture_tick(world, 1);
    CU_ASSERT(goblin.body->energy > 350);
    fixture_close(world);
}

TEST(alone_it_finds_out_about_poison_only_by_being_poisoned)
{
    fixture *world = stage_open(ASKS, "");
    sk_planner_self goblin = hungry_goblin(world, 20, 20);
    stage_plant(world, NIGHTSHADE, 20, 20);
    ASSERT_PLAN(stage_think(world), "taste");
    fixture_tick(world, 1);
    CU_ASSERT(goblin.body->energy < 240 && goblin.mind->tastes[NIGHTSHADE] < 0);
    fixture_close(world);
}

static fixture *with_friend(const char *settings, int plant, int16_t friends_taste)
{
    fixture *world = stage_open(settings, "");
    hungry_goblin(world, 20, 20);
    stage_goblin(world, 22, 20).mind->tastes[plant] = friends_taste;
    stage_plant(world, plant, 19, 20);
    return world;
}

TEST(it_asks_a_friend_and_then_eats_what_is_good)
{
    fixture *world = with_friend(ASKS, BERRY, 100);
    ASSERT_PLAN(stage_think(world), "go_to_friend ask go_to_food eat");
    fixture_tick(world, 5);
    CU_ASSERT(stage_look(world, GOBLIN, 0).body->energy > 340);
    fixture_close(world);
}

TEST(it_leaves_what_a_friend_calls_poison_for_as_long_as_the_friend_will)
{
    fixture *world = with_friend(ASKS, NIGHTSHADE, -100);
    fixture_tick(world, 10);
    sk_planner_self goblin = stage_look(world, GOBLIN, 0);
    CU_ASSERT(goblin.body->energy > 270);
    CU_ASSERT_EQUAL(goblin.mind->tastes[NIGHTSHADE], -90);
    fixture_close(world);
}

TEST(if_the_friend_does_not_know_it_tastes)
{
    fixture *world = with_friend(ASKS, NIGHTSHADE, 0);
    fixture_tick(world, 6);
    CU_ASSERT(stage_look(world, GOBLIN, 0).body->energy < 240);
    fixture_close(world);
}

TEST(a_search_of_three_steps_does_not_find_the_way_through_a_friend)
{
    fixture *world = with_friend(ASKS ",'depth':3", NIGHTSHADE, -100);
    ASSERT_PLAN(stage_think(world), "go_to_novelty taste");
    fixture_close(world);
}

TEST(the_very_lonely_have_nobody_to_ask)
{
    fixture *world = with_friend(ASKS ",'table':{'social':[0,0,0,0,0,0,0,0]}", NIGHTSHADE, -100);
    stage_look(world, GOBLIN, 0).mind->solitude = 60;
    ASSERT_PLAN(stage_think(world), "go_to_novelty taste");
    fixture_close(world);
}

TEST(a_chat_passes_on_the_fresher_tastes_but_not_among_those_who_study)
{
    for (int asks = 0; asks <= 1; asks++) {
        fixture *world = stage_open(asks ? ASKS : "", "");
        sk_planner_mind *mind = stage_goblin(world, 20, 20).mind;
        sk_planner_mind *other = stage_goblin(world, 21, 20).mind;
        mind->solitude = 20;
        other->tastes[BERRY] = -50;
        other->tastes[NIGHTSHADE] = -50;
        fixture_tick(world, 1);
        CU_ASSERT(mind->solitude == 0 && mind->tastes[BERRY] > 0);
        CU_ASSERT_EQUAL(mind->tastes[NIGHTSHADE], asks ? -49 : 0);
        fixture_close(world);
    }
}
