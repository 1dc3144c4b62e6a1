#include "kinds/program/faces.h"

#include "world/senses.h"

enum { MOST_CELLS_A_CREATURE = 8 };

/* The population's scratch. */
typedef struct {
    bool drawn;
    int32_t columns[];
} chart;

void sk_program_prepare(sk_population *population)
{
    size_t cells = population->island->grid.cell_count;
    bool drawn = population->acting >= cells / MOST_CELLS_A_CREATURE && sk_is_alone(population);
    size_t size = drawn ? 2 * (cells + 1) * sizeof(int32_t) : 0;
    chart *made = sk_population_scratch(population, sizeof(chart) + size);
    made->drawn = drawn;
}

sk_faces sk_faces_of(const sk_population *population)
{
    chart *made = population->scratch;
    size_t cells = population->island->grid.cell_count;
    return made->drawn ? (sk_faces){made->columns, made->columns + cells + 1} : (sk_faces){0};
}

/* Slot 0 stands in for nobody, so that no branch waits on which cells are full. */
void sk_program_survey(sk_population *population, uint32_t part, uint32_t parts)
{
    const sk_grid *grid = &population->island->grid;
    const sk_pool living = population->living;
    sk_faces faces = sk_faces_of(population);
    size_t cells = faces.ids ? grid->cell_count : 0;
    for (size_t cell = cells * part / parts, end = cells * (part + 1) / parts; cell < end; cell++) {
        uint32_t full = -(uint32_t)(grid->content[cell] / SK_CREATURE);
        const sk_program_mind *mind =
            sk_pool_at(&living, sk_ref_slot(grid->occupant[cell]) & full).mind;
        faces.ids[cell] = (int32_t)(mind->id & full);
        faces.lengths[cell] = (int32_t)(mind->length & full);
    }
}
