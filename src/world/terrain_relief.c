#include "world/terrain_relief.h"

#include "base/maths.h"

/* Where a cell lies between two posts of a lattice, along one axis. */
typedef struct {
    uint32_t before, after;
    double weight;
} span;

static span span_of(int32_t position, int32_t length, int32_t spacing)
{
    int32_t posts = (int32_t)sk_max(2, (length + spacing / 2) / spacing);
    int32_t post = position * posts / length;
    double part = (double)(position * posts % length) / length;
    return (span){(uint32_t)post, (uint32_t)((post + 1) % posts), part * part * (3 - 2 * part)};
}

static double along_row(uint32_t key, span across, uint32_t row)
{
    double before = sk_relief_noise(key, row << 16 | across.before);
    double after = sk_relief_noise(key, row << 16 | across.after);
    return before + (after - before) * across.weight;
}

static double octave(const sk_relief *relief, uint32_t key, int32_t spacing, int32_t x, int32_t y)
{
    span across = span_of(x, relief->width, spacing);
    span down = span_of(y, relief->height, spacing);
    double above = along_row(key, across, down.before);
    return above + (along_row(key, across, down.after) - above) * down.weight;
}

uint32_t sk_relief_height(const sk_relief *relief, int32_t x, int32_t y)
{
    double hills = octave(relief, relief->key, relief->feature_size, x, y);
    double bumps = octave(relief, ~relief->key, (relief->feature_size * 2 + 4) / 5, x, y);
    return (uint32_t)sk_clamp(0.75 * hills + 0.25 * bumps, 0, UINT32_MAX);
}

static uint32_t count_below(const uint32_t *heights, uint32_t count, uint32_t level)
{
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        below += heights[i] < level;
    }
    return below;
}

void sk_relief_choose_lowest(const uint32_t *heights, uint32_t count, uint32_t wanted,
                             uint8_t *chosen)
{
    uint32_t level = 0; /* becomes the highest that has no more than `wanted` below it */
    for (uint32_t bit = 1U << 31; bit > 0; bit >>= 1) {
        level |= count_below(heights, count, level | bit) <= wanted ? bit : 0;
    }
    uint32_t ties = wanted - count_below(heights, count, level);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t tied = heights[i] == level && ties > 0;
        ties -= tied;
        chosen[i] = heights[i] < level || tied;
    }
}
