/* A bare 9 x 9 island where nothing happens unprompted: no plant sprouts, and its two species have
 * empty brains, an upkeep of exactly 1, and no founders. */
#ifndef SK_TESTS_MEADOW_H
#define SK_TESTS_MEADOW_H

#include "fixture.h"

enum { BERRY, NIGHTSHADE };
enum { HARE, WOLF };

#define MEADOW_SPECIES                                                                             \
    "'kind': 'blocks', 'founders': {'count': 0}, 'blocks': {'width': 1, 'height': 1},"             \
    "'traits': {'speed': {'cost': 0}, 'sight': {'cost': 0, 'variation': 0}}"

/* `more` is added to the hare's settings, so it is empty or starts with a comma. */
static inline fixture *meadow(const char *more)
{
    return fixture_open("{'world': {'width': 9, 'height': 9, 'plants': {"
                        "  'berry': {'energy': 60, 'rate': 0, 'lifespan': 0},"
                        "  'nightshade': {'energy': -60, 'rate': 0, 'lifespan': 0}}},"
                        "'labels': ['east', 'west'], 'species': {'hare': {" MEADOW_SPECIES "%s},"
                        "  'wolf': {" MEADOW_SPECIES ", 'eats': ['hare']}}}",
                        more);
}

static inline uint32_t cell_at(const fixture *world, int32_t x, int32_t y)
{
    return sk_cell_at(&world->island->grid, x, y);
}

static inline sk_body *hare(const fixture *world, uint32_t slot)
{
    return sk_body_at(world->population, slot);
}

/* Puts a rock on each of the eight cells around one. */
static inline void wall_in(const fixture *world, uint32_t cell)
{
    sk_grid *grid = &world->island->grid;
    for (unsigned direction = 0; direction < SK_DIRECTIONS; direction++) {
        grid->content[sk_neighbour(grid, cell, direction)] = SK_ROCK;
    }
}

#endif
