/* The parameters of a plant type. */
#include <string.h>

#include "world/plants.h"

static const char *const GROWTHS[] = {"sprout", "respawn", "spread", NULL};

const sk_field sk_plant_fields[] = {
    {SK_FIELD(sk_plant_type, growth, SK_CHOICE), "\"sprout\"",
     "How new plants appear: on random free cells, again on fixed sites, or from the seeds of "
     "others.",
     .choices = GROWTHS},
    {SK_FIELD(sk_plant_type, energy, SK_INT), "60",
     "What eating a full-grown one gives; negative is poison.", -30000, 30000, "energy", SK_LIVE},
    {SK_FIELD(sk_plant_type, rate, SK_REAL), "0.012",
     "With `sprout`, the chance that a free cell sprouts one.", 0, 1, "per tick", SK_LIVE},
    {SK_FIELD(sk_plant_type, lifespan, SK_INT), "30",
     "Age at which an uneaten plant withers; 0 for never. The default is 0 with `respawn`, and 275 "
     "with `spread`.",
     0, SK_MOST_TICKS, "ticks", SK_LIVE},
    {SK_FIELD(sk_plant_type, lifespan_spread, SK_REAL), "0",
     "A life is drawn evenly from this share below to this share above `lifespan`.", 0, 1, NULL,
     SK_LIVE},
    {SK_FIELD(sk_plant_type, seasonality, SK_REAL), "0",
     "Share by which growth rises at midsummer and falls at midwinter.", -1, 1, NULL, SK_LIVE},
    {SK_FIELD(sk_plant_type, maturity, SK_INT), "0",
     "Time that an uncrowded plant takes to reach full size; at 0 it starts so.", 0, 1000000,
     "ticks", SK_LIVE},
    {SK_FIELD(sk_plant_type, seedling_size, SK_REAL), "0.2",
     "Share of full size, and so of `energy`, at which a growing plant starts.", 0, 1, NULL,
     SK_LIVE},
    {SK_FIELD(sk_plant_type, crowding, SK_REAL), "0.25",
     "Share of `maturity` by which each plant on a neighbouring cell lengthens growth.", 0, 100,
     NULL, SK_LIVE},
    {SK_FIELD(sk_plant_type, patch_cover, SK_REAL), "1",
     "Share of the land that lies in the patches to which it keeps.", 0.0001, 1, NULL, SK_LIVE},
    {SK_FIELD(sk_plant_type, patch_size, SK_INT), "8", "Rough width of a patch.", 1, 8192, "cells",
     SK_LIVE},
    {SK_FIELD(sk_plant_type, lowest, SK_REAL), "0",
     "On an island with elevations, the least height above the sea at which it comes up.", 0,
     SK_GREATEST_HEIGHT, "m", SK_LIVE},
    {SK_FIELD(sk_plant_type, highest, SK_REAL), "100000",
     "The greatest such height. The default is no limit.", 0, SK_GREATEST_HEIGHT, "m", SK_LIVE},
    {SK_FIELD(sk_plant_type, density, SK_REAL), "0.1",
     "Share of the cells in its patches that are sites (`respawn`) or start with one (`spread`).",
     0, 1, NULL, SK_LIVE},
    {SK_FIELD(sk_plant_type, respawn_time, SK_INT), "50",
     "With `respawn`, the time for which a site stays bare.", 0, SK_MOST_TICKS, "ticks", SK_LIVE},
    {SK_FIELD(sk_plant_type, seed_interval, SK_INT), "70",
     "With `spread`, the mean time between a plant's seedings.", 1, SK_MOST_TICKS, "ticks",
     SK_LIVE},
    {SK_FIELD(sk_plant_type, seed_interval_spread, SK_REAL), "0.143",
     "A plant's own interval is drawn evenly from this share below to this share above the mean.",
     0, 1, NULL, SK_LIVE},
    {SK_FIELD(sk_plant_type, seeds, SK_REAL), "1.5",
     "With `spread`, the mean number of seeds at a seeding: 1.5 is one or two.", 0, 100, NULL,
     SK_LIVE},
    {SK_FIELD(sk_plant_type, seed_radius, SK_INT), "4", "With `spread`, how far a seed can fall.",
     1, 1000, "cells", SK_LIVE},
    {SK_FIELD(sk_plant_type, seed_rain, SK_REAL), "0",
     "With `spread`, the chance that a free cell gets a seed from beyond the island.", 0, 1,
     "per tick", SK_LIVE},
    {SK_FIELD(sk_plant_type, niche, SK_GROUP), NULL,
     "The spectrum of a value, such as hardness, that a species' `feeding` must match.",
     .fields = sk_niche_fields},
    {SK_FIELD(sk_plant_type, cues, SK_JSON), NULL,
     "Names of the cues that it shows. On each new plant, each is on or off with equal chances."},
    {SK_FIELD(sk_plant_type, rule, SK_TEXT), NULL,
     "When it feeds, such as \"red and not last(tall)\"; otherwise it harms. With none, or "
     "\"\", it always feeds.",
     .flags = SK_LIVE},
    {SK_FIELD(sk_plant_type, harm, SK_REAL), "1",
     "What eating it against its rule takes, as a multiple of what it would have given.", 0, 1000,
     NULL, SK_LIVE},
    {SK_FIELD(sk_plant_type, eaters, SK_INT), "1",
     "How many it takes to eat one: the eater, and others who stand beside the plant and face it. "
     "They share the meal.",
     1, SK_DIRECTIONS, "creatures", SK_LIVE},
    {0}};

void sk_plant_add_defaults(cJSON *settings)
{
    const char *growth = cJSON_GetStringValue(sk_json_get(settings, "growth"));
    if (growth && strcmp(growth, GROWTHS[SK_SPROUT]) != 0 && !sk_json_get(settings, "lifespan")) {
        bool spreads = strcmp(growth, GROWTHS[SK_SPREAD]) == 0;
        sk_json_put(settings, "lifespan", sk_json_number(spreads ? 275 : 0));
    }
}
