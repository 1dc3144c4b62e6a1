/* A small bare island with one program in the middle, whose turns a test takes one at a time.
 * Its species are `a` and `b`, both programs, and `c`, blocks. */
#ifndef SK_TESTS_PROGRAM_SCENE_H
#define SK_TESTS_PROGRAM_SCENE_H

#include "fixture.h"
#include "kinds/program/program.h"

enum { OWN, COUSIN, BLOCKS };
enum { HERE, NORTH_EAST, EAST, SOUTH_EAST, SOUTH, SOUTH_WEST, WEST, NORTH_WEST, NORTH };

typedef struct {
    fixture *world;
    sk_population *population;
    sk_grid *grid;
    sk_body *body; /* the subject's, which has 50 energy and is 10 ticks old */
    sk_program_mind *mind;
} scene;

/* `settings` are further keys of species `a`, each followed by a comma. */
scene scene_open(const char *code, const char *settings);

/* The cell at a place, as seen from where the subject started. */
uint32_t scene_cell(const scene *s, unsigned place);

/* Adds a creature like the subject. `code` is NULL for blocks. */
sk_creature scene_add(const scene *s, unsigned place, uint32_t species, const char *code);

/* Each returns how many commands were executed. */
int64_t scene_turn(const scene *s);
int64_t scene_turn_of(const scene *s, unsigned place);

/* Whether a mind's code prints as this. */
bool scene_code_is(const sk_program_mind *mind, const char *code);

#endif
