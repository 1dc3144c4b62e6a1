#include <math.h>
#include <stdlib.h>

#include "archipelago/nearby.h"
#include "base/random.h"
#include "unit.h"

typedef enum { SCATTERED, LATTICE, CLUSTERS, LINE, ONE_PLACE, LAYOUTS } layout;

static sk_kd_point place(layout how, uint32_t id, sk_random *random)
{
    sk_kd_point point = {.id = id};
    for (int axis = 0; axis < 3; axis++) {
        double drawn = sk_random_unit(random);
        double choices[] = {drawn, floor(drawn * 5) / 4, id % 7 + drawn * 1e-3, id * 0.125, 3};
        point.at[axis] = choices[how];
    }
    return point;
}

static double apart(const sk_kd_point *a, const sk_kd_point *b)
{
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        sum += (a->at[axis] - b->at[axis]) * (a->at[axis] - b->at[axis]);
    }
    return sqrt(sum);
}

static bool has(const sk_kd_hits *found, uint32_t id, double distance)
{
    for (size_t i = 0; i < found->count; i++) {
        if (found->list[i].id == id) {
            return found->list[i].distance == distance;
        }
    }
    return false;
}

static bool agrees(const sk_nearby *nearby, const sk_kd_point *points, uint32_t a, double radius)
{
    sk_kd_hits found = {0};
    sk_nearby_within(nearby, &points[a], radius, &found);
    bool same = true;
    double nearest = INFINITY;
    size_t count = 0;
    for (uint32_t b = 0; b < nearby->count; b++) {
        double distance = a == b ? INFINITY : apart(&points[a], &points[b]);
        nearest = fmin(nearest, distance);
        if (distance <= radius) {
            same = same && has(&found, b, distance);
            count++;
        }
    }
    free(found.list);
    return same && count == found.count && nearest == sk_nearby_nearest(nearby, &points[a]);
}

/* On the lattice, many points are exactly the radius apart. */
TEST(the_tree_finds_exactly_what_a_look_at_every_pair_does)
{
    static const uint32_t counts[] = {1, 2, 16, 17, 33, 65, 400};
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    sk_kd_point points[400];
    for (layout how = 0; how < LAYOUTS; how++) {
        for (size_t c = 0; c < SK_COUNT(counts); c++) {
            for (uint32_t id = 0; id < counts[c]; id++) {
                points[id] = place(how, id, &random);
            }
            sk_nearby nearby;
            sk_nearby_init(&nearby, points, counts[c]);
            for (uint32_t id = 0; id < counts[c]; id++) {
                CU_ASSERT(agrees(&nearby, points, id, 0.25 * (id % 3)));
            }
            sk_nearby_free(&nearby);
        }
    }
}
