#include "kinds/planner/kin.h"

#include "world/senses.h"

typedef struct {
    const sk_grid *grid;
    uint32_t centre;
    void (*each)(void *context, uint32_t cell);
    void *context;
} roll_call;

/* It accepts nobody, so that the search goes on to them all. */
static bool call_on_kin(const void *context, uint32_t cell)
{
    const roll_call *call = context;
    const uint32_t *occupant = call->grid->occupant;
    if (cell != call->centre &&
        sk_ref_species(occupant[cell]) == sk_ref_species(occupant[call->centre])) {
        call->each(call->context, cell);
    }
    return false;
}

void sk_planner_each_kin(const sk_grid *grid, uint32_t cell, int32_t radius,
                         void (*each)(void *context, uint32_t cell), void *context)
{
    roll_call call = {grid, cell, each, context};
    sk_nearest(grid, &(sk_search){cell, radius, SK_CREATURE, 0, call_on_kin, &call});
}

static void count_one(void *context, uint32_t cell)
{
    (void)cell;
    ++*(int32_t *)context;
}

int32_t sk_planner_count_kin(const sk_grid *grid, uint32_t cell, int32_t radius)
{
    int32_t count = 0;
    sk_planner_each_kin(grid, cell, radius, count_one, &count);
    return count;
}
