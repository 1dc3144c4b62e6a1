/* Plants with rules, or that take several eaters, from the next cell and under version 1. */
#include "stage.h"
#include "world/cues.h"

/* `plant` is further members of the fruit, which stands beside a hungry goblin. */
static fixture *beside_fruit(const char *plant, double cowardice, unsigned cues)
{
    fixture *world =
        fixture_open("{'islands': {'count': 1}, 'world': {'width': 40, 'height': 40, 'plants': {"
                     "  'fruit': {'rate': 0, 'lifespan': 0, 'cues': ['red', 'tall'], %s}}},"
                     " 'species': {'goblin': {'kind': 'planner', 'founders': {'count': 0},"
                     "  'traits': {'cowardice': {'initial': %g, 'variation': 0}},"
                     "  'planner': {'variation': 0, 'sensing_interval': 1}}}}",
                     plant, cowardice);
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    goblin.body->energy = 200;
    goblin.mind->tastes[0] = 0;
    stage_plant(world, 0, 21, 20);
    world->island->plants.cues[sk_cell_at(goblin.grid, 21, 20)] = (uint8_t)cues;
    return world;
}

static int taste(fixture *world, unsigned cues)
{
    const sk_planner_mind *mind = stage_look(world, GOBLIN, 0).mind;
    return cues ? mind->cued_tastes[cues - 1] : mind->tastes[0];
}

static void step(fixture *world, int ticks)
{
    for (; ticks > 0; ticks--) {
        fixture_step(world);
    }
}

TEST(a_rule_holds_from_the_next_cell_and_teaches_only_that_look)
{
    for (unsigned cues = 0; cues < 4; cues++) {
        fixture *world = beside_fruit("'energy': 60, 'rule': 'red xor tall'", 0, cues);
        ASSERT_PLAN(stage_think(world), "taste");
        step(world, 1);
        bool feeds = cues == 1 || cues == 2;
        int32_t energy = stage_look(world, GOBLIN, 0).body->energy;
        CU_ASSERT(feeds ? energy > 250 && taste(world, cues) > 0
                        : energy < 150 && taste(world, cues) < 0);
        CU_ASSERT_EQUAL(taste(world, cues ^ 1), 0);
        fixture_close(world);
    }
}

TEST(a_study_tells_nothing_of_a_plant_with_a_rule)
{
    static const char *const plants[] = {"'energy': 60, 'rule': 'red'",
                                         "'energy': -60, 'rule': 'tall'", "'energy': -60"};
    for (unsigned i = 0; i < SK_COUNT(plants); i++) {
        fixture *world = beside_fruit(plants[i], 1, 2);
        ASSERT_PLAN(stage_think(world), "study eat");
        step(world, 4);
        CU_ASSERT_EQUAL(world->population->tallies.meals[0], i < 2);
        CU_ASSERT(taste(world, 2) < 0);
        fixture_close(world);
    }
}

TEST(a_wrong_meal_that_does_no_harm_is_still_bad)
{
    fixture *world = beside_fruit("'energy': 60, 'rule': 'red', 'harm': 0", 0, 2);
    step(world, 1);
    CU_ASSERT(taste(world, 2) < 0);
    fixture_close(world);
}

TEST(alone_it_cannot_eat_what_takes_two_and_does_not_keep_trying)
{
    fixture *world = beside_fruit("'energy': 60, 'eaters': 2", 0, 1);
    step(world, 20);
    CU_ASSERT_EQUAL(world->population->tallies.meals[0], 0);
    CU_ASSERT_EQUAL(world->population->tallies.misses[0], 1);
    fixture_close(world);
}

TEST(it_passes_a_look_that_it_knows_is_bad_for_one_that_is_good)
{
    fixture *world = beside_fruit("'energy': 60, 'rule': 'red'", 0, 2);
    sk_planner_self goblin = stage_look(world, GOBLIN, 0);
    goblin.mind->cued_tastes[0] = 100;
    goblin.mind->cued_tastes[1] = -100;
    stage_plant(world, 0, 17, 20);
    world->island->plants.cues[sk_cell_at(goblin.grid, 17, 20)] = 1;
    step(world, 6);
    CU_ASSERT_EQUAL(world->population->tallies.meals[0], 1);
    CU_ASSERT_EQUAL(world->population->tallies.wrong_meals[0], 0);
    fixture_close(world);
}
