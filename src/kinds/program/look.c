/* The searches and checks: ten questions about a neighbouring cell, each named by its search.
 *
 * In a crowd, searching is most of the kind's work. So a search asks all eight neighbours without
 * a branch, and every comparison is put as one test of a range. */
#include <string.h>

#include "kinds/program/turn.h"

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
static uint32_t measure_of(const sk_turn *turn, measure what, uint32_t cell)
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

static inline bool passes(const sk_turn *turn, sk_command question, unsigned direction)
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

unsigned sk_turn_check(const sk_turn *turn, sk_command command, unsigned place)
{
    return passes(turn, command - SK_CFN + SK_LFN, place) ? place : 0;
}

/* Each `ask` gives a bit for each direction that passes. */

__attribute__((noinline)) static unsigned ask_one_by_one(const sk_turn *turn, sk_command question)
{
    unsigned found = 0;
    for (unsigned direction = 0; direction < SK_DIRECTIONS; direction++) {
        found |= (unsigned)passes(turn, question, direction) << direction;
    }
    return found;
}

static inline unsigned ask_cells(const sk_turn *turn, uint8_t content)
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

/* Reads one column of its own species' pool. A cell that is not full still names a past occupant.
 * It is quicker to read that slot too, if it is within the pool, and drop the answer afterwards. */
static inline unsigned ask_creatures(const sk_turn *turn, sk_command question)
{
    const sk_grid *grid = &turn->island->grid;
    const sk_population *population = turn->population;
    sk_ref own_species = sk_ref_of(population->species->index, 0);
    uint32_t slots[SK_DIRECTIONS];
    uint32_t bound = 0;
#pragma GCC unroll 8
    for (unsigned direction = 0; direction < SK_DIRECTIONS; direction++) {
        uint32_t cell = sk_neighbour(grid, turn->body->cell, direction);
        bound |= slots[direction] = grid->occupant[cell] ^ own_species;
    }
    if (bound >= population->limit) { /* as any other species makes it */
        return ask_one_by_one(turn, question);
    }
    measure what = COMPARISONS[question].what;
    range passing = range_of(COMPARISONS[question].how, own_measure(turn, what));
    const sk_program_mind *first = sk_mind_at(population, 0);
    const uint32_t *column = what == AGE  ? &population->living.bodies->age
                             : what == ID ? &first->id
                                          : &first->length;
    size_t stride = what == AGE ? sizeof(sk_body) : population->living.mind_size;
    unsigned found = 0;
#pragma GCC unroll 8
    for (unsigned direction = SK_DIRECTIONS; direction-- > 0;) {
        uint32_t value = 0;
        memcpy(&value, (const char *)column + slots[direction] * stride, sizeof value);
        found = 2 * found + in_range(passing, value);
    }
    return found ? found & ask_cells(turn, SK_CREATURE) : 0;
}

unsigned sk_turn_search(const sk_turn *turn, sk_command command)
{
    unsigned found = command == SK_LFN   ? ask_cells(turn, SK_BLOCKED) ^ 0xff
                     : command == SK_LFF ? ask_cells(turn, SK_CREATURE)
                                         : ask_creatures(turn, command);
    if (!found) {
        return 0;
    }
    unsigned start = sk_random_below(sk_creature_stream(turn->population), SK_DIRECTIONS);
    unsigned direction = start + (unsigned)__builtin_ctz((found | found << SK_DIRECTIONS) >> start);
    return (direction + SK_DIRECTIONS - 1) % SK_DIRECTIONS + 1;
}
