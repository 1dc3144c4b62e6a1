/* The searches and checks: ten questions about a neighbouring cell, each named by its search.
 *
 * The interpreter gives each question its own copy of these functions, so that none of them has a
 * branch on what is asked. */
#ifndef SK_KINDS_PROGRAM_LOOK_H
#define SK_KINDS_PROGRAM_LOOK_H

#include "base/peek.h"
#include "base/quad.h"
#include "kinds/program/turn.h"

/* Both go through the grid, and serve on any island. The second gives a bit for each direction. */
bool sk_turn_ask(const sk_turn *turn, sk_command question, unsigned direction);
unsigned sk_turn_ask_around(const sk_turn *turn, sk_command question);

/* For the commands from LFT on: those of these directions, a bit for each, that pass. */
unsigned sk_turn_ask_world(const sk_turn *turn, sk_command question, unsigned directions);

static inline bool sk_faces_answer(sk_command question)
{
    return question >= SK_LFF && question <= SK_LDI;
}

/* Of four lengths in a word, the top bit of each that passes, among bits that mean nothing. */
SK_ALWAYS_INLINE uint64_t sk_lengths_pass(uint64_t lengths, sk_command question, uint64_t own)
{
    const uint64_t ones = UINT64_C(0x0001000100010001);
    uint64_t full = lengths + 0x7fff * ones, longer = full - own * ones, no_shorter = longer + ones;
    switch (question) {
    case SK_LFD:
        return (full ^ no_shorter) | longer;
    case SK_LFS:
        return full ^ no_shorter;
    case SK_LFB:
        return longer;
    case SK_LFE:
        return no_shorter ^ longer;
    default:
        return full;
    }
}

/* Of four IDs, all ones for each that passes. */
SK_ALWAYS_INLINE sk_quad_bits sk_ids_pass(sk_quad_bits ids, sk_command question, int32_t own)
{
    return question == SK_LEI ? ids == own : ~((ids == 0) | (ids == own));
}

SK_ALWAYS_INLINE bool sk_face_passes(const sk_turn *turn, const sk_program_mind *mind,
                                     sk_command question, uint32_t cell)
{
    if (question >= SK_LEI) {
        int32_t id = turn->faces.ids[cell], own = (int32_t)mind->id;
        return question == SK_LEI ? id == own : (id != 0) & (id != own);
    }
    return sk_lengths_pass(turn->faces.lengths[cell], question, mind->length) >> 15 & 1;
}

/* These three give a bit for each direction that passes. The first two take the rows of three cells
 * around one that is not on an edge, and seldom find anything. */

SK_ALWAYS_INLINE unsigned sk_faces_ask_lengths(const sk_turn *turn, sk_command question,
                                               size_t here)
{
    const uint64_t three = UINT64_C(0x800080008000), sides = UINT64_C(0x800000008000);
    const uint16_t *west = turn->faces.lengths + here - 1;
    uint64_t north = 0, middle = 0, south = 0, own = west[1];
    sk_peek(&north, west - turn->stride, sizeof north, 3 * sizeof *west);
    sk_peek(&middle, west, sizeof middle, 3 * sizeof *west);
    sk_peek(&south, west + turn->stride, sizeof south, 3 * sizeof *west);
    north = sk_lengths_pass(north, question, own) & three;
    middle = sk_lengths_pass(middle, question, own) & sides;
    south = sk_lengths_pass(south, question, own) & three;
    if (!(north | middle | south)) {
        return 0;
    }
    /* Each product takes the cells' bits to their directions in the top byte. */
    return (unsigned)((north * (UINT64_C(128) << 41 | UINT64_C(1) << 25 | 2 << 9) |
                       middle * (UINT64_C(64) << 41 | 4 << 9) |
                       south * (UINT64_C(32) << 41 | UINT64_C(16) << 25 | 8 << 9)) >>
                      56);
}

SK_ALWAYS_INLINE unsigned sk_faces_ask_ids(const sk_turn *turn, sk_command question, size_t here)
{
    typedef uint64_t halves __attribute__((vector_size(16)));
    const int32_t *west = turn->faces.ids + here - 1;
    sk_quad_bits north = {0}, middle = {0}, south = {0};
    sk_peek(&north, west - turn->stride, sizeof north, 3 * sizeof *west);
    sk_peek(&middle, west, sizeof middle, 3 * sizeof *west);
    sk_peek(&south, west + turn->stride, sizeof south, 3 * sizeof *west);
    north = sk_ids_pass(north, question, west[1]);
    middle = sk_ids_pass(middle, question, west[1]);
    south = sk_ids_pass(south, question, west[1]);
    halves any = (halves)(north | middle | south);
    if (question == SK_LDI && !(any[0] | (uint32_t)any[1])) {
        return 0;
    }
    return (unsigned)sk_quad_any_bits((north & (sk_quad_bits){128, 1, 2}) |
                                      (middle & (sk_quad_bits){64, 0, 4}) |
                                      (south & (sk_quad_bits){32, 16, 8}));
}

SK_ALWAYS_INLINE unsigned sk_faces_ask_around(const sk_turn *turn, const sk_program_mind *mind,
                                              sk_command question, uint32_t here)
{
    if (__builtin_expect(!turn->edge[here], 1)) {
        return question >= SK_LEI ? sk_faces_ask_ids(turn, question, here)
                                  : sk_faces_ask_lengths(turn, question, here);
    }
    const uint32_t *steps = turn->island->grid.steps[turn->edge[here]];
    unsigned found = 0;
#pragma GCC unroll 8
    for (unsigned direction = SK_DIRECTIONS; direction-- > 0;) {
        found = 2 * found + sk_face_passes(turn, mind, question, here + steps[direction]);
    }
    return found;
}

/* The first of the directions found, clockwise from a random one, as a place. */
SK_ALWAYS_INLINE unsigned sk_turn_pick(const sk_turn *turn, unsigned found)
{
    unsigned start = sk_random_below(&turn->island->streams[SK_STREAM_CREATURES], SK_DIRECTIONS);
    unsigned direction = start + (unsigned)__builtin_ctz((found | found << SK_DIRECTIONS) >> start);
    return (direction + SK_DIRECTIONS - 1) % SK_DIRECTIONS + 1;
}

#endif
