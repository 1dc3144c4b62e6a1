#include "scene.h"

#include <string.h>

#include "world/creature.h"

enum { MIDDLE = 4, ROOM = 64 };

static const sk_point PLACES[SK_PLACES] = {{0, 0},  {1, -1}, {1, 0},   {1, 1}, {0, 1},
                                           {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}};

scene scene_open(const char *code, const char *settings)
{
    fixture *world = fixture_open(
        "{'islands': {'count': 1}, 'world': {'width': 9, 'height': 9, 'plants': {'berry': "
        "{'rate': 0, 'energy': 60}}}, 'species': {"
        "'a': {%s 'kind': 'program', 'founders': {'count': 0}},"
        "'b': {'kind': 'program', 'founders': {'count': 0}, 'program': {'max_length': 4}},"
        "'c': {'kind': 'blocks', 'founders': {'count': 0}, 'blocks': {'width': 1, 'height': 1}}}}",
        settings);
    for (int species = OWN; species <= BLOCKS; species++) { /* so that pointers stay good */
        sk_pool_reserve(&world->island->populations[species].living, ROOM);
    }
    scene s = {world, world->population, &world->island->grid};
    sk_creature subject = scene_add(&s, HERE, OWN, code);
    s.body = subject.body;
    s.mind = subject.mind;
    return s;
}

uint32_t scene_cell(const scene *s, unsigned place)
{
    return sk_cell_at(s->grid, MIDDLE + PLACES[place].x, MIDDLE + PLACES[place].y);
}

sk_creature scene_add(const scene *s, unsigned place, uint32_t species, const char *code)
{
    sk_population *population = &s->world->island->populations[species];
    sk_creature creature =
        sk_creature_at(population, fixture_add(s->world, species, MIDDLE + PLACES[place].x,
                                               MIDDLE + PLACES[place].y));
    sk_error error;
    if (code &&
        sk_program_parse(population->species->settings, code, creature.mind, &error) != SK_OK) {
        sk_fatal("%s", error.message);
    }
    sk_creature_settle(population->species, creature);
    creature.body->energy = 50;
    creature.body->age = 10;
    return creature;
}

static int64_t take_turn(sk_population *population, uint32_t slot)
{
    int64_t before = population->counters[SK_PROGRAM_INSTRUCTIONS];
    sk_population_prepare(population);
    sk_kind_program.prepare(population);
    sk_kind_program.survey(population, 0, 1);
    sk_kind_program.act(population, &slot, 1);
    return population->counters[SK_PROGRAM_INSTRUCTIONS] - before;
}

int64_t scene_turn(const scene *s)
{
    return take_turn(s->population, 0);
}

int64_t scene_turn_of(const scene *s, unsigned place)
{
    sk_ref ref = s->grid->occupant[scene_cell(s, place)];
    return take_turn(sk_ref_population(s->world->island, ref), sk_ref_slot(ref));
}

bool scene_code_is(const sk_program_mind *mind, const char *code)
{
    sk_buffer text = {0};
    sk_program_print(mind, &text);
    bool same = strcmp(text.data, code) == 0;
    sk_buffer_free(&text);
    return same;
}
