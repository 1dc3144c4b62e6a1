#include "archipelago/migration.h"

static const char *const TOPOLOGIES[] = {"ring", "line", "complete", "distance", NULL};
static const char *const CHOICES[] = {"random", NULL};
static const char *const LEARNED[] = {"keep", "forget", NULL};

const sk_field sk_migration_fields[] = {
    {SK_FIELD(sk_migration, topology, SK_CHOICE), "\"ring\"",
     "Which islands have routes between them.", .choices = TOPOLOGIES},
    {SK_FIELD(sk_migration, distance_scale, SK_REAL), NULL,
     "For `distance`: a route's weight is exp(-distance / this). By default the mean distance from "
     "an island to its nearest.",
     1e-9, 1e15, "km, or the unit of x and y"},
    {SK_FIELD(sk_migration, max_distance, SK_REAL), NULL,
     "For `distance`: the longest route. By default ten times `distance_scale`.", 0, 1e16,
     "km, or the unit of x and y"},
    {SK_FIELD(sk_migration, interval, SK_INT), NULL,
     "Time between departures. By default 100, or 1 with a `wright_fisher` species.", 1,
     SK_MOST_TICKS, "ticks"},
    {SK_FIELD(sk_migration, probability, SK_REAL), "0.02",
     "Chance that a creature leaves at one departure, which is not one generation.", 0, 1,
     "per departure", SK_LIVE},
    {SK_FIELD(sk_migration, choose, SK_CHOICE), "\"random\"", "Who leaves.", .flags = SK_LIVE,
     .choices = CHOICES},
    {SK_FIELD(sk_migration, travel_time, SK_INT), "0", "Time from departure to landing.", 0,
     SK_MOST_TICKS, "ticks"},
    {SK_FIELD(sk_migration, mortality, SK_REAL), "0", "Chance that a migrant dies at sea.", 0, 1,
     "per voyage", SK_LIVE},
    {SK_FIELD(sk_migration, learned, SK_CHOICE), "\"keep\"",
     "Whether migrants keep what they have learned, or arrive naive.", .flags = SK_LIVE,
     .choices = LEARNED},
    {0}};
