/* Which islands creatures can travel between.
 *
 * Routes are numbered by destination, then source, so the routes into a range of islands are a
 * range too. The complete topology is computed, never stored. */
#ifndef SK_ARCHIPELAGO_ROUTES_H
#define SK_ARCHIPELAGO_ROUTES_H

#include "base/memory.h"
#include "base/random.h"

#define SK_HEAVIEST_ROUTE 1e15

typedef struct {
    uint32_t from, to;
    double weight;
} sk_route;

/* What a file says of the way between two islands. Each is NaN if it says nothing. */
typedef struct {
    double distance, saddle;
} sk_crossing;

typedef struct {
    uint32_t island_count;
    bool complete;
    uint64_t count;
    sk_route *list;
    size_t capacity;
    uint64_t *first_in;     /* for each island, and one more: where its routes start in `list` */
    uint64_t *first_out;    /* likewise in `outward` */
    uint64_t *outward;      /* route numbers by source, then destination */
    sk_crossing *crossings; /* for each route; or NULL */
} sk_routes;

/* Start with sk_routes_init, add routes in any order, then finish. A route from an island to
 * itself is dropped, and so is a repeat. */
void sk_routes_init(sk_routes *routes, uint32_t island_count, bool complete);
void sk_routes_add(sk_routes *routes, uint32_t from, uint32_t to, double weight);
sk_route *sk_routes_extend(sk_routes *routes, size_t count); /* for the caller to fill */
void sk_routes_finish(sk_routes *routes);
void sk_routes_free(sk_routes *routes);

sk_route sk_route_at(const sk_routes *routes, uint64_t number);

/* The number of the first route into an island; for island_count, the number of routes. */
uint64_t sk_routes_first_in(const sk_routes *routes, uint32_t island);

uint32_t sk_routes_out_count(const sk_routes *routes, uint32_t island);

/* One of the routes out of an island. */

static inline sk_route sk_routes_out(const sk_routes *routes, uint32_t island, uint32_t i)
{
    return routes->complete ? (sk_route){island, i + (i >= island), 1}
                            : routes->list[routes->outward[routes->first_out[island] + i]];
}

/* The crossing of that route. */
sk_crossing sk_routes_crossing(const sk_routes *routes, uint32_t island, uint32_t i);

/* Returns the crossings of finished routes, for the caller to fill. At first they are unknown. */
sk_crossing *sk_routes_add_crossings(sk_routes *routes);

/* The sum of the weights of the routes out of an island. */
double sk_routes_out_weight(const sk_routes *routes, uint32_t island);

typedef struct {
    uint32_t count;
    uint32_t outsider; /* the first island that is not in the group of island 0; 0 if all are */
} sk_route_groups;

/* The groups of islands that stored routes join, in either direction. */
sk_route_groups sk_routes_groups(const sk_routes *routes, bool with_closed);

/* The route's number, or -1 if there is no such route. */
int64_t sk_routes_find(const sk_routes *routes, uint32_t from, uint32_t to);

#endif
