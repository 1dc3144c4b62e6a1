/* In place of creatures, which would not fit in memory. A tick takes the time that it took a real
 * island, and its migrants have as many bytes; both in proportion to the island's size. */
#include <math.h>

#include "archipelago/harbour.h"
#include "simulation.h"

enum { TICKS_A_ROW = 10 };

islands given;
double seconds_owed, bytes_come;

/* Islands that share a column start at different rows, and turn back at its ends. */
static double creatures_on(const sk_island *island)
{
    size_t place = (size_t)island->tick / TICKS_A_ROW + island->index / given.columns * 37;
    size_t row = place % (2 * given.rows);
    row = row < given.rows ? row : 2 * given.rows - 1 - row;
    return given.sizes[island->index] *
           given.creatures[row * given.columns + island->index % given.columns];
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes the names
WRAP(void, sk_island_live, (sk_island * island))
{
    seconds_owed += creatures_on(island) * given.seconds_a_step;
}

WRAP(int64_t, sk_island_population, (const sk_island *island))
{
    return (int64_t)creatures_on(island);
}

/* Those who take one route go as one bare ticket, whose `order` is how many they are. */
WRAP(void, sk_harbour_depart,
     (sk_harbour * harbour, const sk_plan *plan, sk_island *island, sk_buffer *out))
{
    (void)harbour;
    uint32_t routes = sk_routes_out_count(&plan->routes, island->index);
    for (uint32_t i = 0; i < routes; i++) {
        double migrants = ceil(given.migrants * given.sizes[island->index] / routes);
        sk_ticket ticket = {.to = sk_routes_out(&plan->routes, island->index, i).to,
                            .from = island->index,
                            .landing = (uint32_t)(island->tick + plan->migration.travel_time),
                            .order = (uint32_t)migrants};
        sk_buffer_add(out, &ticket, sizeof ticket);
    }
}

WRAP(void, sk_harbour_expect, (sk_harbour * harbour, const sk_ticket *ticket, const void *packed))
{
    (void)harbour, (void)packed;
    bytes_come += ticket->order * given.bytes_a_migrant;
}
// NOLINTEND(bugprone-reserved-identifier)
