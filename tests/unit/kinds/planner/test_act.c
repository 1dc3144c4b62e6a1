/* Each need has something that raises it and an action that relieves it; and alarm spreads. */
#include <stdio.h>

#include "kinds/planner/steps.h"
#include "stage.h"
#include "world/energy.h"

static int64_t time_on(const fixture *world, sk_need need)
{
    return world->population->counters[SK_PLANNER_TIME + need];
}

TEST(being_alone_raises_the_social_need_and_a_chat_relieves_it)
{
    fixture *world = stage_open("", "");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    fixture_tick(world, 19);
    CU_ASSERT_EQUAL(time_on(world, SK_NEED_SOCIAL), 0);
    sk_planner_self elder = stage_goblin(world, 24, 20);
    elder.body->age = 100;
    ASSERT_PLAN(stage_think(world), "go_to_friend chat");
    fixture_tick(world, 4);
    CU_ASSERT_EQUAL(goblin.mind->solitude, 0);
    CU_ASSERT_EQUAL(goblin.mind->places[SK_PLACE_HOME].x, 24);
    fixture_close(world);
}

TEST(a_richer_neighbour_raises_the_need_for_esteem_and_a_boast_relieves_it)
{
    fixture *world = stage_open("", "");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    sk_planner_self rival = stage_goblin(world, 21, 20);
    goblin.body->energy = 500;
    fixture_tick(world, 19);
    ASSERT_PLAN(stage_think(world), "boast");
    CU_ASSERT_EQUAL(rival.mind->envy, 0);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(goblin.mind->envy, 0);
    fixture_close(world);
}

TEST(blows_raise_pain_by_steps_and_it_flees_and_then_rests)
{
    fixture *world = stage_open("", "");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    uint32_t ogre = fixture_add(world, OGRE, 21, 20);
    for (int severity = SK_SEVERITY_CRITICAL; severity < SK_SEVERITIES; severity++) {
        sk_attack(&world->island->populations[OGRE], ogre, sk_ref_of(GOBLIN, 0), 45, true);
        ASSERT_PLAN(stage_think(world), "flee");
        CU_ASSERT_EQUAL(goblin.mind->severities[SK_CONCERN_PAIN], severity);
    }
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(goblin.body->activity, SK_FLEEING);
    fixture_tick(world, 3);
    CU_ASSERT(stage_look(world, GOBLIN, 0).here.x < 17);
    fixture_tick(world, 8);
    CU_ASSERT(goblin.mind->injury < 100); /* time alone would have healed 14 of the 135 */
    fixture_close(world);
}

TEST(a_hunter_runs_down_its_prey_and_gains_what_it_takes)
{
    fixture *world =
        stage_open(", 'filter': {'predator': 'block'}, 'damage': 70", ", 'eats': ['ogre']");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    goblin.body->energy = 300;
    fixture_add(world, OGRE, 23, 20);
    fixture_tick(world, 2);
    CU_ASSERT_EQUAL(goblin.body->meal, 70);
    CU_ASSERT_EQUAL(stage_look(world, OGRE, 0).body->wound, 70);
    fixture_close(world);
}

/* Goblins stand in a line, four cells apart, and only the first can see the ogre. */
static int frightened_in_line(const char *planner)
{
    fixture *world = stage_open(planner, "");
    for (int32_t x = 4; x < 34; x += 4) {
        stage_goblin(world, x, 20);
    }
    fixture_add(world, OGRE, 2, 20);
    fixture_tick(world, 25);
    int count = 0;
    for (uint32_t slot = 0; slot < world->population->living.count; slot++) {
        count += stage_look(world, GOBLIN, slot).mind->fright > 0;
    }
    fixture_close(world);
    return count;
}

TEST(alarm_spreads_from_neighbour_to_neighbour_as_far_as_it_is_relayed)
{
    CU_ASSERT_EQUAL(frightened_in_line(", 'actions': ['confer'], 'alarm_relays': 0"), 2);
    CU_ASSERT_EQUAL(frightened_in_line(", 'actions': ['confer'], 'alarm_relays': 3"), 5);
    CU_ASSERT_EQUAL(frightened_in_line(", 'actions': ['confer'], 'alarm_relays': 20"), 8);
    CU_ASSERT_EQUAL(frightened_in_line(", 'actions': ['confer'], 'alarm_radius': 3"), 1);
    CU_ASSERT_EQUAL(frightened_in_line(", 'actions': ['confer'], 'filter': {'alarm': 'block'}"), 1);
    CU_ASSERT_EQUAL(frightened_in_line(", 'actions': ['shout', 'flee']"), 2);
}

static double group_size_after(uint16_t fright)
{
    fixture *world = stage_open(", 'loneliness_time': 1000", "");
    for (int32_t i = 0; i < 9; i++) {
        sk_planner_self goblin = stage_goblin(world, 17 + 3 * (i % 3), 17 + 3 * (i / 3));
        goblin.mind->fright = fright;
        goblin.body->energy = 400;
    }
    fixture_tick(world, 30);
    double values[SK_MOST_STATISTICS];
    sk_planner_report(world->population, values);
    fixture_close(world);
    return values[SK_PLANNER_GROUP_SIZE];
}

