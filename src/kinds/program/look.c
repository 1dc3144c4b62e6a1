/* Every comparison is put as one test of a range, which needs no branch. */
#include "kinds/program/look.h"

#include "world/cues.h"
#include "world/energy.h"

typedef enum { LENGTH, ID, AGE } measure;
typedef enum { DIFFERENT, LESS, GREATER, EQUAL } relation;

/* The questions from LFD on compare a neighbour with the creature itself. */
static const struct {
    uint8_t what, how;
} COMPARISONS[] = {
    [SK_LFD] = {LENGTH, DIFFERENT}, [SK_LFS] = {LENGTH, LESS}, [SK_LFB] = {LENGTH, GREATER},
    [SK_LFE] = {LENGTH, EQUAL},     [SK_LEI] = {ID, EQUAL},    [SK_LDI] = {ID, DIFFERENT},
    [SK_LFY] = {AGE, LESS},         [SK_LFO] = {AGE, GREATER},
};

/* `span` values from `low` on, modulo 2^32. */
typedef struct {
    uint32_t low, span;
} range;

static inline range range_of(relation how, uint32_t own)
{
    return (range){how == LESS ? 0 : own + (how != EQUAL), how == DIFFERENT ? UINT32_MAX
                                                           : how == LESS    ? own
                                                           : how == GREATER ? UINT32_MAX - own
                                                                            : 1};
}

static inline bool in_range(range passing, uint32_t value)
{
    return value - passing.low < passing.span;
}

static inline uint32_t own_measure(const sk_turn *turn, measure what)
{
    return what == AGE ? turn->body->age : what == ID ? turn->mind->id : turn->mind->length;
}

/* Another kind has length 0 and a different ID. */
static inline uint32_t measure_of(const sk_turn *turn, measure what, uint32_t cell)
{
    if (what == AGE) {
        return sk_ref_body(turn->island, turn->island->grid.occupant[cell])->age;
    }
    const sk_program_mind *other = sk_turn_mind_on(turn, cell);
    if (what == ID) {
        return other ? other->id : ~turn->mind->id;
    }
    return other ? other->length : 0;
}

bool sk_turn_ask(const sk_turn *turn, sk_command question, unsigned direction)
{
    const sk_grid *grid = &turn->island->grid;
    uint32_t cell = sk_neighbour(grid, turn->body->cell, direction);
    if (question == SK_LFN) {
        return sk_cell_is_free(grid, cell);
    }
    bool full = grid->content[cell] & SK_CREATURE;
    if (!full || question == SK_LFF) {
        return full;
    }
    measure what = COMPARISONS[question].what;
    return in_range(range_of(COMPARISONS[question].how, own_measure(turn, what)),
                    measure_of(turn, what, cell));
}

static inline unsigned directions_with(const sk_turn *turn, uint8_t content)
{
    const sk_grid *grid = &turn->island->grid;
    unsigned found = 0;
#pragma GCC unroll 8
    for (unsigned direction = SK_DIRECTIONS; direction-- > 0;) {
        uint32_t cell = sk_neighbour(grid, turn->body->cell, direction);
        found = 2 * found + ((grid->content[cell] & content) != 0);
    }
    return found;
}

/* All eight are asked, so that no branch waits on which are full. The creature's own cell stands in
 * for one that is not, and that answer is dropped. */
SK_ALWAYS_INLINE unsigned compare_around(const sk_turn *turn, measure what, relation how)
{
    const sk_grid *grid = &turn->island->grid;
    range passing = range_of(how, own_measure(turn, what));
    uint32_t here = turn->body->cell;
    const uint32_t *steps = grid->steps[grid->edge[here]];
    unsigned found = 0;
#pragma GCC unroll 8
    for (unsigned direction = SK_DIRECTIONS; direction-- > 0;) {
        uint32_t full = grid->content[here + steps[direction]] / SK_CREATURE;
        uint32_t value = measure_of(turn, what, here + (steps[direction] & -full));
        found = 2 * found + (full & in_range(passing, value));
    }
    return found;
}

unsigned sk_turn_ask_around(const sk_turn *turn, sk_command question)
{
    if (question == SK_LFN) {
        return directions_with(turn, SK_BLOCKED) ^ 0xff;
    }
    if (question == SK_LFF) {
        return directions_with(turn, SK_CREATURE);
    }
    relation how = COMPARISONS[question].how;
    switch (COMPARISONS[question].what) {
    case LENGTH:
        return compare_around(turn, LENGTH, how);
    case ID:
        return compare_around(turn, ID, how);
    default:
        return compare_around(turn, AGE, how);
    }
}

/* A plant counts only where ATK would step and eat it. */
static bool world_passes(const sk_turn *turn, sk_command question, uint32_t cell)
{
    const sk_grid *grid = &turn->island->grid;
    if (question == SK_LFT || question == SK_CFT) {
        return (grid->content[cell] & SK_CREATURE) &&
               (turn->program->threats >> sk_ref_species(grid->occupant[cell]) & 1);
    }
    return sk_cell_is_free(grid, cell) &&
           sk_eats_plant(turn->population->species, sk_cell_plant(grid, cell)) &&
           sk_plant_suits(turn->population, turn->slot, cell) &&
           (question < SK_CC1 || (sk_plant_cues(turn->island, cell) >> (question - SK_CC1) & 1));
}

unsigned sk_turn_ask_world(const sk_turn *turn, sk_command question, unsigned directions)
{
    unsigned found = 0;
    for (; directions; directions &= directions - 1) {
        unsigned direction = (unsigned)__builtin_ctz(directions);
        uint32_t cell = sk_neighbour(&turn->island->grid, turn->body->cell, direction);
        found |= (unsigned)world_passes(turn, question, cell) << direction;
    }
    return found;
}
