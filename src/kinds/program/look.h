/* The searches and checks: ten questions about a neighbouring cell, each named by its search.
 *
 * The interpreter gives each question its own copy of these functions, so that none of them has a
 * branch on what is asked. */
#ifndef SK_KINDS_PROGRAM_LOOK_H
#define SK_KINDS_PROGRAM_LOOK_H

#include <string.h>

#include "base/quad.h"
#include "kinds/program/turn.h"

/* Both go through the grid, and serve on any island. The second gives a bit for each direction. */
bool sk_turn_ask(const sk_turn *turn, sk_command question, unsigned direction);
unsigned sk_turn_ask_around(const sk_turn *turn, sk_command question);

static inline bool sk_faces_answer(sk_command question)
{
    return question >= SK_LFF && question <= SK_LDI;
}

/* Of four faces, all ones for each that passes. */
SK_ALWAYS_INLINE sk_quad_bits sk_faces_pass(sk_quad_bits ids, sk_quad_bits lengths,
                                            sk_command question, const sk_program_mind *own)
{
    int32_t id = (int32_t)own->id, length = (int32_t)own->length;
    sk_quad_bits full = lengths > 0;
    switch (question) {
    case SK_LFD:
        return full & (lengths != length);
    case SK_LFS:
        return full & (lengths < length);
    case SK_LFB:
        return lengths > length;
    case SK_LFE:
        return lengths == length;
    case SK_LEI:
        return full & (ids == id);
    case SK_LDI:
        return full & (ids != id);
    default:
        return full;
    }
}

/* Of four cells in a row. */
SK_ALWAYS_INLINE sk_quad_bits sk_faces_pass_row(const sk_turn *turn, sk_command question,
                                                size_t first)
{
    sk_quad_bits ids, lengths;
    memcpy(&ids, turn->faces.ids + first, sizeof ids);
    memcpy(&lengths, turn->faces.lengths + first, sizeof lengths);
    return sk_faces_pass(ids, lengths, question, turn->mind);
}

/* Of the four neighbours that these steps lead to. */
SK_ALWAYS_INLINE sk_quad_bits sk_faces_pass_steps(const sk_turn *turn, sk_command question,
                                                  const uint32_t *steps)
{
    uint32_t here = turn->body->cell;
    uint32_t a = here + steps[0], b = here + steps[1], c = here + steps[2], d = here + steps[3];
    const int32_t *ids = turn->faces.ids, *lengths = turn->faces.lengths;
    return sk_faces_pass((sk_quad_bits){ids[a], ids[b], ids[c], ids[d]},
                         (sk_quad_bits){lengths[a], lengths[b], lengths[c], lengths[d]}, question,
                         turn->mind);
}

/* A bit for each direction that passes. */
SK_ALWAYS_INLINE unsigned sk_faces_ask_around(const sk_turn *turn, sk_command question)
{
    const sk_grid *grid = &turn->island->grid;
    size_t here = turn->body->cell, stride = (size_t)grid->stride;
    sk_quad_bits bits;
    if (__builtin_expect(grid->edge[here], 0)) {
        const uint32_t *steps = grid->steps[grid->edge[here]];
        bits = (sk_faces_pass_steps(turn, question, steps) & (sk_quad_bits){1, 2, 4, 8}) |
               (sk_faces_pass_steps(turn, question, steps + 4) & (sk_quad_bits){16, 32, 64, 128});
    } else {
        bits = (sk_faces_pass_row(turn, question, here - stride - 1) & (sk_quad_bits){128, 1, 2}) |
               (sk_faces_pass_row(turn, question, here - 1) & (sk_quad_bits){64, 0, 4}) |
               (sk_faces_pass_row(turn, question, here + stride - 1) & (sk_quad_bits){32, 16, 8});
    }
    return (unsigned)sk_quad_any_bits(bits);
}

/* Each of these two returns the new `reg`. */

SK_ALWAYS_INLINE unsigned sk_turn_search(const sk_turn *turn, sk_command question)
{
    bool charted = sk_faces_answer(question) && turn->faces.ids;
    unsigned found =
        charted ? sk_faces_ask_around(turn, question) : sk_turn_ask_around(turn, question);
    if (!found) {
        return 0;
    }
    unsigned start = sk_random_below(&turn->island->streams[SK_STREAM_CREATURES], SK_DIRECTIONS);
    unsigned direction = start + (unsigned)__builtin_ctz((found | found << SK_DIRECTIONS) >> start);
    return (direction + SK_DIRECTIONS - 1) % SK_DIRECTIONS + 1;
}

SK_ALWAYS_INLINE unsigned sk_turn_check(const sk_turn *turn, sk_command question, unsigned place)
{
    const sk_grid *grid = &turn->island->grid;
    uint32_t cell = sk_neighbour(grid, turn->body->cell, place);
    if (question == SK_LFN) {
        return place * sk_cell_is_free(grid, cell);
    }
    if (!sk_faces_answer(question) || !turn->faces.ids) {
        return place * sk_turn_ask(turn, question, place);
    }
    sk_quad_bits id = {turn->faces.ids[cell]}, length = {turn->faces.lengths[cell]};
    return place & (unsigned)sk_faces_pass(id, length, question, turn->mind)[0];
}

#endif
