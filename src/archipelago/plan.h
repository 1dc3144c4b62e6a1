/* Everything that decides an experiment's course. It is the same on every rank, and constant. */
#ifndef SK_ARCHIPELAGO_PLAN_H
#define SK_ARCHIPELAGO_PLAN_H

#include "archipelago/migration.h"
#include "archipelago/timetable.h"
#include "world/census.h"

/* Where an island is, and what it starts as. */
typedef struct {
    const char *name;
    double x, y; /* or longitude and latitude */
    double mainland_distance;
    const sk_map *map; /* its own, of either form */
    int32_t habitat;
    uint32_t land, cells;
    uint32_t most_land; /* that any level of the sea could give it */
    bool has_elevation;
} sk_site;

typedef enum { SK_UNPOSITIONED, SK_PLANAR, SK_GEOGRAPHIC } sk_positions;

/* Past this many routes, `flow` is left out of the statistics. */
enum { SK_MOST_FLOWS = 100000 };

/* See archipelago/sampling.h. The ticks are multiples of output.every. */
typedef struct {
    int64_t first;                  /* the tick of the first row */
    int64_t thin_after, thin_every; /* after that tick, the thinned rows are at multiples of this */
    bool last_tick;
} sk_sampling;

typedef struct {
    sk_model model;
    int32_t ticks;
    sk_site *sites;
    const sk_site **sites_by_name;
    sk_positions positions;
    sk_group *founders;
    size_t founder_count;
    sk_place_index founders_by_place;
    sk_migration migration;
    uint64_t topology_seed; /* the model's, unless a branch keeps its parent's small world */
    sk_routes routes;
    sk_timetable timetable;
    sk_census census;
    int32_t sample_every; /* 0 for never */
    sk_sampling sampling;
    bool counts_flow;
    bool logs_breakpoints; /* with each birth in the lineage log */
} sk_plan;

/* How many routes into the islands from `first` up to `end` have their landings counted. */
static inline size_t sk_plan_flows(const sk_plan *plan, uint32_t first, uint32_t end)
{
    const sk_routes *routes = &plan->routes;
    return plan->counts_flow ? sk_routes_first_in(routes, end) - sk_routes_first_in(routes, first)
                             : 0;
}

/* An island's row is its census, then the flow on each route into it. */
static inline size_t sk_plan_row_width(const sk_plan *plan, uint32_t island)
{
    return plan->census.width + sk_plan_flows(plan, island, island + 1);
}

#endif
