/* Listing the creatures that stand in a rectangle of cells. */
#ifndef SK_WORLD_OCCUPANTS_H
#define SK_WORLD_OCCUPANTS_H

#include "base/cpu.h"
#include "world/tiles.h"

/* A list needs room for this many entries past its last. */
enum { SK_OCCUPANTS_SLACK = 16 };

/* Lists their refs row by row, unless `list` is NULL, and returns how many there are. */
uint32_t sk_occupants(const sk_grid *grid, sk_span across, sk_span down, uint32_t *list,
                      sk_simd simd);

#endif
