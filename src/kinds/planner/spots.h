/* Measuring to four remembered places at once, as sk_planner_offset does to one. */
#ifndef SK_KINDS_PLANNER_SPOTS_H
#define SK_KINDS_PLANNER_SPOTS_H

#include "base/quad.h"
#include "kinds/planner/planner.h"

/* The x and y of four places. */
typedef int16_t sk_spots __attribute__((vector_size(16), aligned(2), may_alias));

SK_ALWAYS_INLINE sk_spots sk_spots_least(sk_spots a, sk_spots b)
{
#if defined(__x86_64__)
    return (sk_spots)_mm_min_epi16((__m128i)a, (__m128i)b);
#else
    return b ^ ((a ^ b) & (a < b));
#endif
}

SK_ALWAYS_INLINE sk_spots sk_spots_all(int32_t x, int32_t y)
{
    int32_t pair = (int32_t)((uint32_t)x | (uint32_t)y << 16);
    return (sk_spots)(sk_quad_bits){pair, pair, pair, pair};
}

/* How far off each is, along each axis. */
SK_ALWAYS_INLINE sk_spots sk_spots_gaps(const sk_planner_self *self, sk_place first)
{
    const sk_grid *grid = self->grid;
    sk_spots gaps =
        *(const sk_spots *)&self->mind->places[first] - sk_spots_all(self->here.x, self->here.y);
    gaps = sk_spots_least(gaps, -gaps);
    sk_spots round = gaps + sk_spots_all(grid->width & -grid->wraps, grid->height & -grid->wraps);
    return sk_spots_least(-gaps, -sk_spots_least(round, -round));
}

#endif
