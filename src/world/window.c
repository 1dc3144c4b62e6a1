#include "world/window.h"

#include "base/maths.h"
#include "base/peek.h"
#include "base/quad.h"
#include "world/senses.h"

typedef uint8_t row __attribute__((vector_size(SK_WINDOW_ROW)));
typedef int8_t signed_row __attribute__((vector_size(SK_WINDOW_ROW)));

#if defined(__x86_64__)
SK_ALWAYS_INLINE row greater(row a, row b)
{
    return (row)_mm_max_epu8((__m128i)a, (__m128i)b);
}

/* In every lane. */
SK_ALWAYS_INLINE row greatest(row lanes)
{
    lanes = greater(lanes, (row)_mm_shuffle_epi32((__m128i)lanes, 0x4e));
    lanes = greater(lanes, (row)_mm_shuffle_epi32((__m128i)lanes, 0xb1));
    lanes = greater(lanes,
                    (row)(_mm_srli_epi32((__m128i)lanes, 16) | _mm_slli_epi32((__m128i)lanes, 16)));
    return greater(lanes,
                   (row)(_mm_srli_epi16((__m128i)lanes, 8) | _mm_slli_epi16((__m128i)lanes, 8)));
}

SK_ALWAYS_INLINE uint32_t lanes_equal(row a, row b)
{
    return (uint32_t)_mm_movemask_epi8((__m128i)(a == b));
}
#else
SK_ALWAYS_INLINE row greater(row a, row b)
{
#if defined(__aarch64__)
    return (row)vmaxq_u8((uint8x16_t)a, (uint8x16_t)b);
#else
    return b ^ ((a ^ b) & (row)(a > b));
#endif
}

SK_ALWAYS_INLINE row greatest(row lanes)
{
    uint8_t most = 0;
    for (int i = 0; i < SK_WINDOW_ROW; i++) {
        most = lanes[i] > most ? lanes[i] : most;
    }
    return (row){0} + most;
}

SK_ALWAYS_INLINE uint32_t lanes_equal(row a, row b)
{
    typedef uint64_t halves __attribute__((vector_size(SK_WINDOW_ROW)));
    halves equal = (halves)(a == b);
    return sk_top_bits(equal[0]) | (uint32_t)sk_top_bits(equal[1]) << 8;
}
#endif

/* Each row is the cells up to the eastern edge, and then those from the western. What is across
 * the sea is left empty. */
void sk_window_copy(sk_window *window)
{
    const sk_grid *grid = window->grid;
    int32_t radius = window->radius, left = window->centre.x - radius, height = grid->height;
    int32_t first = left < 0 ? left + grid->width : left;
    size_t size = 2 * (size_t)radius + 1,
           before = (size_t)sk_min(grid->width - first, 2 * radius + 1);
    row keeps_before = (row){0} - (uint8_t)(grid->wraps | (left >= 0));
    row keeps_after = (row){0} - (uint8_t)(grid->wraps | (left < 0));
    const uint8_t *content = grid->content;
    size_t stride = (size_t)grid->stride;
    bool wraps = grid->wraps;
    for (int32_t i = 0, y = window->centre.y - radius; i <= 2 * radius; i++, y++) {
        int32_t wrapped = y + (height & y >> 31) - (height & (height - 1 - y) >> 31);
        row parts[2];
        sk_peek(&parts[0], content + (size_t)wrapped * stride + first, sizeof(row), before);
        sk_peek(&parts[1], content + (size_t)wrapped * stride, sizeof(row), size - before);
        bool ashore = wraps || wrapped == y;
        parts[0] = ashore ? parts[0] & keeps_before : (row){0};
        parts[1] = ashore ? parts[1] & keeps_after : (row){0};
        memcpy(window->copy[i], &parts[0], sizeof(row));
        memcpy(window->copy[i] + before, &parts[1], sizeof(row));
    }
    window->west = window->copy[radius];
    window->stride = sizeof *window->copy;
}

/* How near each column of the middle row is: SK_NO_RING less its squared distance. */
SK_ALWAYS_INLINE row nearness_of(int32_t radius)
{
    row dx = (row){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} - (uint8_t)radius;
    return SK_NO_RING - dx * dx;
}

/* Of each column, the nearness of the nearest that was sought, or 0. */
typedef struct {
    row south, north;
} columns;

/* All ones for each cell that holds a creature, or else the plant whose type plus one this is. */
SK_ALWAYS_INLINE row holding(const uint8_t *first, int32_t radius, uint8_t plant, bool creature)
{
    row contents = {0};
    sk_peek(&contents, first, sizeof contents, 2 * (size_t)radius + 1);
    return creature ? (row)((signed_row)contents < 0) : (row)((contents & SK_PLANT) == plant);
}

/* What is sought: creatures beyond a squared distance, or else plants of some types. */
typedef struct {
    bool creatures;
    uint32_t beyond, types;
} quarry;

