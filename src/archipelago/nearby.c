#include "archipelago/nearby.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"

enum { AXES = 3, LEAF_POINTS = 16 };

typedef struct {
    uint32_t index, first, end;
} node;

static bool is_leaf(node part)
{
    return part.end - part.first <= LEAF_POINTS;
}

static node child_of(node part, bool upper)
{
    uint32_t middle = part.first + (part.end - part.first) / 2;
    return (node){2 * part.index + upper, upper ? middle : part.first, upper ? part.end : middle};
}

static sk_kd_box box_of(const sk_kd_point *points, node part)
{
    sk_kd_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = part.first; i < part.end; i++) {
        for (int axis = 0; axis < AXES; axis++) {
            double at = points[i].at[axis];
            box.low[axis] = at < box.low[axis] ? at : box.low[axis];
            box.high[axis] = at > box.high[axis] ? at : box.high[axis];
        }
    }
    return box;
}

static int longest_axis(const sk_kd_box *box)
{
    int longest = 0;
    for (int axis = 1; axis < AXES; axis++) {
        if (box->high[axis] - box->low[axis] > box->high[longest] - box->low[longest]) {
            longest = axis;
        }
    }
    return longest;
}

/* Hoare's selection. Pivots are drawn, so that no order of the points makes it slow. */
static void split_at_median(sk_kd_point *points, node part, int axis, sk_random *random)
{
    int64_t middle = child_of(part, true).first;
    for (int64_t low = part.first, high = part.end - 1; low < high;) {
        double pivot = points[low + sk_random_below(random, (uint32_t)(high - low + 1))].at[axis];
        int64_t up = low;
        int64_t down = high;
        while (up <= down) {
            while (points[up].at[axis] < pivot) {
                up++;
            }
            while (points[down].at[axis] > pivot) {
                down--;
            }
            if (up <= down) {
                sk_kd_point point = points[up];
                points[up++] = points[down];
                points[down--] = point;
            }
        }
        low = down < middle ? up : low;
        high = middle < up ? down : high;
    }
}

static void build(sk_nearby *nearby, node part, sk_random *random)
{
    nearby->boxes[part.index] = box_of(nearby->points, part);
    if (!is_leaf(part)) {
        split_at_median(nearby->points, part, longest_axis(&nearby->boxes[part.index]), random);
        build(nearby, child_of(part, false), random);
        build(nearby, child_of(part, true), random);
    }
}

static node root_of(const sk_nearby *nearby)
{
    return (node){1, 0, nearby->count};
}

void sk_nearby_init(sk_nearby *nearby, const sk_kd_point *points, uint32_t count)
{
    *nearby = (sk_nearby){sk_copy(points, count * sizeof *points), .count = count};
    node last = root_of(nearby);
    while (!is_leaf(last)) {
        last = child_of(last, true);
    }
    nearby->boxes = sk_alloc(last.index + 1, sizeof *nearby->boxes);
    sk_random random = sk_random_keyed(0, 0, 0, "pivots");
    build(nearby, root_of(nearby), &random);
}

void sk_nearby_free(sk_nearby *nearby)
{
    free(nearby->points);
    free(nearby->boxes);
    *nearby = (sk_nearby){0};
}

static double distance_between(const double *a, const double *b)
{
    return sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) +
                (a[2] - b[2]) * (a[2] - b[2]));
}

/* It is rounded as a point's distance is, so no point in the box comes out nearer. */
static double distance_to_box(const sk_nearby *nearby, node part, const sk_kd_point *point)
{
    const sk_kd_box *box = &nearby->boxes[part.index];
    double closest[AXES];
    for (int axis = 0; axis < AXES; axis++) {
        double at = point->at[axis] > box->low[axis] ? point->at[axis] : box->low[axis];
        closest[axis] = at < box->high[axis] ? at : box->high[axis];
    }
    return distance_between(point->at, closest);
}

static double nearest_in(const sk_nearby *nearby, node part, const sk_kd_point *point, double best)
{
    if (is_leaf(part)) {
        for (uint32_t i = part.first; i < part.end; i++) {
            double distance = distance_between(point->at, nearby->points[i].at);
            best = distance < best && nearby->points[i].id != point->id ? distance : best;
        }
        return best;
    }
    double gaps[] = {distance_to_box(nearby, child_of(part, false), point),
                     distance_to_box(nearby, child_of(part, true), point)};
    bool nearer = gaps[1] < gaps[0];
    if (gaps[nearer] < best) {
        best = nearest_in(nearby, child_of(part, nearer), point, best);
    }
    return gaps[!nearer] < best ? nearest_in(nearby, child_of(part, !nearer), point, best) : best;
}

double sk_nearby_nearest(const sk_nearby *nearby, const sk_kd_point *point)
{
    return nearest_in(nearby, root_of(nearby), point, INFINITY);
}

static void gather(const sk_nearby *nearby, node part, const sk_kd_point *point, double radius,
                   sk_kd_hits *found)
{
    if (distance_to_box(nearby, part, point) > radius) {
        return;
    }
    if (!is_leaf(part)) {
        gather(nearby, child_of(part, false), point, radius, found);
        gather(nearby, child_of(part, true), point, radius, found);
        return;
    }
    found->list =
        sk_reserve(found->list, &found->capacity, found->count + LEAF_POINTS, sizeof *found->list);
    for (uint32_t i = part.first; i < part.end; i++) {
        const sk_kd_point *other = &nearby->points[i];
        double distance = distance_between(point->at, other->at);
        if (distance <= radius && other->id != point->id) {
            found->list[found->count++] = (sk_kd_hit){other->id, distance};
        }
    }
}

void sk_nearby_within(const sk_nearby *nearby, const sk_kd_point *point, double radius,
                      sk_kd_hits *found)
{
    found->count = 0;
    gather(nearby, root_of(nearby), point, radius, found);
}
