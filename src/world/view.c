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

static void copy_row(uint8_t *restrict to, const uint8_t *restrict from, int32_t length)
{
    memcpy(to, from, (size_t)length);
    if (length >= SK_VIEW_BORDER) {
        memcpy(to - SK_VIEW_BORDER, from + length - SK_VIEW_BORDER, SK_VIEW_BORDER);
        memcpy(to + length, from, SK_VIEW_BORDER);
        return;
    }
    for (int32_t x = 0; x < SK_VIEW_BORDER; x++) {
        to[-1 - x] = to[length - 1 - x];
        to[length + x] = to[x];
    }
}

void sk_island_open_view(sk_island *island)
{
    const sk_grid *grid = &island->grid;
    island->view.size = 0;
    sk_buffer_extend(&island->view, (size_t)(grid->stride + 2 * SK_VIEW_BORDER) *
                                        (size_t)(grid->rows + 2 * SK_VIEW_BORDER));
}

void sk_island_take_view(const sk_island *island, uint32_t part, uint32_t parts)
{
    const sk_grid *grid = &island->grid;
    ptrdiff_t stride = grid->stride, width = stride + 2 * SK_VIEW_BORDER;
    int64_t height = grid->rows + 2 * SK_VIEW_BORDER;
    for (int64_t y = height * part / parts, end = height * (part + 1) / parts; y < end; y++) {
        copy_row((uint8_t *)island->view.data + y * width + SK_VIEW_BORDER,
                 grid->content + wrap((int32_t)y - SK_VIEW_BORDER, grid->rows) * stride,
                 grid->stride);
    }
}

sk_view sk_island_view(const sk_island *island)
{
    const sk_grid *grid = &island->grid;
    ptrdiff_t width = grid->stride + 2 * SK_VIEW_BORDER;
    sk_view view = {grid,
                    (const uint8_t *)island->view.data + SK_VIEW_BORDER * width + SK_VIEW_BORDER,
                    (UINT64_C(1) << 48) / (uint64_t)grid->stride + 1,
                    {-width, 1 - width, 1, width + 1, width, width - 1, -1, -1 - width}};
    memcpy(view.steps + SK_DIRECTIONS, view.steps, sizeof view.steps / 2);
    return view;
}

void sk_view_look_further(const sk_view *view, sk_glimpses *glimpses, const uint32_t *cells,
                          const uint32_t *headings, unsigned turn, const int32_t *ranges)
{
    uint32_t looking = 0;
    SK_EACH_LANE
    {
        looking |= sk_lane_bit(i, (ranges[i] > SK_VIEW_BORDER) & (glimpses->content[i] == 0));
    }
    for (; looking; looking &= looking - 1) {
        int i = __builtin_ctz(looking);
        sk_sighting far = sk_look(view->grid, cells[i], headings[i] + turn, (uint32_t)ranges[i]);
        glimpses->content[i] = far.content;
        glimpses->distance[i] = far.content ? (int32_t)far.distance : 0;
    }
}
