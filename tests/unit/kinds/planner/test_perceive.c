/* What reaches a mind, and what it makes of it. */
#include "stage.h"

static void set_scene(fixture *world)
{
    stage_goblin(world, 20, 20);
    stage_goblin(world, 20, 17);
    stage_plant(world, BERRY, 22, 20);
    stage_plant(world, NIGHTSHADE, 18, 20);
    fixture_add(world, OGRE, 20, 24);
}

static uint32_t known_through(const char *planner)
{
    fixture *world = stage_open(planner, "");
    set_scene(world);
    stage_think(world);
    uint32_t known = stage_look(world, GOBLIN, 0).mind->known;
    fixture_close(world);
    return known;
}

enum {
    DANGER = SK_KNOWS(THREAT) | SK_KNOWS(TRACE) | SK_KNOWS(CROWD),
    ALL = SK_KNOWS(FOOD) | SK_KNOWS(NOVELTY) | SK_KNOWS(FRIEND) | SK_KNOWS(HOME) | DANGER
};

TEST(a_creature_knows_only_what_has_passed_its_filter)
{
    CU_ASSERT_EQUAL(known_through(""), ALL);
    CU_ASSERT_EQUAL(known_through(", 'filter': {'food': 'block'}"), ALL & ~SK_KNOWS(FOOD));
    CU_ASSERT_EQUAL(known_through(", 'filter': {'predator': 'block'}"), ALL & ~DANGER);
    CU_ASSERT_EQUAL(known_through(", 'filter': {'kin': 'block'}"),
                    ALL & ~(SK_KNOWS(FRIEND) | SK_KNOWS(CROWD)));
    CU_ASSERT_EQUAL(known_through(", 'order': {'x': 1, 'y': 1}"), ALL | SK_KNOWS(ORDER));
    CU_ASSERT_EQUAL(known_through(", 'order': {'x': 1, 'y': 1}, 'filter': {'order': 'block'}"),
                    ALL);
}

TEST(the_filter_can_turn_one_event_into_another)
{
    CU_ASSERT_EQUAL(known_through(", 'filter': {'predator': 'prey'}"),
                    (ALL & ~DANGER) | SK_KNOWS(PREY));
    CU_ASSERT_EQUAL(known_through(", 'filter': {'predator': 'spoor'}"), ALL & ~SK_KNOWS(THREAT));
}

TEST(a_newborn_believes_nothing_and_then_only_what_is_in_sight)
{
    fixture *world = stage_open("", "");
    sk_planner_mind *mind = stage_look(world, GOBLIN, fixture_add(world, GOBLIN, 20, 20)).mind;
    CU_ASSERT(mind->known == 0 && mind->tastes[BERRY] == 0 && mind->field == 0);
    stage_plant(world, BERRY, 25, 20);
    fixture_add(world, OGRE, 20, 25);
    stage_think(world);
    CU_ASSERT_EQUAL(mind->known, SK_KNOWS(HOME));
    fixture_close(world);
}

TEST(it_remembers_what_is_out_of_sight_for_a_while)
{
    fixture *world = stage_open(", 'place_memory': 5, 'actions': []", "");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    sk_planner_believe(goblin.mind, SK_PLACE_FOOD, (sk_spot){30, 20});
    fixture_tick(world, 5);
    CU_ASSERT(sk_planner_knows(goblin.mind, SK_PLACE_FOOD));
    fixture_tick(world, 1);
    CU_ASSERT_FALSE(sk_planner_knows(goblin.mind, SK_PLACE_FOOD));
    fixture_close(world);
}

static bool frightened_by(const char *planner, sk_stimulus what, uint32_t species, int age)
{
    fixture *world = stage_open(planner, "");
    stage_trace(world, what, species, 22, 22);
    fixture_tick(world, age);
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    bool found = sk_planner_sniff(&goblin);
    CU_ASSERT_EQUAL(found, goblin.mind->fright > 0);
    fixture_close(world);
    return found;
}

