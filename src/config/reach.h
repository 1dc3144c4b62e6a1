/* How far routes reach: the scale and limit of routes by distance, and the groups of islands that
 * routes leave apart. */
#ifndef SK_CONFIG_REACH_H
#define SK_CONFIG_REACH_H

#include "config/reader.h"

/* Makes the routes of the `distance` topology. */
sk_status sk_join_by_position(sk_reader *reader);

/* Makes routes whose weights are still distances into routes by distance. */
void sk_weigh_listed_distances(sk_reader *reader);

void sk_note_unjoined_file(sk_reader *reader, const char *file, bool is_matrix);

#endif
