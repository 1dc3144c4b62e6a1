/* The curve that a `series` event makes a parameter follow. */
#ifndef SK_ARCHIPELAGO_CURVE_H
#define SK_ARCHIPELAGO_CURVE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double time;  /* in ticks after the event's start */
    double value; /* a flag is 0 or 1, and a choice is its number */
} sk_curve_point;

typedef struct {
    const sk_curve_point *points; /* in order; the first is at time 0 or before */
    size_t count;
    double end; /* the time from which its value stays as it is */
    bool steps; /* a value holds until the next point */
} sk_curve;

double sk_curve_value(const sk_curve *curve, double time);

/* Sets times[0] and times[1] to those of the least and the greatest point from `start` to `end`.
 * False if there is no point there. */
bool sk_curve_extremes(const sk_curve *curve, double start, double end, double times[2]);

#endif
