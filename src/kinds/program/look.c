/* The searches and checks: ten questions about a neighbouring cell, each named by its search.
 *
 * In a crowd, searching is most of the kind's work. So a search asks all eight neighbours without
 * a branch, and every comparison is put as one test of a range. */
#include <string.h>

#include "kinds/program/turn.h"

typedef enum { LENGTH, ID, AGE } measure;

/* Which values pass: `span` of them from `low` on, modulo 2^32. */
typedef struct {
    measure what;
    uint32_t low, span;
} comparison;

static inline comparison comparison_for(const sk_turn *turn, sk_command question)
{
    uint32_t length = turn->mind->length, id = turn->mind->id, age = turn->body->age;
    switch (question) {
    case SK_LFD:
        return (comparison){LENGTH, length + 1, UINT32_MAX};
    case SK_LFS:
        return (comparison){LENGTH, 0, length};
    case SK_LFB:
        return (comparison){LENGTH, length + 1, UINT32_MAX - length};
    case SK_LFE:
        return (comparison){LENGTH, length, 1};
    case SK_LEI:
        return (comparison){ID, id, 1};
    case SK_LDI:
        return (comparison){ID, id + 1, UINT32_MAX};
    case SK_LFY:
        return (comparison){AGE, 0, age};
    default:
        return (comparison){AGE, age + 1, UINT32_MAX - age};
    }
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
    comparison test = comparison_for(turn, question);
    return measure_of(turn, test.what, cell) - test.low < test.span;
}

unsigned sk_turn_check(const sk_turn *turn, sk_command command, unsigned place)
{
    return passes(turn, command - SK_CFN + SK_LFN, place) ? place : 0;
}

/* Each `ask` gives a bit for each direction that passes. */

static unsigned ask_one_by_one(const sk_turn *turn, sk_command question)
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

/* Reads one column of its own species' pool. Slot 0 stands in for a cell that is not full. */
static inline unsigned ask_creatures(const sk_turn *turn, sk_command question)
{
    const sk_grid *grid = &turn->island->grid;
    sk_ref own_species = sk_ref_of(turn->population->species->index, 0);
    uint32_t slots[SK_DIRECTIONS];
    uint32_t any = 0, full = 0;
#pragma GCC unroll 8
    for (unsigned direction = SK_DIRECTIONS; direction-- > 0;) {
        uint32_t cell = sk_neighbour(grid, turn->body->cell, direction);
        uint32_t is_full = grid->content[cell] / SK_CREATURE;
        any |= slots[direction] = (grid->occupant[cell] ^ own_species) & -is_full;
        full = 2 * full + is_full;
    }
    if (any > SK_LARGEST_POPULATION) {
        return ask_one_by_one(turn, question);
    }
    comparison test = comparison_for(turn, question);
    const sk_pool *pool = &turn->population->living;
    const sk_program_mind *first = sk_mind_at(turn->population, 0);
    const uint32_t *column = test.what == AGE  ? &pool->bodies->age
                             : test.what == ID ? &first->id
                                               : &first->length;
    size_t stride = test.what == AGE ? sizeof(sk_body) : pool->mind_size;
    unsigned found = 0;
#pragma GCC unroll 8
    for (unsigned direction = SK_DIRECTIONS; direction-- > 0;) {
        uint32_t value = 0;
        memcpy(&value, (const char *)column + slots[direction] * stride, sizeof value);
        found = 2 * found + (value - test.low < test.span);
    }
    return found & full;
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
