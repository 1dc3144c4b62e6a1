/* The others of its species around the creature on a cell. */
#ifndef SK_KINDS_PLANNER_KIN_H
#define SK_KINDS_PLANNER_KIN_H

#include "world/grid.h"

/* Calls `each` with the cell of every one within the radius. */
void sk_planner_each_kin(const sk_grid *grid, uint32_t cell, int32_t radius,
                         void (*each)(void *context, uint32_t cell), void *context);

int32_t sk_planner_count_kin(const sk_grid *grid, uint32_t cell, int32_t radius);

#endif
