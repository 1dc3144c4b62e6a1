#include "world/climate.h"

#include "base/maths.h"

const sk_field sk_climate_fields[] = {
    {SK_FIELD(sk_climate, temperature, SK_REAL), "20", "Mean temperature.", -100, 100, "°C",
     SK_LIVE},
    {SK_FIELD(sk_climate, day_length, SK_INT), "200", "Length of a day; 0 for endless noon.", 0,
     SK_MOST_TICKS, "ticks", SK_LIVE},
    {SK_FIELD(sk_climate, day_swing, SK_REAL), "4", "How far noon is above the mean temperature.",
     0, 100, "°C", SK_LIVE},
    {SK_FIELD(sk_climate, year_length, SK_INT), "0", "Length of a year; 0 for no seasons.", 0,
     SK_MOST_TICKS, "ticks", SK_LIVE},
    {SK_FIELD(sk_climate, season_swing, SK_REAL), "8",
     "How far midsummer is above the mean temperature.", 0, 100, "°C", SK_LIVE},
    {SK_FIELD(sk_climate, lapse_rate, SK_REAL), "0",
     "How much colder it is with height above the sea. On Earth, about 6.5.", -1000, 1000,
     "°C per km", SK_LIVE},
    {0}};

static double wave(int64_t tick, int32_t period)
{
    return period > 0 ? sk_sin_turns((double)(tick % period) / period) : 0;
}

sk_weather sk_weather_at(const sk_climate *climate, int64_t tick)
{
    double day = wave(tick, climate->day_length);
    double season = wave(tick, climate->year_length);
    return (sk_weather){
        .temperature =
            climate->temperature + climate->day_swing * day + climate->season_swing * season,
        .light = climate->day_length > 0 ? (1 + day) / 2 : 1,
        .season = season,
    };
}
