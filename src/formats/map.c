#include "formats/map.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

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
        cells[x] = (char)((row[x] == '~' ? SK_MAP_WATER : 0) | (row[x] == '#' ? SK_MAP_ROCK : 0));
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

void sk_map_free(sk_map *map)
{
    free(map->ground);
    free(map->elevation);
    *map = (sk_map){0};
}