TEST(only_fresh_traces_of_danger_that_pass_the_filter_frighten_it)
{
    CU_ASSERT(frightened_by("", SK_STIMULUS_SPOOR, OGRE, 15));
    CU_ASSERT(frightened_by("", SK_STIMULUS_WOUND, OGRE, 0));
    CU_ASSERT(frightened_by("", SK_STIMULUS_ALARM, GOBLIN, 0));
    CU_ASSERT(frightened_by(", 'filter': {'corpse': 'pass'}", SK_STIMULUS_DEATH, GOBLIN, 0));
    CU_ASSERT_FALSE(frightened_by("", SK_STIMULUS_DEATH, GOBLIN, 0));
    CU_ASSERT_FALSE(frightened_by("", SK_STIMULUS_SPOOR, OGRE, 16));
    CU_ASSERT_FALSE(frightened_by("", SK_STIMULUS_SPOOR, GOBLIN, 0));
    CU_ASSERT_FALSE(frightened_by(", 'filter': {'spoor': 'block'}", SK_STIMULUS_SPOOR, OGRE, 0));
}

static bool ogre_sees_prey(int32_t distance, sk_activity activity, int companions)
{
    fixture *world = stage_open("", "");
    stage_goblin(world, 20 + distance, 20).body->activity = (uint8_t)activity;
    for (int i = 0; i < companions; i++) {
        stage_goblin(world, 21 + distance, 19 + i).body->activity = SK_SNEAKING;
    }
    sk_planner_self ogre = stage_look(world, OGRE, fixture_add(world, OGRE, 20, 20));
    sk_planner_sense(&ogre);
    bool seen = sk_planner_knows(ogre.mind, SK_PLACE_PREY);
    fixture_close(world);
    return seen;
}

TEST(a_hunter_misses_those_who_sneak_and_leaves_alone_those_in_a_group)
{
    CU_ASSERT(ogre_sees_prey(2, SK_MOVING, 2));
    CU_ASSERT(ogre_sees_prey(1, SK_SNEAKING, 0));
    CU_ASSERT_FALSE(ogre_sees_prey(2, SK_SNEAKING, 0));
    CU_ASSERT_FALSE(ogre_sees_prey(2, SK_MOVING, 3));
}

TEST(it_makes_a_new_home_when_it_has_strayed_beyond_its_range)
{
    for (int16_t distance = 5; distance <= 6; distance++) {
        fixture *world = stage_open(", 'home_range': 5", "");
        sk_planner_self goblin = stage_goblin(world, 20, 20);
        sk_planner_believe(goblin.mind, SK_PLACE_HOME, (sk_spot){(int16_t)(20 + distance), 20});
        stage_think(world);
        CU_ASSERT_EQUAL(goblin.mind->places[SK_PLACE_HOME].x, distance == 5 ? 25 : 20);
        fixture_close(world);
    }
}

TEST(crumbs_that_pass_the_filter_suggest_food_where_there_is_none)
{
    for (int passes = 0; passes < 2; passes++) {
        fixture *world = stage_open(passes ? ", 'filter': {'crumbs': 'pass'}" : "", "");
        sk_planner_self goblin = stage_goblin(world, 20, 20);
        stage_trace(world, SK_STIMULUS_MEAL, GOBLIN, 22, 22);
        CU_ASSERT_FALSE(sk_planner_sniff(&goblin));
        CU_ASSERT_EQUAL(sk_planner_knows(goblin.mind, SK_PLACE_FOOD), passes);
        fixture_close(world);
    }
}

/* A survey, the trace underfoot, food, the nightshade that it does not know, and kin. */
TEST(each_search_counts_as_a_sensor_read_and_each_weighing_as_a_brain_update)
{
    fixture *world = stage_open(",'planning_interval':2", "");
    sk_planner_self goblin = stage_goblin(world, 10, 10);
    for (goblin.body->age = 0; goblin.body->age < 4; goblin.body->age++) {
        stage_think(world);
    }
    CU_ASSERT_EQUAL(world->population->counters[SK_PLANNER_SENSOR_READS], 4 * 5);
    CU_ASSERT_EQUAL(world->population->counters[SK_PLANNER_BRAIN_UPDATES], 2);
    fixture_close(world);
}
