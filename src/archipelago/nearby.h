/* Finding the points near a point, with a k-d tree. The answers are exactly those that a look at
 * every pair would give. Asking about the tree's own points in its order keeps it in cache. */
#ifndef SK_ARCHIPELAGO_NEARBY_H
#define SK_ARCHIPELAGO_NEARBY_H

#include <stdint.h>

#include "base/memory.h"

typedef struct {
    double at[3];
    uint32_t id;
} sk_kd_point;

typedef struct {
    double low[3], high[3];
} sk_kd_box;

typedef struct {
    sk_kd_point *points; /* each node has a range of them, and each of its children half of that */
    sk_kd_box *boxes;    /* by node: the root is 1, and the children of n are 2n and 2n + 1 */
    uint32_t count;
} sk_nearby;

typedef struct {
    uint32_t id;
    double distance;
} sk_kd_hit;

/* Starts as {0}. Release `list` with free(). */
typedef struct {
    sk_kd_hit *list;
    size_t count, capacity;
} sk_kd_hits;

/* Copies the points, of which there must be at least one. */
void sk_nearby_init(sk_nearby *nearby, const sk_kd_point *points, uint32_t count);
void sk_nearby_free(sk_nearby *nearby);

/* The straight distance to the nearest point with another id; infinity if there is none. */
double sk_nearby_nearest(const sk_nearby *nearby, const sk_kd_point *point);

/* Sets `found` to the points with another id that are at most `radius` away, in any order. */
void sk_nearby_within(const sk_nearby *nearby, const sk_kd_point *point, double radius,
                      sk_kd_hits *found);

#endif