SK_ALWAYS_INLINE row far_enough(row nearness, quarry sought)
{
    row limit = (row){0} + (uint8_t)(SK_NO_RING - 1 - sought.beyond);
    return sought.creatures ? nearness & (row)(greater(nearness, limit) == limit) : nearness;
}

SK_ALWAYS_INLINE void sweep(const sk_window *window, int32_t radius, quarry sought, columns *found)
{
    const uint8_t *south = window->west, *north = south;
    uint8_t plant = (uint8_t)(__builtin_ctz(sought.types) + 1);
    row middle = nearness_of(radius);
    found->south = greater(found->south, holding(south, radius, plant, sought.creatures) &
                                             far_enough(middle, sought));
#pragma GCC unroll 4
    for (int32_t dy = 1; dy <= radius; dy++) {
        row nearness = far_enough(middle - (uint8_t)(dy * dy), sought);
        south += window->stride;
        north -= window->stride;
        found->south =
            greater(found->south, holding(south, radius, plant, sought.creatures) & nearness);
        found->north =
            greater(found->north, holding(north, radius, plant, sought.creatures) & nearness);
    }
}

SK_ALWAYS_INLINE sk_ring ring_of(const sk_window *window, int32_t radius, quarry sought)
{
    columns found = {{0}, {0}};
    do {
        sweep(window, radius, sought, &found);
    } while (sought.types &= sought.types - 1);
    signed_row lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    row inside = (row)(lanes <= (int8_t)(2 * radius));
    row south = found.south & inside, north = found.north & inside;
    row nearest = greatest(greater(south, north));
    uint32_t cells = lanes_equal(south, nearest) | lanes_equal(north, nearest) << SK_WINDOW_ROW;
    return (sk_ring){SK_NO_RING - nearest[0], cells};
}

SK_ALWAYS_INLINE sk_ring nearest_ring(const sk_window *window, quarry sought)
{
    return window->radius == SK_USUAL_WINDOW ? ring_of(window, SK_USUAL_WINDOW, sought)
                                             : ring_of(window, window->radius, sought);
}

sk_ring sk_window_plants(const sk_window *window, uint32_t types)
{
    return nearest_ring(window, (quarry){.types = types});
}

sk_ring sk_window_creatures(const sk_window *window, uint32_t beyond)
{
    return nearest_ring(window, (quarry){true, beyond, 1});
}

static const sk_point NOWHERE = {-1, -1};

static uint32_t cell_of(const sk_window *window, sk_point point)
{
    return (uint32_t)(point.y * window->grid->stride + point.x);
}

static sk_point point_of(const sk_window *window, uint32_t cell)
{
    return cell == SK_NO_CELL ? NOWHERE : sk_cell_point(window->grid, cell);
}

/* The cell of a ring that a search would take; or nowhere, if two tie even so and the order of its
 * scan would decide. */
SK_ALWAYS_INLINE sk_point break_tie(const sk_window *window, sk_ring ring, uint32_t spin)
{
    if (ring.cells & (ring.cells - 1)) {
        uint32_t least = UINT32_MAX, winner = 0;
        for (; ring.cells; ring.cells &= ring.cells - 1) {
            uint32_t rank = sk_tie_breaker(cell_of(window, sk_ring_first(window, ring)), spin);
            if (__builtin_expect(rank == least, 0)) {
                return NOWHERE;
            }
            winner ^= (winner ^ ring.cells) & -(uint32_t)(rank < least);
            least = rank < least ? rank : least;
        }
        ring.cells = winner;
    }
    return sk_ring_first(window, ring);
}

sk_point sk_window_nearest_plant(const sk_window *window, int32_t radius, uint32_t types,
                                 uint32_t spin)
{
    sk_ring ring = nearest_ring(window, (quarry){.types = types});
    if (ring.square > (uint32_t)(radius * radius + radius)) {
        return NOWHERE;
    }
    sk_point point = break_tie(window, ring, spin);
    if (point.x >= 0) {
        return point;
    }
    uint32_t centre = cell_of(window, window->centre);
    return point_of(window, sk_nearest_plant(window->grid, centre, radius, types, spin));
}

/* The nearest of any species is nearly always the answer. */
sk_point sk_window_nearest_creature(const sk_window *window, int32_t radius, uint32_t species,
                                    uint32_t spin)
{
    sk_ring ring = nearest_ring(window, (quarry){true, 0, 1});
    if (ring.square > (uint32_t)(radius * radius + radius)) {
        return NOWHERE;
    }
    sk_point point = break_tie(window, ring, spin);
    const uint32_t *occupant = window->grid->occupant;
    if (point.x >= 0 && (species >> sk_ref_species(occupant[cell_of(window, point)]) & 1)) {
        return point;
    }
    uint32_t centre = cell_of(window, window->centre);
    return point_of(window, sk_nearest_creature(window->grid, centre, radius, species, spin));
}
