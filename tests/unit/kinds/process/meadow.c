#include "meadow.h"

fixture *meadow_open(const char *rabbit, const char *process)
{
    fixture *world = fixture_open(
        "{'world': {'width': 40, 'height': 40, 'plants': {"
        "  'flower': {'rate': 0, 'lifespan': 0, 'energy': 200},"
        "  'toadstool': {'rate': 0, 'lifespan': 0, 'energy': -50}}},"
        " 'output': {'every': 100000}, 'species': {"
        "  'fox': {'kind': 'process', 'founders': {'count': 0}, 'eats': ['rabbit'],"
        "   'traits': {'speed': {'initial': 2}}, 'process': {'sense_interval': 1, 'idle_pace': 0}},"
        "  'rabbit': {%s 'kind': 'process', 'founders': {'count': 0},"
        "   'process': {%s 'sense_interval': 1, 'idle_pace': 0}}}}",
        rabbit, process);
    for (uint32_t species = FOX; species <= RABBIT; species++) {
        sk_pool_reserve(&world->island->populations[species].living, 1000);
    }
    return world;
}

sk_population *meadow_rabbits(fixture *world)
{
    return &world->island->populations[RABBIT];
}

sk_process_settings *meadow_settings(fixture *world)
{
    return meadow_rabbits(world)->species->settings;
}

sk_process_self meadow_add(fixture *world, uint32_t species, sk_point at, int sex, int32_t energy)
{
    sk_population *population = &world->island->populations[species];
    uint32_t slot = fixture_add(world, species, at.x, at.y);
    if (species == RABBIT) {
        sk_traits_at(population, slot)[SK_SPEED] = 1;
    }
    sk_process_self self = sk_process_open(population, slot);
    self.body->sex = (uint8_t)sex;
    self.body->energy = energy;
    return self;
}

uint32_t meadow_cell(const fixture *world, int32_t x, int32_t y)
{
    return sk_cell_at(&world->island->grid, x, y);
}

void meadow_plant(fixture *world, int32_t x, int32_t y, int type)
{
    sk_plant_add(world->island, meadow_cell(world, x, y), type);
}

void meadow_flood(fixture *world, int32_t x, int32_t y)
{
    sk_grid *grid = &world->island->grid;
    uint32_t cell = meadow_cell(world, x, y);
    grid->content[cell] = SK_WATER;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < grid->land_count; i++) {
        grid->land[kept] = grid->land[i];
        kept += grid->land[i] != cell;
    }
    grid->land_count = kept;
}
