#include "world/terrain.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "world/terrain_relief.h"

static sk_status parse_row(const char *row, size_t width, sk_buffer *ground, sk_error *error)
{
    char *cells = sk_buffer_extend(ground, width);
    for (size_t x = 0; x < width; x++) {
        if (!strchr(".~#", row[x])) {
            int length = 1;
            while ((row[x + (size_t)length] & 0xc0) == 0x80) {
                length++;
            }
            return sk_fail(error, SK_BAD_INPUT,
                           "column %zu: expected . (land), ~ (water) or # (rock), not \"%.*s\"%s",
                           x + 1, length, row + x,
                           x == 1 && *row == '#' ? "; a comment starts with //" : "");
        }
        cells[x] = (char)((row[x] == '~' ? SK_WATER : 0) | (row[x] == '#' ? SK_ROCK : 0));
    }
    return SK_OK;
}

static sk_status add_row(sk_map *map, const char *row, size_t width, sk_buffer *ground,
                         sk_error *error)
{
    if (width > SK_LONGEST_SIDE || map->height == SK_LONGEST_SIDE) {
        return sk_fail(error, SK_BAD_INPUT, "a map can have at most %d cells a side, not %zu%s",
                       SK_LONGEST_SIDE, width > SK_LONGEST_SIDE ? width : (size_t)map->height + 1,
                       width > SK_LONGEST_SIDE ? "" : " or more");
    }
    if (parse_row(row, width, ground, error) != SK_OK) {
        return error->status;
    }
    if (map->height++ > 0 && width != (size_t)map->width) {
        return sk_fail(error, SK_BAD_INPUT, "this row has %zu cells, but those above have %d",
                       width, map->width);
    }
    map->width = (int32_t)width;
    return SK_OK;
}

sk_status sk_map_parse(sk_map *map, const char *text, sk_error *error)
{
    *map = (sk_map){0};
    sk_buffer ground = {0};
    for (int line = 1; *text; line++) {
        size_t length = strcspn(text, "\n");
        size_t width = length;
        while (width > 0 && (text[width - 1] == ' ' || text[width - 1] == '\t')) {
            width--;
        }
        bool is_comment = strncmp(text, "//", 2) == 0;
        if (width > 0 && !is_comment && add_row(map, text, width, &ground, error) != SK_OK) {
            error->line = line;
            sk_buffer_free(&ground);
            return error->status;
        }
        text += length + (text[length] == '\n');
    }
    map->ground = (uint8_t *)ground.data;
    map->land = map->ground ? sk_map_land(map) : 0;
    if (map->land == 0) {
        free(map->ground);
        map->ground = NULL;
        return sk_fail(error, SK_BAD_INPUT, "the map has no land (.)");
    }
    return SK_OK;
}

uint32_t sk_map_land(const sk_map *map)
{
    uint32_t land = 0;
    for (int32_t cell = 0; cell < map->width * map->height; cell++) {
        land += map->ground[cell] == 0;
    }
    return land;
}

/* Where edges end in sea, the ground sinks toward them, so that water makes a coast first. */
static uint32_t elevation(const sk_relief *relief, bool wraps, int32_t x, int32_t y)
{
    uint32_t height = sk_relief_height(relief, x, y);
    if (wraps) {
        return height;
    }
    double across = (2.0 * x + 1) / relief->width - 1;
    double down = (2.0 * y + 1) / relief->height - 1;
    double inland = 1 - (across * across + down * down) / 2;
    return (uint32_t)(0.5 * height + 0.5 * inland * UINT32_MAX);
}

static void generate(sk_map *map, const sk_world *world, uint32_t key)
{
    sk_relief relief = {key, map->width, map->height, world->terrain.feature_size};
    uint32_t cells = (uint32_t)(map->width * map->height);
    uint32_t *heights = sk_alloc(cells, sizeof *heights);
    for (int32_t y = 0; y < map->height; y++) {
        for (int32_t x = 0; x < map->width; x++) {
            heights[y * map->width + x] = elevation(&relief, world->edges == SK_EDGES_WRAP, x, y);
        }
    }
    uint8_t *soft = sk_alloc(cells, 1);
    sk_relief_choose_lowest(heights, cells, (uint32_t)(world->terrain.water * cells), map->ground);
    sk_relief_choose_lowest(heights, cells, cells - (uint32_t)(world->terrain.rock * cells), soft);
    for (uint32_t cell = 0; cell < cells; cell++) {
        map->ground[cell] = (map->ground[cell] ? SK_WATER : 0) | (soft[cell] ? 0 : SK_ROCK);
    }
    free(soft);
    free(heights);
}

sk_map sk_terrain_make(const sk_map *drawn, const sk_world *world, uint64_t seed, uint32_t island)
{
    if (drawn) {
        size_t cells = (size_t)drawn->width * (size_t)drawn->height;
        return (sk_map){drawn->width, drawn->height, sk_copy(drawn->ground, cells)};
    }
    size_t cells = (size_t)world->width * (size_t)world->height;
    sk_map map = {world->width, world->height, sk_alloc(cells, 1)};
    if (world->terrain.water > 0 || world->terrain.rock > 0) {
        sk_random random = sk_random_keyed(seed, island, 0, "terrain");
        generate(&map, world, (uint32_t)sk_random_bits(&random));
    }
    return map;
}

/* Water is the lowest ground and rock the highest, so they overlap only when no land is left. */
uint32_t sk_terrain_land(const sk_map *drawn, const sk_world *world)
{
    uint32_t cells = (uint32_t)(world->width * world->height);
    uint32_t taken =
        (uint32_t)(world->terrain.water * cells) + (uint32_t)(world->terrain.rock * cells);
    return drawn ? drawn->land : (taken < cells ? cells - taken : 0);
}

bool sk_terrain_has_water(const sk_grid *grid)
{
    if (grid->land_count == (uint32_t)(grid->width * grid->height)) {
        return false;
    }
    for (size_t y = 0; y < (size_t)grid->height; y++) {
        if (memchr(grid->content + y * (size_t)grid->stride, SK_WATER, (size_t)grid->width)) {
            return true;
        }
    }
    return false;
}
