#include "world/view.h"

static int32_t wrap(int32_t value, int32_t size)
{
    while (value < 0) {
        value += size;
    }
    while (value >= size) {
        value -= size;
    }
    return value;
}

void sk_island_take_view(sk_island *island)
{
    const sk_grid *grid = &island->grid;
    ptrdiff_t width = grid->stride + 2 * SK_VIEW_BORDER;
    island->view.size = 0;
    uint8_t *copy = (uint8_t *)sk_buffer_extend(
        &island->view, (size_t)(width * (grid->rows + 2 * SK_VIEW_BORDER)));
    uint8_t *origin = copy + SK_VIEW_BORDER * width + SK_VIEW_BORDER;
    for (int32_t y = -SK_VIEW_BORDER; y < grid->rows + SK_VIEW_BORDER; y++) {
        const uint8_t *from = grid->content + wrap(y, grid->rows) * grid->stride;
        uint8_t *to = origin + y * width;
        memcpy(to, from, (size_t)grid->stride);
        for (int32_t x = 0; x < SK_VIEW_BORDER; x++) {
            to[-1 - x] = to[grid->stride - 1 - x];
            to[grid->stride + x] = to[x];
        }
    }
}

sk_view sk_island_view(const sk_island *island)
{
    const sk_grid *grid = &island->grid;
    ptrdiff_t width = grid->stride + 2 * SK_VIEW_BORDER;
    return (sk_view){grid,
                     (const uint8_t *)island->view.data + SK_VIEW_BORDER * width + SK_VIEW_BORDER,
                     (UINT64_C(1) << 48) / (uint64_t)grid->stride + 1,
                     {-width, 1 - width, 1, width + 1, width, width - 1, -1, -1 - width}};
}

typedef uint8_t bytes __attribute__((vector_size(SK_VIEW_LANES), aligned(1), may_alias));

void sk_view_glimpse(const sk_view *view, sk_glimpses *glimpses, const uint32_t *cells,
                     const uint8_t *headings, unsigned turn, const uint8_t *ranges)
{
    const bytes range = *(const bytes *)ranges;
    bytes content = {0}, distance = {0};
    bytes looking = ~content;
#pragma GCC unroll 8
    for (int i = 0; i < SK_VIEW_BORDER; i++) {
        looking &= (bytes)(range != (uint8_t)i);
        bytes passed = *(const bytes *)glimpses->passed[i];
        content |= passed & looking;
        distance -= looking;
        looking &= (bytes)(passed == 0);
    }
    *(bytes *)glimpses->content = content;
    *(bytes *)glimpses->distance = distance & (bytes)(content != 0);
    looking &= (bytes)(range != SK_VIEW_BORDER) & 1;
    uint64_t halves[2];
    memcpy(halves, &looking, sizeof halves);
    for (unsigned half = 0; (halves[0] | halves[1]) && half < 2; half++) {
        for (; halves[half]; halves[half] &= halves[half] - 1) {
            unsigned lane = 8 * half + (unsigned)__builtin_ctzll(halves[half]) / 8;
            sk_sighting far = sk_look(view->grid, cells[lane], headings[lane] + turn, ranges[lane]);
            glimpses->content[lane] = far.content;
            glimpses->distance[lane] = (uint8_t)(far.content ? far.distance : 0);
        }
    }
}

uint32_t sk_view_glimpsed(const sk_view *view, uint32_t cell, unsigned direction, uint32_t distance)
{
    static const int8_t east[SK_DIRECTIONS] = {0, 1, 1, 1, 0, -1, -1, -1};
    const sk_grid *grid = view->grid;
    uint32_t stride = (uint32_t)grid->stride;
    uint32_t y = sk_view_row(view, cell);
    uint32_t x = cell - y * stride + distance * (uint32_t)east[direction % SK_DIRECTIONS];
    y += distance * (uint32_t)east[(direction + SK_WEST) % SK_DIRECTIONS];
    bool crosses_seam = (x >= stride) | (y >= (uint32_t)grid->rows);
    return crosses_seam ? sk_look(grid, cell, direction, distance).cell : y * stride + x;
}
