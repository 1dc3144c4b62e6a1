/* Temperature and light, through days and seasons. */
#ifndef SK_WORLD_CLIMATE_H
#define SK_WORLD_CLIMATE_H

#include "formats/field.h"

typedef struct {
    double temperature;
    int32_t day_length;
    double day_swing;
    int32_t year_length;
    double season_swing;
    double lapse_rate;
} sk_climate;

extern const sk_field sk_climate_fields[];

/* Tick 0 is dawn on the first day of spring. */
sk_weather sk_weather_at(const sk_climate *climate, int64_t tick);

#endif
