#include "kinds/program/faces.h"

#include <string.h>

#include "world/senses.h"

enum { MOST_CELLS_A_CREATURE = 8 };

sk_faces sk_faces_chart(sk_population *population, uint32_t count)
{
    size_t cells = population->island->grid.cell_count;
    if (count < cells / MOST_CELLS_A_CREATURE || count != population->living.count ||
        population->gone > 0 || !sk_is_alone(population)) {
        return (sk_faces){0};
    }
    size_t size = 2 * (cells + 1) * sizeof(int32_t);
    int32_t *columns = memset(sk_population_scratch(population, size), 0, size);
    sk_faces faces = {columns, columns + cells + 1};
    const sk_pool living = population->living;
    for (uint32_t slot = 0; slot < count; slot++) {
        const sk_program_mind *mind = sk_pool_at(&living, slot).mind;
        uint32_t cell = living.bodies[slot].cell;
        faces.ids[cell] = (int32_t)mind->id;
        faces.lengths[cell] = (int32_t)mind->length;
    }
    return faces;
}
