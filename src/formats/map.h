/* Maps of land, water and rock, as people draw them in text. */
#ifndef SK_FORMATS_MAP_H
#define SK_FORMATS_MAP_H

#include <stdint.h>

#include "base/error.h"

enum { SK_LONGEST_SIDE = 8192 };

/* Land is 0. An island's grid holds these as they are, among its other bits. */
enum { SK_MAP_WATER = 0x20, SK_MAP_ROCK = 0x40 };

/* In metres, above or below 0: the limit of elevations, of the sea and of uplift. */
enum { SK_GREATEST_HEIGHT = 100000 };

/* Below any sea, and above any ground. */
#define SK_NO_ELEVATION (-1e9F)
#define SK_NO_ROCK_LINE 1e9F

typedef struct sk_map {
    int32_t width, height;
    uint8_t *ground; /* row by row, each 0, SK_MAP_WATER or SK_MAP_ROCK */
    uint32_t land;   /* cells of it; only the parsers count them */
    /* Likewise by rows, or NULL. With elevations, `ground` marks only what is never land. */
    float *elevation;
    float rock_line; /* cells at this elevation or above are rock */
} sk_map;

/* Reads decoded text of . land, ~ water and # rock. Errors carry their line. */
sk_status sk_map_parse(sk_map *map, const char *text, sk_error *error);

uint32_t sk_map_land(const sk_map *map);

void sk_map_free(sk_map *map);

#endif
