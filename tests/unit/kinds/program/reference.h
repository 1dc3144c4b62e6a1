/* A plain interpreter, written from the table of commands with no thought for speed. It goes by
 * mnemonics and coordinates, compares genomes whole, and shares only the world with the kind. */
#ifndef SK_TESTS_PROGRAM_REFERENCE_H
#define SK_TESTS_PROGRAM_REFERENCE_H

#include "kinds/program/program.h"

void reference_act(sk_population *population, const uint32_t *slots, uint32_t count);

#endif
