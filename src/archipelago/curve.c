#include "archipelago/curve.h"

#include <math.h>

#include "base/maths.h"

/* The last point that is not after `time`, or else the first. */
static const sk_curve_point *point_before(const sk_curve *curve, double time)
{
    size_t low = 0;
    for (size_t high = curve->count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (curve->points[middle].time <= time) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &curve->points[low];
}

double sk_curve_value(const sk_curve *curve, double time)
{
    time = fmin(time, curve->end);
    const sk_curve_point *from = point_before(curve, time);
    const sk_curve_point *to = from + 1;
    if (curve->steps || to == curve->points + curve->count) {
        return from->value;
    }
    double progress = (time - from->time) / (to->time - from->time);
    double value = from->value + (to->value - from->value) * progress;
    /* Rounding must not take it out of the key's range. */
    return sk_clamp(value, fmin(from->value, to->value), fmax(from->value, to->value));
}

bool sk_curve_extremes(const sk_curve *curve, double start, double end, double times[2])
{
    const sk_curve_point *first = point_before(curve, start);
    const sk_curve_point *last = point_before(curve, end);
    first += first->time < start;
    if (first > last) {
        return false;
    }
    const sk_curve_point *least = first;
    const sk_curve_point *greatest = first;
    for (const sk_curve_point *point = first; point <= last; point++) {
        least = point->value < least->value ? point : least;
        greatest = point->value > greatest->value ? point : greatest;
    }
    times[0] = least->time;
    times[1] = greatest->time;
    return true;
}
