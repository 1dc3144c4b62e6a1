#include "archipelago/migration.h"

static const char *const TOPOLOGIES[] = {"ring", "line",        "grid",     "torus", "complete",
                                         "star", "small_world", "distance", "file",  NULL};
static const char *const VALUES[] = {"weights", "rates", "distances", NULL};
static const char *const CHOICES[] = {"random", "evolved", "most_energy", "young", NULL};
static const char *const LEARNED[] = {"keep", "forget", NULL};

const sk_field sk_migration_fields[] = {
    {SK_FIELD(sk_migration, topology, SK_CHOICE), NULL,
     "Which islands have routes between them. By default `ring`, or `file` if there is one.",
     .choices = TOPOLOGIES},
    {SK_FIELD(sk_migration, columns, SK_INT), NULL,
     "For `grid` and `torus`: the islands in a row. By default what is nearest to a square.", 1,
     1e6, "islands"},
    {SK_FIELD(sk_migration, neighbours, SK_INT), NULL,
     "For `small_world`: how many islands on each side are joined before rewiring. By default 2.",
     1, 20, "islands"},
    {SK_FIELD(sk_migration, rewiring, SK_REAL), NULL,
     "For `small_world`: chance that a link is moved to a random island. By default 0.1.", 0, 1},
    {SK_FIELD(sk_migration, file, SK_JSON), NULL,
     "For `file`: a CSV file with the columns from, to and weight, or a matrix whose rows are the "
     "sources."},
    {SK_FIELD(sk_migration, values, SK_CHOICE), NULL,
     "For `file`: what its numbers are. Weights share out those who leave; a rate is each "
     "creature's "
     "chance of taking that route at a departure, in place of `probability`; distances become "
     "weights as for `distance`. By default weights, with a warning if they look like the others.",
     .choices = VALUES},
    {SK_FIELD(sk_migration, distance_scale, SK_REAL), NULL,
     "For `distance`, or a file of distances: a route's weight is exp(-distance / this). By "
     "default the mean distance from "
     "an island to its nearest.",
     1e-9, 1e15, "km, or the unit of x and y"},
    {SK_FIELD(sk_migration, max_distance, SK_REAL), NULL,
     "For `distance`, or a file of distances: the longest route. By default ten times "
     "`distance_scale`.",
     0, 1e16, "km, or the unit of x and y"},
    {SK_FIELD(sk_migration, interval, SK_INT), NULL,
     "Time between departures. By default 100, but 10 with an `optimiser` species, and 1 with "
     "a `wright_fisher` one.",
     1, SK_MOST_TICKS, "ticks"},
    {SK_FIELD(sk_migration, probability, SK_REAL), "0.02",
     "Chance that a creature leaves at one departure, which is not one generation.", 0, 1,
     "per departure", SK_LIVE},
    {SK_FIELD(sk_migration, choose, SK_CHOICE), "\"random\"",
     "Who leaves: anyone; each by its own dispersal trait, in place of `probability`; or as many "
     "as chance would send, but the richest or the youngest.",
     .flags = SK_LIVE, .choices = CHOICES},
    {SK_FIELD(sk_migration, travel_time, SK_INT), "0", "Time from departure to landing.", 0,
     SK_MOST_TICKS, "ticks"},
    {SK_FIELD(sk_migration, mortality, SK_REAL), "0", "Chance that a migrant dies at sea.", 0, 1,
     "per voyage", SK_LIVE},
    {SK_FIELD(sk_migration, hazard, SK_REAL), "0",
     "Death at sea by distance: of those whom `mortality` spares, the share exp(-this * distance) "
     "survive.",
     0, 1e9, "per km, or per unit of x and y", SK_LIVE},
    {SK_FIELD(sk_migration, bridge_rate, SK_REAL), "0",
     "Chance that a creature walks over each route whose saddle is above the sea. At 0 no route is "
     "a land bridge.",
     0, 1, "per departure", SK_LIVE},
    {SK_FIELD(sk_migration, learned, SK_CHOICE), "\"keep\"",
     "Whether migrants keep what they have learned, or arrive naive.", .flags = SK_LIVE,
     .choices = LEARNED},
    {0}};
