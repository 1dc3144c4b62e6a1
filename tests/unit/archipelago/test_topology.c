#include "fixture.h"

#define REST                                                                                       \
    "'world': {'width': 1, 'height': 1}, 'species': {'a': {'kind': 'wright_fisher', 'founders': "  \
    "{'count': 0}}}"

static fixture *open_with(int islands, const char *migration)
{
    return fixture_open("{'islands': {'count': %d}, 'migration': {%s}, " REST "}", islands,
                        migration);
}

/* `expected` has a word for each island: the digits of those that it has routes to. */
static void check(int islands, const char *migration, const char *expected)
{
    fixture *world = open_with(islands, migration);
    const sk_routes *routes = &world->config.plan.routes;
    sk_buffer text = {0};
    sk_buffer_add(&text, "", 0);
    for (uint32_t from = 0; from < routes->island_count; from++) {
        sk_buffer_print(&text, "%s", from > 0 ? " " : "");
        for (uint32_t i = 0; i < sk_routes_out_count(routes, from); i++) {
            sk_buffer_print(&text, "%u", sk_routes_out(routes, from, i).to);
        }
    }
    CU_ASSERT_STRING_EQUAL(text.data, expected);
    sk_buffer_free(&text);
    fixture_close(world);
}

TEST(each_topology_joins_the_islands_that_it_should)
{
    check(4, "", "13 02 13 02");
    check(4, "'topology': 'line'", "1 02 13 2");
    check(4, "'topology': 'complete'", "123 023 013 012");
    check(4, "'topology': 'star'", "123 0 0 0");
    check(6, "'topology': 'grid'", "13 024 15 04 135 24");
    check(6, "'topology': 'grid', 'columns': 2", "12 03 034 125 25 34");
    check(9, "'topology': 'torus'", "1236 0247 0158 0456 1357 2348 0378 1468 2567");
    check(6, "'topology': 'small_world', 'rewiring': 0", "1245 0235 0134 1245 0235 0134");
}

TEST(every_topology_copes_with_one_island_and_with_two)
{
    const char *names[] = {"'topology': 'ring'",
                           "'topology': 'line'",
                           "'topology': 'grid'",
                           "'topology': 'torus'",
                           "'topology': 'star'",
                           "'topology': 'complete'",
                           "'topology': 'small_world', 'rewiring': 1"};
    for (size_t i = 0; i < SK_COUNT(names); i++) {
        check(1, names[i], "");
        check(2, names[i], "1 0");
    }
}

TEST(rewiring_moves_its_share_of_links_and_keeps_their_number)
{
    fixture *world = open_with(500, "'topology': 'small_world', 'rewiring': 0.2");
    const sk_routes *routes = &world->config.plan.routes;
    CU_ASSERT_EQUAL(routes->count, 2000);
    int far = 0;
    for (uint64_t i = 0; i < routes->count; i++) {
        sk_route route = sk_route_at(routes, i);
        far += (route.to + 502 - route.from) % 500 > 4;
        CU_ASSERT(sk_routes_find(routes, route.to, route.from) >= 0);
    }
    CU_ASSERT(far > 400 - 100 && far < 400 + 100); /* four standard deviations */
    fixture_close(world);
}

TEST(weights_fall_with_distance_up_to_a_limit)
{
    fixture *world = fixture_open(
        "{'islands': {'table': [{'name': 'a', 'x': 0, 'y': 0}, {'name': 'b', 'x': 3, 'y': 4},"
        " {'name': 'c', 'x': 0, 'y': 90}]}, 'migration': {'topology': 'distance', "
        "'distance_scale': 5}, " REST "}");
    CU_ASSERT_EQUAL(world->config.plan.routes.count, 2);
    CU_ASSERT_DOUBLE_EQUAL(world->config.plan.routes.list[0].weight, 0.36787944117, 1e-9);
    fixture_close(world);
}

TEST(a_degree_of_the_equator_is_111_km_also_across_the_date_line)
{
    fixture *world = fixture_open(
        "{'islands': {'table': [{'name': 'a', 'lon': 179.5, 'lat': 0},"
        " {'name': 'b', 'lon': -179.5, 'lat': 0}]}, 'migration': {'topology': 'distance'}, " REST
        "}");
    CU_ASSERT_DOUBLE_EQUAL(world->config.plan.migration.distance_scale, 111.195, 0.001);
    fixture_close(world);
}

/* Four rings of twelve, a degree apart. Only the innermost has islands within a degree on it. */
TEST(routes_by_distance_circle_a_pole_in_the_order_of_their_ends)
{
    sk_buffer table = {0};
    for (int i = 0; i < 48; i++) {
        sk_buffer_print(&table, "%s{'name': 'at %d', 'lon': %d, 'lat': %d}", i > 0 ? "," : "", i,
                        i % 12 * 30 - 165, 89 - i / 12);
    }
    fixture *world = fixture_open("{'islands': {'table': [%s]}, 'migration': {'topology': "
                                  "'distance', 'max_distance': 111.3}, " REST "}",
                                  table.data);
    const sk_routes *routes = &world->config.plan.routes;
    CU_ASSERT_EQUAL(routes->count, 2 * (36 + 12 + 12));
    for (uint32_t i = 0; i < 36; i++) {
        CU_ASSERT(sk_routes_find(routes, i, i + 12) >= 0 && sk_routes_find(routes, i + 12, i) >= 0);
        CU_ASSERT_EQUAL(sk_routes_find(routes, i, (i + 1) % 12) >= 0, i < 12);
        CU_ASSERT_EQUAL(sk_routes_find(routes, i, (i + 2) % 12) >= 0, i < 12);
    }
    sk_buffer_free(&table);
    fixture_close(world);
}

TEST(a_setting_that_the_topology_does_not_use_is_pointed_out)
{
    fixture *world = open_with(4, "'topology': 'star', 'columns': 2, 'max_distance': 3");
    ASSERT_CONTAINS(world->config.notes.data,
                    "migration.columns is not used, since the topology is star");
    ASSERT_CONTAINS(world->config.notes.data, "migration.max_distance is not used");
    fixture_close(world);
    world = open_with(4, "'topology': 'torus', 'columns': 2");
    CU_ASSERT_EQUAL(world->config.notes.size, 0);
    fixture_close(world);
}

TEST(a_topology_that_lacks_what_it_needs_is_refused)
{
    ASSERT_CONTAINS(
        fixture_refusal(
            "{'islands': {'count': 7}, 'migration': {'topology': 'grid', 'columns': 3}, " REST "}"),
        "7 islands do not fill rows of 3");
    ASSERT_CONTAINS(fixture_refusal("{'migration': {'topology': 'file'}, " REST "}"),
                    "needs migration.file");
    ASSERT_CONTAINS(fixture_refusal("{'migration': {'topology': 'distance'}, " REST "}"),
                    "needs an islands.table");
}
