/* Maps of land, water and rock, as people draw them in text. */
#ifndef SK_FORMATS_MAP_H
#define SK_FORMATS_MAP_H

#include <stdint.h>

#include "base/error.h"

enum { SK_LONGEST_SIDE = 8192 };

/* Land is 0. An island's grid holds these as they are, among its other bits. */
enum { SK_MAP_WATER = 0x20, SK_MAP_ROCK = 0x40 };

typedef struct sk_map {
    int32_t width, height;
    uint8_t *ground; /* row by row, each 0, SK_MAP_WATER or SK_MAP_ROCK; release with free() */
    uint32_t land;   /* cells of it; only sk_map_parse counts them */
} sk_map;

/* Reads decoded text of . land, ~ water and # rock. Errors carry their line. */
sk_status sk_map_parse(sk_map *map, const char *text, sk_error *error);

uint32_t sk_map_land(const sk_map *map);

#endif
