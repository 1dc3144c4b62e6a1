#include "fixture.h"
#include "world/birth.h"

/* A full island, with ids 0 to 15, of grazers that neither move, breed nor die. */
static fixture *open_with(const char *events)
{
    return fixture_open("{'islands': {'count': 1},"
                        " 'world': {'width': 4, 'height': 4, 'plants': {'berry': {'density': 0, "
                        "'rate': 0}}},"
                        " 'species': {'a': {'kind': 'blocks', 'founders': {'count': 16},"
                        "                   'lifespan_spread': 0.5, 'breeding': {'maturity': 99}}},"
                        " 'output': {'every': 0}, 'events': [%s]}",
                        events);
}

static uint32_t slot_with_id(const fixture *world, int64_t id)
{
    for (uint32_t slot = 0; slot < world->population->living.count; slot++) {
        if (world->population->living.lives[slot].id == id) {
            return slot;
        }
    }
    return SK_NO_SLOT;
}

static sk_creature with_id(const fixture *world, int64_t id)
{
    return sk_creature_at(world->population, slot_with_id(world, id));
}

TEST(each_event_of_a_tick_sees_what_the_earlier_ones_did)
{
    fixture *world = open_with("{'at': 1, 'ids': [0, 1], 'kill': 1},"
                               "{'at': 1, 'ids': [1, 2], 'kill': 1},"
                               "{'at': 1, 'introduce': {'creatures': [{}, {}]}},"
                               "{'at': 1, 'ids': [2, 15, 16], 'alter': {'age': 50}},"
                               "{'at': 1, 'kill': 0},"
                               "{'at': 1, 'ids': [14, 17], 'alter': {'age': 70}}");
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(world->population->tallies.deaths[SK_EVENT], 3);
    CU_ASSERT_EQUAL_FATAL(world->population->living.count, 15);
    for (int64_t id = 3; id <= 17; id++) {
        uint32_t age = id == 15 || id == 16 ? 51 : (id >= 14 ? 71 : 1);
        CU_ASSERT_EQUAL(with_id(world, id).body->age, age);
    }
    fixture_close(world);
}

TEST(listed_creatures_come_as_far_as_there_is_room)
{
    fixture *world = open_with("{'at': 1, 'ids': [5], 'kill': 1},"
                               "{'at': 1, 'introduce': {'creatures': [{'age': 7}, {'age': 9}]}}");
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(world->population->tallies.introduced, 17);
    CU_ASSERT_EQUAL(with_id(world, 16).body->age, 8);
    fixture_close(world);
}

TEST(a_label_by_id_reaches_the_unborn_and_an_alteration_does_not)
{
    fixture *world = open_with("{'at': 1, 'ids': [0], 'label': 'west'},"
                               "{'at': 1, 'ids': [1], 'alter': {'ancestry': [0, 1]}}");
    sk_conceive(world->population, 0, SK_NO_SLOT, 100);
    sk_conceive(world->population, 1, SK_NO_SLOT, 100);
    fixture_tick(world, 1);
    CU_ASSERT(with_id(world, 0).ancestry[1] == 1 && with_id(world, 1).ancestry[1] == 1);
    CU_ASSERT_EQUAL(sk_pool_at(&world->population->unborn, 0).ancestry[1], 1);
    CU_ASSERT_EQUAL(sk_pool_at(&world->population->unborn, 1).ancestry[1], 0);
    CU_ASSERT_EQUAL(with_id(world, 1).life->due, 100);
    fixture_close(world);
}

TEST(a_new_lifespan_keeps_the_creature_s_luck)
{
    fixture *world = open_with("{'at': 1, 'alter': {'traits': {'lifespan': 1200}}}");
    uint32_t drawn = with_id(world, 3).body->lifespan;
    CU_ASSERT(with_id(world, 3).traits[SK_LIFESPAN] == 600 && drawn != 600);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(with_id(world, 3).body->lifespan, 2 * drawn);
    fixture_close(world);
}

TEST(energy_is_cut_to_the_capacity_of_that_moment)
{
    fixture *world = open_with("{'at': 0, 'set': {'species.a.energy.capacity': 500}},"
                               "{'at': 0, 'alter': {'energy': 900}}");
    CU_ASSERT_EQUAL(with_id(world, 0).body->energy, 500);
    fixture_close(world);
}