TEST(the_frightened_gather_and_forage_as_a_group_while_the_calm_scatter)
{
    CU_ASSERT(group_size_after(100) > 4);
    CU_ASSERT(group_size_after(0) < 2);
}

static int32_t cells_covered(const char *planner, bool stealthy, bool chased)
{
    fixture *world = stage_open(planner, "");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    goblin.mind->fright = stealthy ? 100 : 0;
    goblin.mind->stealthy = stealthy;
    if (chased) {
        fixture_add(world, OGRE, 19, 20);
    }
    fixture_tick(world, 1);
    int32_t covered = stage_look(world, GOBLIN, 0).here.x - 20;
    fixture_close(world);
    return covered;
}

TEST(it_sneaks_slowly_and_flees_fast)
{
    const char *ordered = ", 'order': {'x': 30, 'y': 20}, 'stealth_speed': 0";
    CU_ASSERT_EQUAL(cells_covered(ordered, false, false), 1);
    CU_ASSERT_EQUAL(cells_covered(ordered, true, false), 0);
    CU_ASSERT_EQUAL(cells_covered(", 'flight_speed': 3", true, true), 3);
}

TEST(fright_and_stealth_pass)
{
    fixture *world =
        stage_open(", 'fright_time': 10, 'trace_time': 1, 'filter': {'alarm': 'block'}", "");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    stage_trace(world, SK_STIMULUS_SPOOR, OGRE, 20, 20);
    fixture_tick(world, 10);
    CU_ASSERT_EQUAL(goblin.body->activity, SK_SNEAKING);
    fixture_tick(world, 1);
    CU_ASSERT_NOT_EQUAL(goblin.body->activity, SK_SNEAKING);
    fixture_close(world);
}

TEST(an_order_takes_it_to_the_place_by_the_shorter_way_round)
{
    fixture *world = stage_open(", 'order': {'x': 36, 'y': 5000, 'radius': 0}", "");
    stage_goblin(world, 2, 3);
    fixture_tick(world, 10);
    sk_point here = stage_look(world, GOBLIN, 0).here;
    CU_ASSERT(here.x == 36 && here.y == 39);
    CU_ASSERT_EQUAL(time_on(world, SK_NEED_PROGRAMMATIC), 6);
    fixture_close(world);
}

/* It takes two steps to an ogre, and strikes once. */
static int32_t energy_after_hunt(int step_cost, int blow_cost)
{
    char planner[100];
    snprintf(planner, sizeof planner,
             ", 'filter': {'predator': 'block'}, 'step_cost': %d, 'blow_cost': %d", step_cost,
             blow_cost);
    fixture *world = stage_open(planner, ", 'eats': ['ogre']");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    goblin.body->energy = 300;
    fixture_add(world, OGRE, 23, 20);
    fixture_tick(world, 2);
    int32_t energy = goblin.body->energy;
    fixture_close(world);
    return energy;
}

TEST(each_step_and_blow_has_its_cost)
{
    int32_t unpaid = energy_after_hunt(0, 0);
    CU_ASSERT_EQUAL(energy_after_hunt(5, 0), unpaid - 10);
    CU_ASSERT_EQUAL(energy_after_hunt(0, 7), unpaid - 7);
}

/* It starts beside a berry with 300 energy. */
static unsigned hunger_after(const char *planner, int ticks)
{
    fixture *world = stage_open(planner, "");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    goblin.body->energy = 300;
    stage_plant(world, BERRY, 21, 20);
    fixture_tick(world, ticks);
    unsigned severity = goblin.mind->severities[SK_CONCERN_HUNGER];
    fixture_close(world);
    return severity;
}

TEST(hunger_follows_appetite_and_a_meal_quiets_it_while_it_digests)
{
    CU_ASSERT_EQUAL(hunger_after(", 'appetite': 0.5", 1), SK_SEVERITY_DEBUG);
    CU_ASSERT_EQUAL(hunger_after(", 'appetite': 1", 1), SK_SEVERITY_NOTICE);
    CU_ASSERT_EQUAL(hunger_after(", 'appetite': 2.2", 1), SK_SEVERITY_WARNING);
    CU_ASSERT_EQUAL(hunger_after(", 'digestion_time': 10", 10), SK_SEVERITY_DEBUG);
    CU_ASSERT_EQUAL(hunger_after(", 'digestion_time': 10", 11), SK_SEVERITY_NOTICE);
}

TEST(a_remembered_place_past_the_sea_leads_nowhere)
{
    fixture *world = fixture_open(
        "{'world': {'width': 9, 'height': 9, 'edges': 'sea'},"
        " 'species': {'goblin': {'kind': 'planner', 'founders': {'count': 0},"
        "                        'traits': {'speed': {'initial': 1, 'variation': 0}}}}}");
    sk_planner_self goblin = stage_goblin(world, 4, 4);
    uint32_t start = goblin.body->cell;
    goblin.mind->known |= 1U << SK_PLACE_HOME;
    goblin.mind->places[SK_PLACE_HOME].x = 500;
    CU_ASSERT_EQUAL(sk_planner_walk(&goblin, SK_PLACE_HOME), SK_STEP_UNDER_WAY);
    CU_ASSERT_EQUAL(goblin.body->cell, start);
    fixture_close(world);
}
