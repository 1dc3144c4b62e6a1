#include "world/grid.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_COLUMN = 1, LAST_COLUMN = 2, FIRST_ROW = 4, LAST_ROW = 8 };

static void fill_steps(sk_grid *grid)
{
    static const sk_point unit[SK_DIRECTIONS] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                                 {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};
    for (int edge = 0; edge < 16; edge++) {
        for (int direction = 0; direction < SK_DIRECTIONS; direction++) {
            sk_point step = unit[direction];
            if (step.x && (edge & (step.x < 0 ? FIRST_COLUMN : LAST_COLUMN))) {
                step.x *= 1 - grid->stride;
            }
            if (step.y && (edge & (step.y < 0 ? FIRST_ROW : LAST_ROW))) {
                step.y *= 1 - grid->rows;
            }
            grid->steps[edge][direction] = (uint32_t)(step.y * grid->stride + step.x);
        }
    }
}

/* Makes a grid of the given size that is all water. */
static void allocate(sk_grid *grid, int32_t width, int32_t height, bool wraps)
{
    *grid = (sk_grid){.width = width, .height = height, .wraps = wraps};
    grid->stride = width + !wraps;
    grid->rows = height + !wraps;
    size_t cells = grid->cell_count = (uint32_t)(grid->stride * grid->rows);
    grid->content = sk_alloc(cells + 2 * sizeof(uint64_t), 1);
    grid->edge = sk_alloc(cells, 1);
    grid->occupant = sk_alloc(cells, sizeof *grid->occupant);
    grid->mark = sk_alloc(cells, 1);
    grid->stimulus = sk_alloc(cells, 1);
    grid->stimulus_species = sk_alloc(cells, 1);
    grid->stimulus_tick = sk_alloc(cells, sizeof *grid->stimulus_tick);
    memset(grid->content, SK_WATER, cells);
    for (int32_t y = 0; y < grid->rows; y++) {
        uint8_t *row = grid->edge + (size_t)y * (size_t)grid->stride;
        memset(row, (y == 0 ? FIRST_ROW : 0) | (y == grid->rows - 1 ? LAST_ROW : 0),
               (size_t)grid->stride);
        row[0] |= FIRST_COLUMN;
        row[grid->stride - 1] |= LAST_COLUMN;
    }
    fill_steps(grid);
}

static void list_land(sk_grid *grid)
{
    grid->land = sk_resize(grid->land, grid->cell_count, sizeof *grid->land);
    grid->land_count = 0;
    for (uint32_t cell = 0; cell < grid->cell_count; cell++) {
        if (!(grid->content[cell] & (SK_WATER | SK_ROCK))) {
            grid->land[grid->land_count++] = cell;
        }
    }
}

void sk_grid_init(sk_grid *grid, int32_t width, int32_t height, bool wraps, const uint8_t *ground)
{
    allocate(grid, width, height, wraps);
    for (size_t y = 0; y < (size_t)height; y++) {
        memcpy(grid->content + y * (size_t)grid->stride, ground + y * (size_t)width, (size_t)width);
    }
    list_land(grid);
}

static void allocate_elevation(sk_grid *grid)
{
    size_t count = sk_round_up(grid->cell_count, SK_ELEVATION_BLOCK);
    grid->elevation = sk_resize(NULL, count, sizeof *grid->elevation);
    for (size_t cell = 0; cell < count; cell++) {
        grid->elevation[cell] = SK_NO_ELEVATION;
    }
}

void sk_grid_elevate(sk_grid *grid, const sk_map *map, float shore)
{
    allocate_elevation(grid);
    grid->shore = shore;
    grid->rock_line = map->rock_line;
    size_t width = (size_t)grid->width;
    for (size_t y = 0; y < (size_t)grid->height; y++) {
        memcpy(grid->elevation + y * (size_t)grid->stride, map->elevation + y * width,
               width * sizeof *grid->elevation);
    }
    for (uint32_t cell = 0; cell < grid->cell_count; cell++) {
        grid->content[cell] = sk_grid_ground(grid, cell);
    }
    list_land(grid);
}

sk_map sk_grid_map(const sk_grid *grid)
{
    size_t width = (size_t)grid->width;
    size_t cells = width * (size_t)grid->height;
    sk_map map = {grid->width, grid->height, sk_alloc(cells, 1), .rock_line = grid->rock_line};
    map.elevation = grid->elevation ? sk_alloc(cells, sizeof *map.elevation) : NULL;
    for (size_t i = 0; i < cells; i++) {
        size_t cell = i / width * (size_t)grid->stride + i % width;
        if (map.elevation) {
            map.elevation[i] = grid->elevation[cell];
            map.ground[i] = map.elevation[i] == SK_NO_ELEVATION ? SK_WATER : 0;
        } else {
            map.ground[i] = grid->content[cell] & (SK_WATER | SK_ROCK);
        }
    }
    return map;
}

