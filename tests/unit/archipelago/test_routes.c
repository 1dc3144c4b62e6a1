#include "archipelago/routes.h"
#include "unit.h"

TEST(routes_are_numbered_by_destination_without_loops_or_repeats)
{
    sk_routes routes;
    sk_routes_init(&routes, 4, false);
    sk_routes_add(&routes, 0, 3, 5);
    sk_routes_add(&routes, 2, 0, 6);
    sk_routes_add(&routes, 1, 1, 7);
    sk_routes_add(&routes, 0, 2, 8);
    sk_routes_add(&routes, 0, 3, 5);
    sk_routes_finish(&routes);
    CU_ASSERT_EQUAL(routes.count, 3);
    CU_ASSERT_EQUAL(sk_routes_find(&routes, 2, 0), 0);
    CU_ASSERT_EQUAL(sk_routes_find(&routes, 0, 3), 2);
    CU_ASSERT_EQUAL(sk_routes_find(&routes, 3, 0), -1);
    CU_ASSERT_EQUAL(sk_routes_find(&routes, 0, 1), -1);
    CU_ASSERT_EQUAL(sk_routes_out_count(&routes, 0), 2);
    CU_ASSERT_EQUAL(sk_routes_out_count(&routes, 3), 0);
    CU_ASSERT_EQUAL(sk_routes_out(&routes, 0, 0).weight, 8);
    CU_ASSERT_EQUAL(sk_routes_first_in(&routes, 4), 3);
    sk_routes_free(&routes);
}

TEST(the_computed_complete_graph_is_the_stored_one)
{
    enum { ISLANDS = 5 };
    sk_routes computed;
    sk_routes stored;
    sk_routes_init(&computed, ISLANDS, true);
    sk_routes_init(&stored, ISLANDS, false);
    for (uint32_t i = 0; i < ISLANDS * ISLANDS; i++) {
        sk_routes_add(&stored, i / ISLANDS, i % ISLANDS, 1);
    }
    sk_routes_finish(&computed);
    sk_routes_finish(&stored);
    CU_ASSERT_EQUAL(computed.count, stored.count);
    for (uint32_t i = 0; i < stored.count; i++) {
        sk_route route = sk_route_at(&stored, i);
        CU_ASSERT_EQUAL(sk_route_at(&computed, i).from, route.from);
        CU_ASSERT_EQUAL(sk_route_at(&computed, i).to, route.to);
        CU_ASSERT_EQUAL(sk_routes_find(&computed, route.from, route.to), i);
        CU_ASSERT_EQUAL(sk_routes_out(&computed, i % ISLANDS, i / ISLANDS).to,
                        sk_routes_out(&stored, i % ISLANDS, i / ISLANDS).to);
    }
    sk_routes_free(&computed);
    sk_routes_free(&stored);
}

TEST(a_million_islands_all_joined_are_never_stored)
{
    sk_routes routes;
    sk_routes_init(&routes, 1000000, true);
    sk_routes_finish(&routes);
    CU_ASSERT_PTR_NULL(routes.list);
    CU_ASSERT_EQUAL(sk_routes_find(&routes, 999998, 999999), 999998999999);
    sk_routes_free(&routes);
}
