#include "stage.h"

#include <stdio.h>

fixture *stage_open(const char *planner, const char *species)
{
    return fixture_open(
        "{'islands': {'count': 1}, 'world': {'width': 40, 'height': 40, 'plants': {"
        "  'berry': {'energy': 60, 'rate': 0, 'lifespan': 0},"
        "  'nightshade': {'energy': -60, 'rate': 0, 'lifespan': 0}}},"
        " 'species': {"
        "  'goblin': {'kind': 'planner', 'founders': {'count': 0}, 'breeding': {'maturity': 9999},"
        "   'traits': {'speed': {'variation': 0}, 'sight': {'variation': 0},"
        "    'patience': {'variation': 0}, 'cowardice': {'variation': 0},"
        "    'company': {'variation': 0}, 'learning_rate': {'variation': 0}},"
        "   'planner': {'variation': 0, 'sensing_interval': 1 %s} %s},"
        "  'ogre': {'kind': 'planner', 'founders': {'count': 0}, 'eats': ['goblin'],"
        "   'traits': {'sight': {'variation': 0}},"
        "   'planner': {'actions': [], 'sensing_interval': 1}}}}",
        planner, species);
}

sk_planner_self stage_look(fixture *world, uint32_t species, uint32_t slot)
{
    return sk_planner_open(&world->island->populations[species], slot);
}

sk_planner_self stage_goblin(fixture *world, int32_t x, int32_t y)
{
    sk_pool_reserve(&world->population->living, 256); /* so that views of goblins last */
    sk_planner_self goblin = stage_look(world, GOBLIN, fixture_add(world, GOBLIN, x, y));
    goblin.body->energy = 900;
    goblin.mind->tastes[BERRY] = 1000;
    return goblin;
}

void stage_plant(fixture *world, int type, int32_t x, int32_t y)
{
    sk_plant_add(world->island, sk_cell_at(&world->island->grid, x, y), type);
}

void stage_trace(fixture *world, sk_stimulus what, uint32_t species, int32_t x, int32_t y)
{
    sk_stimulate(world->island, sk_cell_at(&world->island->grid, x, y), what, species);
}

const char *stage_plan(const sk_planner_mind *mind)
{
    static char text[256];
    int size = 0;
    text[0] = '\0';
    for (unsigned step = mind->plan.step; step < mind->plan.length; step++) {
        size += snprintf(text + size, sizeof text - (size_t)size, "%s%s", size ? " " : "",
                         sk_planner_action_names[mind->plan.steps[step]]);
    }
    return text;
}

const char *stage_think(fixture *world)
{
    sk_population_prepare(world->population);
    sk_planner_think(world->population, 0, world->population->acting);
    return stage_plan(sk_mind_at(world->population, 0));
}