uint32_t sk_land_slice(const sk_grid *grid, uint64_t part, uint64_t parts)
{
    if (!grid->elevation) {
        return (uint32_t)(grid->land_count * part / parts);
    }
    uint32_t first_cell = (uint32_t)(grid->cell_count * part / parts);
    uint32_t low = 0;
    for (uint32_t high = grid->land_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (grid->land[middle] < first_cell) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void sk_grid_free(sk_grid *grid)
{
    free(grid->content);
    free(grid->edge);
    free(grid->occupant);
    free(grid->mark);
    free(grid->stimulus);
    free(grid->stimulus_species);
    free(grid->stimulus_tick);
    free(grid->land);
    free(grid->elevation);
    *grid = (sk_grid){0};
}

double sk_grid_memory(double cells, bool has_elevation)
{
    return cells *
           (double)(5 * sizeof(uint8_t) + 3 * sizeof(uint32_t) + has_elevation * sizeof(float));
}

static void visit_content(sk_grid *grid, sk_codec *codec, uint32_t plant_count)
{
    uint8_t bare[SK_LONGEST_SIDE];
    for (size_t y = 0; y < (size_t)grid->height; y++) {
        uint8_t *row = grid->content + y * (size_t)grid->stride;
        for (int32_t x = 0; x < grid->width; x++) {
            bare[x] = row[x] & ~SK_CREATURE;
        }
        sk_visit_bytes(codec, "cells", bare, (size_t)grid->width);
        for (int32_t x = 0; sk_codec_reads(codec) && x < grid->width; x++) {
            if (bare[x] <= plant_count || bare[x] == SK_WATER || bare[x] == SK_ROCK) {
                row[x] = bare[x];
            } else {
                sk_codec_fail(codec, "cells", "unknown content %u", bare[x]);
            }
        }
    }
}

/* It is stored, since a branch with another seed could not generate it again. */
static void visit_elevation(sk_grid *grid, sk_codec *codec)
{
    bool reads = sk_codec_reads(codec);
    if (reads) {
        allocate_elevation(grid);
    }
    SK_VISIT(codec, "shore", &grid->shore, -2 * SK_GREATEST_HEIGHT, 2 * SK_GREATEST_HEIGHT);
    SK_VISIT(codec, "rock_line", &grid->rock_line, -SK_GREATEST_HEIGHT, SK_NO_ROCK_LINE);
    for (size_t y = 0; y < (size_t)grid->height; y++) {
        SK_VISIT_ARRAY(codec, "elevation", grid->elevation + y * (size_t)grid->stride,
                       (size_t)grid->width, SK_NO_ELEVATION, SK_GREATEST_HEIGHT);
    }
    for (uint32_t cell = 0; reads && cell < grid->cell_count; cell++) {
        if ((grid->content[cell] & (SK_WATER | SK_ROCK)) != sk_grid_ground(grid, cell)) {
            sk_codec_fail(codec, "elevation", "cell %u does not match the coast", cell);
            return;
        }
    }
}

void sk_grid_visit(sk_grid *grid, sk_codec *codec, uint32_t plant_count, uint32_t species_count)
{
    if (sk_codec_reads(codec)) {
        sk_grid_free(grid);
    }
    SK_VISIT(codec, "width", &grid->width, 1, SK_LONGEST_SIDE);
    SK_VISIT(codec, "height", &grid->height, 1, SK_LONGEST_SIDE);
    enum { WRAPS = 1, ELEVATED = 2 };
    uint8_t form = (grid->wraps ? WRAPS : 0) | (grid->elevation ? ELEVATED : 0);
    SK_VISIT(codec, "form", &form, 0, codec->version > 1 ? WRAPS | ELEVATED : WRAPS);
    if (sk_codec_reads(codec)) {
        allocate(grid, grid->width, grid->height, form & WRAPS);
    }
    visit_content(grid, codec, plant_count);
    if (form & ELEVATED) {
        visit_elevation(grid, codec);
    }
    size_t cells = grid->cell_count;
    sk_visit_bytes(codec, "marks", grid->mark, cells);
    SK_VISIT_ARRAY(codec, "stimuli", grid->stimulus, cells, 0, SK_STIMULUS_COUNT - 1);
    SK_VISIT_ARRAY(codec, "stimulus_species", grid->stimulus_species, cells, 0, species_count - 1);
    SK_VISIT_ARRAY(codec, "stimulus_ticks", grid->stimulus_tick, cells, 0, INT32_MAX);
    if (sk_codec_reads(codec)) {
        list_land(grid);
    }
}

uint32_t sk_cell_at(const sk_grid *grid, int32_t x, int32_t y)
{
    if (x < 0 || y < 0 || x >= grid->width || y >= grid->height) {
        if (!grid->wraps) {
            return SK_NO_CELL;
        }
        x = (x % grid->width + grid->width) % grid->width;
        y = (y % grid->height + grid->height) % grid->height;
    }
    return (uint32_t)(y * grid->stride + x);
}

static int32_t shorter_way(int32_t difference, int32_t size)
{
    if (2 * difference > size) {
        return difference - size;
    }
    return 2 * difference < -size ? difference + size : difference;
}

sk_point sk_cell_offset(const sk_grid *grid, uint32_t from, uint32_t to)
{
    sk_point a = sk_cell_point(grid, from);
    sk_point b = sk_cell_point(grid, to);
    if (!grid->wraps) {
        return (sk_point){b.x - a.x, b.y - a.y};
    }
    return (sk_point){shorter_way(b.x - a.x, grid->width), shorter_way(b.y - a.y, grid->height)};
}

int32_t sk_cell_distance(const sk_grid *grid, uint32_t from, uint32_t to)
{
    sk_point offset = sk_cell_offset(grid, from, to);
    return abs(offset.x) > abs(offset.y) ? abs(offset.x) : abs(offset.y);
}

unsigned sk_direction_of(sk_point offset)
{
    static const uint8_t by_sign[3][3] = {{7, 0, 1}, {6, 0, 2}, {5, 4, 3}};
    /* 5/12 is close to tan 22.5 degrees, where one direction gives way to the next. */
    int x = 12 * abs(offset.x) > 5 * abs(offset.y) ? (offset.x > 0) - (offset.x < 0) : 0;
    int y = 12 * abs(offset.y) > 5 * abs(offset.x) ? (offset.y > 0) - (offset.y < 0) : 0;
    return by_sign[y + 1][x + 1];
}
