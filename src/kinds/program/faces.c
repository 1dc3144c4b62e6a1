#include "kinds/program/faces.h"

#include "base/maths.h"
#include "world/senses.h"

enum { MOST_CELLS_A_CREATURE = 8, FETCH_AHEAD = 4096 /* bytes */ };

/* The population's scratch. */
typedef struct {
    bool drawn;
    int32_t columns[];
} chart;

void sk_program_prepare(sk_population *population)
{
    size_t cells = population->island->grid.cell_count;
    bool drawn = population->acting >= cells / MOST_CELLS_A_CREATURE && sk_is_alone(population);
    size_t size = drawn ? (cells + 1) * (sizeof(int32_t) + sizeof(uint16_t)) : 0;
    chart *made = sk_population_scratch(population, sizeof(chart) + size);
    made->drawn = drawn;
}

sk_faces sk_faces_of(const sk_population *population)
{
    chart *made = population->scratch;
    size_t cells = population->island->grid.cell_count;
    return made->drawn ? (sk_faces){made->columns, (uint16_t *)(made->columns + cells + 1)}
                       : (sk_faces){0};
}

/* Each bit of a word stands for one of 64 cells, so that few branches wait on which are full. */
static void blank_vacant(sk_faces faces, const sk_grid *grid, size_t first)
{
    uint64_t vacant = 0;
    size_t count = (size_t)sk_min(64, (int64_t)(grid->cell_count - first));
    for (size_t i = 0; i < count; i += 8) {
        uint64_t contents = 0;
        memcpy(&contents, grid->content + first + i, sizeof contents);
        vacant |= (uint64_t)sk_top_bits(~contents) << i;
    }
    for (vacant &= UINT64_MAX >> (64 - count) % 64; vacant; vacant &= vacant - 1) {
        size_t cell = first + (size_t)__builtin_ctzll(vacant);
        faces.ids[cell] = faces.lengths[cell] = 0;
    }
}

/* A share of the vacant cells, and a share of the creatures. */
void sk_program_survey(sk_population *population, uint32_t part, uint32_t parts)
{
    const sk_grid *grid = &population->island->grid;
    const sk_pool living = population->living;
    sk_faces faces = sk_faces_of(population);
    if (!faces.ids) {
        return;
    }
    size_t words = (grid->cell_count + 63) / 64, count = population->acting;
    for (size_t word = words * part / parts; word < words * (part + 1) / parts; word++) {
        blank_vacant(faces, grid, 64 * word);
    }
    size_t first = count * part / parts, end = count * (part + 1) / parts;
    const unsigned char *mind = living.minds + first * living.mind_size;
#pragma GCC unroll 4
    for (size_t slot = first; slot < end; slot++, mind += living.mind_size) {
        __builtin_prefetch(mind + FETCH_AHEAD);
        uint32_t cell = living.bodies[slot].cell;
        faces.ids[cell] = (int32_t)((const sk_program_mind *)mind)->id;
        faces.lengths[cell] = (uint16_t)((const sk_program_mind *)mind)->length;
    }
}
