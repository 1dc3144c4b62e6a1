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

sk_view sk_island_view(sk_island *island)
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
    return (sk_view){grid,
                     origin,
                     (UINT64_C(1) << 48) / (uint64_t)grid->stride + 1,
                     {-width, 1 - width, 1, width + 1, width, width - 1, -1, -1 - width}};
}
