/* Looking around. Nothing here changes the island or draws from a stream. */
#ifndef SK_WORLD_SENSES_H
#define SK_WORLD_SENSES_H

#include <stdatomic.h>
#include <string.h>

#include "world/island.h"

/* The contents of the eight cells around one, a byte each, with north lowest. */
static inline uint64_t sk_surroundings(const sk_grid *grid, uint32_t cell)
{
    const uint32_t *steps = grid->steps[grid->edge[cell]];
    uint64_t contents = 0;
#pragma GCC unroll 8
    for (unsigned direction = 0; direction < SK_DIRECTIONS; direction++) {
        contents |= (uint64_t)grid->content[cell + steps[direction]] << 8 * direction;
    }
    return contents;
}

/* Some content bits, in every byte. */
static inline uint64_t sk_every_byte(uint8_t bits)
{
    return bits * UINT64_C(0x0101010101010101);
}

/* The top bit of each byte, side by side. */
static inline uint8_t sk_top_bits(uint64_t bytes)
{
    return (uint8_t)((bytes & sk_every_byte(0x80)) * UINT64_C(0x0002040810204081) >> 56);
}

typedef struct {
    uint32_t cell;
    uint32_t distance;
    uint8_t content; /* 0 if nothing was seen */
} sk_sighting;

/* The first plant, creature, water or rock in a straight line. */
static inline sk_sighting sk_look(const sk_grid *grid, uint32_t cell, unsigned direction,
                                  uint32_t range)
{
    for (uint32_t distance = 1; distance <= range; distance++) {
        cell = sk_neighbour(grid, cell, direction);
        if (grid->content[cell]) {
            return (sk_sighting){cell, distance, grid->content[cell]};
        }
    }
    return (sk_sighting){SK_NO_CELL, range + 1, 0};
}

/* Of cells that are equally near, the one for which this is least wins. */
static inline uint32_t sk_tie_breaker(uint32_t cell, uint32_t spin)
{
    uint32_t mixed = (cell ^ spin) * 0x9e3779b1U;
    return (mixed ^ mixed >> 15) * 0x85ebca6bU >> 16;
}

/* The nearest cell that passes, or SK_NO_CELL. */
uint32_t sk_nearest(const sk_grid *grid, const sk_search *search);

/* The nearest plant of these types, or creature of these species (a bit for each) other than the
 * one on `cell`; or SK_NO_CELL. */
uint32_t sk_nearest_plant(const sk_grid *grid, uint32_t cell, int32_t radius, uint32_t types,
                          uint32_t spin);
uint32_t sk_nearest_creature(const sk_grid *grid, uint32_t cell, int32_t radius, uint32_t species,
                             uint32_t spin);

/* A bitmap has a bit for each cell. Where many search for the same scarce thing, one that is set
 * wherever that may be lets each test a whole row at once, and in little cache. */
static inline size_t sk_bitmap_size(const sk_grid *grid)
{
    return grid->cell_count / 8 + 1 + sizeof(uint64_t);
}

static inline void sk_bitmap_add_if(uint8_t *bitmap, uint32_t cell, bool condition)
{
    bitmap[cell / 8] |= (uint8_t)(condition << cell % 8);
}

/* Where other threads are adding to it too. */
static inline void sk_bitmap_add_shared(uint8_t *bitmap, uint32_t cell)
{
    atomic_fetch_or_explicit((_Atomic uint8_t *)&bitmap[cell / 8], (uint8_t)(1U << cell % 8),
                             memory_order_relaxed);
}

/* Makes one of so many parts of a bitmap of the cells that hold a plant of these types. */
void sk_bitmap_plants(uint8_t *bitmap, const sk_grid *grid, uint32_t types, uint32_t part,
                      uint32_t parts);

/* A row of the disc must fit in a word that may start anywhere in its first byte. */
enum { SK_WIDEST_BITMAP_RADIUS = 28 };

/* As sk_nearest up to that radius, but a cell is considered if the bitmap holds it, whatever its
 * content. The bitmap must hold none past an edge. */
uint32_t sk_nearest_in(const sk_grid *grid, const sk_search *search, const uint8_t *bitmap);

/* Whether nobody of another species stands on its island. */
bool sk_is_alone(const sk_population *population);

/* The species that eat this one or, if it is wary, attack it for nothing; a bit for each. */
uint32_t sk_predators_of(const sk_model *model, uint32_t species);

#endif
