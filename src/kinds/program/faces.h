/* What searches and checks compare, laid out by cell.
 *
 * Reaching a neighbour's mind through the grid takes several loads that wait on each other, and in
 * a crowd that is most of the kind's work. So where one species has a well-filled island to itself,
 * and nothing but its own turns can move anyone, it keeps this chart for the length of a tick. */
#ifndef SK_KINDS_PROGRAM_FACES_H
#define SK_KINDS_PROGRAM_FACES_H

#include "kinds/program/program.h"

/* Both are 0 on a cell that is not full, and readable for one cell past the last. */
typedef struct {
    int32_t *ids;
    uint16_t *lengths;
} sk_faces;

/* This tick's chart. Both columns are NULL if it has none. */
sk_faces sk_faces_of(const sk_population *population);

/* Call after changing who is on a cell, or their code. */
static inline void sk_faces_update(sk_faces faces, const sk_population *population, uint32_t cell)
{
    const sk_grid *grid = &population->island->grid;
    if (!faces.ids) {
        return;
    }
    const sk_program_mind *mind = grid->content[cell] & SK_CREATURE
                                      ? sk_mind_at(population, sk_ref_slot(grid->occupant[cell]))
                                      : NULL;
    faces.ids[cell] = mind ? (int32_t)mind->id : 0;
    faces.lengths[cell] = mind ? (uint16_t)mind->length : 0;
}

#endif
