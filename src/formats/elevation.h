/* Grids of elevations, in the ESRI ASCII format. */
#ifndef SK_FORMATS_ELEVATION_H
#define SK_FORMATS_ELEVATION_H

#include "formats/map.h"

/* Reads decoded text into a map with elevations, whose `ground` is water where there is no data.
 * Errors carry their line. */
sk_status sk_elevation_parse(sk_map *map, const char *text, sk_error *error);

#endif
