/* Sending off those who leave an island. */
#include <stdlib.h>
#include <string.h>

#include "archipelago/choosing.h"
#include "archipelago/crossing.h"
#include "archipelago/harbour.h"
#include "base/maths.h"
#include "world/creature.h"
#include "world/diary.h"
#include "world/visit.h"

typedef struct {
    sk_harbour *harbour;
    const sk_plan *plan;
    const sk_routes *routes;
    sk_island *island;
    sk_random *random;
    sk_buffer *out;
    uint32_t route_count;
    sk_ticket ticket; /* the next traveller's */
} departure;

/* Returns its place among the routes out. */
static uint32_t draw_route(const departure *sailing)
{
    const double *reach = sailing->harbour->reach;
    uint32_t count = sailing->route_count;
    if (!reach) {
        return sk_random_below(sailing->random, count);
    }
    double drawn = sk_random_unit(sailing->random) * reach[count - 1];
    uint32_t low = 0;
    for (; count > 1; count -= count / 2) { /* a search with no branch on what was drawn */
        low += (reach[low + count / 2 - 1] <= drawn) * (count / 2);
    }
    return low;
}

/* The ticket gives the packed size, so it goes in once that is known. */
static void pack(departure *sailing, sk_population *population, uint32_t slot)
{
    sk_buffer *out = sailing->out;
    size_t start = out->size;
    sk_buffer_extend(out, SK_TICKET_SIZE);
    sk_creature_pack(population, slot, out);
    uint32_t size = (uint32_t)(out->size - start - SK_TICKET_SIZE);
    memcpy(out->data + start, &sailing->ticket, offsetof(sk_ticket, size));
    memcpy(out->data + start + offsetof(sk_ticket, size), &size, sizeof size);
    sailing->ticket.order++;
}

static void embark(departure *sailing, sk_population *population, uint32_t slot, uint32_t route)
{
    const sk_migration *migration = &sailing->harbour->migration[population->species->index];
    population->tallies.emigrants++;
    sailing->ticket.to = sk_routes_out(sailing->routes, sailing->island->index, route).to;
    double mortality = sk_crossing_mortality(sailing->plan, sailing->island, migration, route);
    SK_DIARY_NOTE(population, slot, SK_SAILED, (int32_t)sailing->ticket.to);
    if (sk_random_chance(sailing->random, mortality)) {
        SK_DIARY_NOTE(population, slot, SK_DIED, SK_LOST_AT_SEA);
        population->tallies.lost_at_sea++;
    } else {
        if (migration->learned == SK_FORGET_LEARNED) {
            sk_creature_forget(population->species, sk_creature_at(population, slot),
                               sailing->random);
        }
        pack(sailing, population, slot);
    }
    sk_population_remove(population, slot);
}

/* Each land bridge takes its own share, whatever the weights, and anyone is as likely to walk. */
static void send_over_land(departure *sailing, sk_population *population)
{
    sk_migration migration = sailing->harbour->migration[sailing->ticket.species];
    if (migration.bridge_rate == 0 || !sailing->routes->crossings) {
        return;
    }
    uint32_t routes = sailing->route_count;
    uint32_t *bridges = sk_alloc(routes, sizeof *bridges);
    uint32_t count = 0;
    for (uint32_t route = 0; route < routes; route++) {
        bridges[count] = route;
        count += sk_is_bridge(sailing->plan, sailing->island, &migration, route);
    }
    migration.choose = SK_CHOOSE_RANDOM;
    migration.probability = sk_clamp(count * migration.bridge_rate, 0, 1);
    uint32_t leaving = 0;
    uint32_t *slots =
        count > 0 ? sk_choose_migrants(population, &migration, sailing->random, &leaving) : NULL;
    for (uint32_t i = 0; i < leaving; i++) {
        embark(sailing, population, slots[i], bridges[sk_random_below(sailing->random, count)]);
    }
    sk_population_compact_slots(population, slots, leaving);
    free(slots);
    free(bridges);
}

static void send_by_weight(departure *sailing, sk_population *population)
{
    const double *reach = sailing->harbour->reach;
    uint32_t routes = sailing->route_count;
    sk_migration migration = sailing->harbour->migration[sailing->ticket.species];
    if (reach && reach[routes - 1] <= 0) {
        return;
    }
    if (reach && sk_uses_rates(&migration)) {
        /* Leaving at the sum of the rates, then choosing by them, takes each route at its own. */
        migration.probability = reach[routes - 1];
    }
    uint32_t leaving = 0;
    uint32_t *slots = sk_choose_migrants(population, &migration, sailing->random, &leaving);
    for (uint32_t i = 0; i < leaving; i++) {
        embark(sailing, population, slots[i], draw_route(sailing));
    }
    sk_population_compact_slots(population, slots, leaving);
    free(slots);
}

static void send_population(departure *sailing, sk_population *population)
{
    sk_harbour *harbour = sailing->harbour;
    uint32_t first = sailing->ticket.order;
    sailing->ticket.species = population->species->index;
    send_over_land(sailing, population);
    send_by_weight(sailing, population);
    uint32_t count = sailing->ticket.order - first;
    if (count > 0) {
        harbour->outbound = sk_reserve(harbour->outbound, &harbour->outbound_capacity,
                                       harbour->outbound_count + 1, sizeof *harbour->outbound);
        harbour->outbound[harbour->outbound_count++] =
            (sk_voyage){sailing->ticket.landing, sailing->ticket.species, count};
        population->at_sea += count;
    }
}

void sk_harbour_depart(sk_harbour *harbour, const sk_plan *plan, sk_island *island, sk_buffer *out)
{
    uint32_t route_count = sk_routes_out_count(&plan->routes, island->index);
    if (route_count == 0) {
        return;
    }
    departure sailing = {
        .harbour = harbour,
        .plan = plan,
        .routes = &plan->routes,
        .island = island,
        .random = &island->streams[SK_STREAM_MIGRATION],
        .out = out,
        .route_count = route_count,
        .ticket = {.from = island->index,
                   .landing = (uint32_t)(island->tick + plan->migration.travel_time)},
    };
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        send_population(&sailing, &island->populations[s]);
    }
}
