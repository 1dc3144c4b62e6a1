#include "kinds/planner/kin.h"

#include "base/maths.h"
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

typedef struct {
    int32_t first, last;
} span;

/* The offsets along one axis that stay on the island, and meet no cell twice. */
static span span_of(int32_t centre, int32_t size, int32_t radius, bool wraps)
{
    return (span){-(int32_t)sk_min(radius, wraps ? (size - 1) / 2 : centre),
                  (int32_t)sk_min(radius, wraps ? size / 2 : size - 1 - centre)};
}

static int32_t wrapped(int32_t place, int32_t size)
{
    return place + ((place < 0) - (place >= size)) * size;
}

/* With no branch on what a cell holds, which in a crowd could not be predicted. */
sk_planner_survey sk_planner_survey_kin(const sk_grid *grid, uint32_t cell, int32_t radius)
{
    sk_point centre = sk_cell_point(grid, cell);
    span across = span_of(centre.x, grid->width, radius, grid->wraps);
    span down = span_of(centre.y, grid->height, radius, grid->wraps);
    uint32_t own = sk_ref_species(grid->occupant[cell]);
    sk_planner_survey seen = {.count = -1, .companions = -1}; /* it will meet itself */
    for (int32_t y = down.first; y <= down.last; y++) {
        int32_t row = wrapped(centre.y + y, grid->height) * grid->stride;
        for (int32_t x = across.first; x <= across.last; x++) {
            int32_t other = row + wrapped(centre.x + x, grid->width);
            uint32_t species = sk_ref_species(grid->occupant[other]);
            bool someone = (grid->content[other] >= SK_CREATURE) &
                           sk_planner_in_disc((sk_point){x, y}, radius);
            int32_t kin = someone & (species == own);
            seen.species |= (uint32_t)someone << species;
            seen.count += kin;
            seen.companions += kin & sk_planner_in_disc((sk_point){x, y}, SK_PLANNER_NEARBY);
            seen.sum = (sk_point){seen.sum.x + kin * x, seen.sum.y + kin * y};
        }
    }
    return seen;
}
