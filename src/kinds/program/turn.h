/* One creature's turn, as the interpreter and the commands that reach outside it share it. */
#ifndef SK_KINDS_PROGRAM_TURN_H
#define SK_KINDS_PROGRAM_TURN_H

#include "kinds/program/faces.h"

typedef struct {
    sk_population *population;
    const sk_program *program;
    sk_island *island;
    sk_faces faces;
    const uint8_t *edge; /* the grid's, and its stride, one load nearer */
    ptrdiff_t stride;
    uint32_t slot;
    int32_t steps_left;
    sk_body *body;
    sk_program_mind *mind;
} sk_turn;

/* The mind of the creature on a full cell, or NULL if it is of another kind. */
static inline sk_program_mind *sk_turn_mind_on(const sk_turn *turn, uint32_t cell)
{
    sk_ref other = turn->island->grid.occupant[cell];
    return turn->program->programs >> sk_ref_species(other) & 1
               ? sk_mind_at(sk_ref_population(turn->island, other), sk_ref_slot(other))
               : NULL;
}

/* deeds.c. Where `place` is a parameter, it is a neighbour's, never 0. */
void sk_turn_feed(const sk_turn *turn, unsigned place);
bool sk_turn_move(sk_turn *turn, unsigned place); /* false if the step killed it */
void sk_turn_attack(const sk_turn *turn, unsigned place);
bool sk_turn_infect(const sk_turn *turn, unsigned place); /* whether it took */
void sk_turn_divide(const sk_turn *turn);
void sk_turn_inform(const sk_turn *turn, unsigned reg);

#endif
