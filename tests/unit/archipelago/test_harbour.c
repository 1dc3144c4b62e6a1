/* Departures and landings. */
#include <string.h>

#include "fixture.h"

enum { MOST = 4000 };

typedef struct {
    sk_ticket tickets[MOST];
    const char *packed[MOST];
    uint32_t count;
    uint32_t bound_for[4];
} manifest;

static void read_manifest(const fixture *world, manifest *list)
{
    *list = (manifest){0};
    for (size_t at = 0; at < world->migrants.size; list->count++) {
        sk_ticket *ticket = &list->tickets[list->count];
        memcpy(ticket, world->migrants.data + at, SK_TICKET_SIZE);
        list->packed[list->count] = world->migrants.data + at + SK_TICKET_SIZE;
        list->bound_for[ticket->to]++;
        at += SK_TICKET_SIZE + ticket->size;
    }
}

static fixture *sail(const char *migration, const char *routes, manifest *list)
{
    fixture *world =
        fixture_open("{'islands': {'count': 4}, 'migration': {'probability': 1, %s},"
                     " 'species': {'a': {'kind': 'wright_fisher', 'wright_fisher': {'size': %d}}},"
                     " 'events': [{'at': 0, 'routes': [%s]}]}",
                     migration, MOST, routes);
    fixture_tick(world, 1);
    read_manifest(world, list);
    return world;
}

static bool near(uint32_t count, uint32_t expected)
{
    return count + 127 > expected && count < expected + 127; /* four standard deviations, or more */
}

TEST(migrants_share_the_routes_by_weight)
{
    manifest list;
    fixture_close(sail("'topology': 'complete'",
                       "{'from': 0, 'to': 2, 'weight': 3}, {'from': 0, 'to': 3, 'weight': 0}",
                       &list));
    CU_ASSERT(near(list.bound_for[1], 1000) && near(list.bound_for[2], 3000));
    CU_ASSERT_EQUAL(list.bound_for[0] + list.bound_for[3], 0);
}

TEST(a_route_is_closed_in_one_direction_only)
{
    manifest list;
    fixture_close(sail("'topology': 'ring'", "{'from': 1, 'to': 0, 'weight': 0}", &list));
    CU_ASSERT(near(list.bound_for[1], 2000) && near(list.bound_for[3], 2000));
}

TEST(nobody_leaves_when_every_route_is_closed)
{
    manifest list;
    fixture *world = sail("'topology': 'line'", "{'from': 0, 'to': 1, 'weight': 0}", &list);
    CU_ASSERT_EQUAL(list.count, 0);
    CU_ASSERT_EQUAL(world->population->living.count, MOST);
    fixture_close(world);
}

TEST(the_drowned_are_counted_and_the_rest_are_at_sea_until_they_land)
{
    manifest list;
    fixture *world = sail("'mortality': 0.25, 'travel_time': 2", "", &list);
    CU_ASSERT(near(list.count, 3000));
    CU_ASSERT_EQUAL(world->population->tallies.emigrants, MOST);
    CU_ASSERT_EQUAL(world->population->tallies.lost_at_sea, MOST - list.count);
    CU_ASSERT_EQUAL(list.tickets[0].landing, 3);
    fixture_tick(world, 1);
    fixture_reload(world);
    CU_ASSERT_EQUAL(world->population->at_sea, list.count);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(world->population->at_sea, 0);
    fixture_close(world);
}

static void send_back(fixture *world, bool reversed)
{
    manifest list;
    read_manifest(world, &list);
    for (uint32_t n = 0; n < list.count; n++) {
        uint32_t i = reversed ? list.count - 1 - n : n;
        list.tickets[i].from = 1;
        list.tickets[i].to = 0;
        sk_harbour_expect(&world->deme.harbour, &list.tickets[i], list.packed[i]);
    }
}

/* Nine leave nine cells, four newcomers take their place, and the nine come back. */
static uint64_t crowd_back(bool reversed, bool reloaded)
{
    fixture *world =
        fixture_open("{'islands': {'count': 2}, 'world': {'width': 3, 'height': 3, 'plants': {}},"
                     " 'species': {'a': {'kind': 'blocks', 'founders': {'count': 9}}},"
                     " 'migration': {'probability': 1, 'interval': 5, 'travel_time': 2},"
                     " 'events': [{'at': 7, 'introduce': {'count': 4}}]}");
    fixture_tick(world, 5);
    send_back(world, reversed);
    if (reloaded) {
        fixture_reload(world);
    }
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(world->population->living.count, 0);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(world->population->tallies.immigrants, 5);
    CU_ASSERT_EQUAL(world->population->tallies.turned_away, 4);
    CU_ASSERT_EQUAL(world->deme.harbour.flow[0], 5);
    uint64_t digest = fixture_digest(world);
    fixture_close(world);
    return digest;
}

TEST(who_finds_room_does_not_depend_on_the_order_of_messages_or_on_a_checkpoint)
{
    uint64_t digest = crowd_back(false, false);
    CU_ASSERT_EQUAL(crowd_back(true, false), digest);
    CU_ASSERT_EQUAL(crowd_back(true, true), digest);
}

/* What reading a checkpoint says, when a word of its first traveller is overwritten. */
static const char *verdict_on_traveller(size_t offset, int32_t word)
{
    static sk_error error;
    fixture *world =
        fixture_open("{'islands': {'count': 2}, 'world': {'width': 3, 'height': 3},"
                     " 'species': {'a': {'kind': 'blocks', 'founders': {'count': 2}}},"
                     " 'migration': {'probability': 1, 'interval': 1, 'travel_time': 2}}");
    fixture_tick(world, 1);
    send_back(world, false);
    memcpy(world->deme.harbour.cargo.data + offset, &word, sizeof word);
    sk_buffer packed = {0};
    sk_codec codec;
    sk_codec_pack(&codec, &packed);
    sk_deme_visit(&world->deme, &codec);
    sk_deme again;
    sk_deme_init(&again, &world->config.plan, 0);
    sk_codec_unpack(&codec, packed.data, packed.size, &error);
    sk_deme_visit(&again, &codec);
    sk_deme_free(&again);
    sk_buffer_free(&packed);
    fixture_close(world);
    return codec.failed ? error.message : "";
}

TEST(a_traveller_who_could_not_land_is_refused_when_a_checkpoint_is_read)
{
    enum { BIRTH_ISLAND = 24, ENERGY = 40 };
    CU_ASSERT_STRING_EQUAL(verdict_on_traveller(BIRTH_ISLAND, 1), "");
    CU_ASSERT_PTR_NOT_NULL(
        strstr(verdict_on_traveller(BIRTH_ISLAND, 9), "traveller: birth_island"));
    CU_ASSERT_PTR_NOT_NULL(strstr(verdict_on_traveller(ENERGY, 0), "traveller: energy"));
}
