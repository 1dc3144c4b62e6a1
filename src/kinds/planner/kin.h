/* The others of its species around the creature on a cell. */
#ifndef SK_KINDS_PLANNER_KIN_H
#define SK_KINDS_PLANNER_KIN_H

#include "world/grid.h"

/* Calls `each` with the cell of every one within the radius. */
void sk_planner_each_kin(const sk_grid *grid, uint32_t cell, int32_t radius,
                         void (*each)(void *context, uint32_t cell), void *context);

/* Kin within this many cells are one group, and it is at home as near as this. */
enum { SK_PLANNER_NEARBY = 2 };

typedef struct {
    uint32_t species; /* a bit for each that is there, its own among them */
    int32_t count;
    int32_t companions; /* those that are nearby */
    sk_point sum;       /* of their offsets */
} sk_planner_survey;

sk_planner_survey sk_planner_survey_kin(const sk_grid *grid, uint32_t cell, int32_t radius);

/* The same disc as the world's searches cover. */
static inline bool sk_planner_in_disc(sk_point offset, int32_t radius)
{
    return offset.x * offset.x + offset.y * offset.y <= radius * radius + radius;
}

#endif
