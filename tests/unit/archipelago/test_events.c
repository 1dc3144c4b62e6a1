#include "fixture.h"
#include "world/birth.h"
#include "world/energy.h"

/* Two habitats, grazers that neither breed nor die, and a Wright-Fisher species. */
static fixture *open_with(const char *events)
{
    return fixture_open(
        "{'islands': {'count': 2, 'habitats': ['north', 'south']},"
        " 'world': {'width': 16, 'height': 16, 'plants': {'berry': {'energy': 60, 'rate': 0}}},"
        " 'habitats': {'north': {}, 'south': {'plants': {'berry': {'energy': -60}}}},"
        " 'species': {'a': {'kind': 'blocks', 'founders': {'count': 20},"
        "                   'energy': {'initial': 900, 'upkeep': 1}, 'breeding': {'energy': 1000}},"
        "             'b': {'kind': 'wright_fisher', 'wright_fisher': {'size': 10}}},"
        " 'migration': {'probability': 0}, 'output': {'every': 0}, 'events': [%s]}",
        events);
}

static int32_t berry(const fixture *world)
{
    return world->island->world.plant_types[0].energy;
}

static void check_berries(const char *events, const int32_t *expected, size_t count)
{
    fixture *world = open_with(events);
    for (size_t tick = 0; tick < count; tick++) {
        CU_ASSERT_EQUAL(berry(world), expected[tick]);
        fixture_reload(world);
        CU_ASSERT_EQUAL(berry(world), expected[tick]);
        fixture_tick(world, 1);
    }
    fixture_close(world);
}

/* A berry's energy at ticks 0, 1, 2..., both as run and as read back. */
#define BERRIES(events, ...)                                                                       \
    check_berries(events, (int32_t[]){__VA_ARGS__}, SK_COUNT(((int32_t[]){__VA_ARGS__})))

TEST(a_set_holds_from_its_tick_and_the_later_in_the_file_wins)
{
    BERRIES("{'at': 2, 'set': {'world.plants.berry.energy': 1}},"
            "{'at': 2, 'set': {'world': {'plants.berry': {'energy': 2}}}}",
            60, 60, 2, 2);
}

TEST(repeats_stop_after_until_which_is_included)
{
    BERRIES("{'at': 0, 'every': 1, 'set': {'world.plants.berry.energy': 0}},"
            "{'at': 1, 'every': 2, 'until': 5, 'set': {'world.plants.berry.energy': 7}}",
            0, 7, 0, 7, 0, 7, 0, 0);
}

TEST(an_event_leaves_other_islands_alone)
{
    BERRIES("{'at': 1, 'islands': ['island_1'], 'set': {'world.plants.berry.energy': 1}}", 60, 60,
            60);
}

TEST(a_ramp_goes_straight_from_what_it_finds_and_stays)
{
    BERRIES("{'at': 2, 'until': 6, 'ramp': {'world.plants.berry.energy': 20}},"
            "{'at': 1, 'set': {'world.plants.berry.energy': 100}}",
            60, 100, 100, 80, 60, 40, 20, 20);
}

TEST(a_ramp_in_steps_still_arrives_at_until)
{
    BERRIES("{'at': 0, 'every': 2, 'until': 5, 'ramp': {'world.plants.berry.energy': 10}}", 60, 60,
            40, 40, 20, 10, 10);
}

TEST(a_second_ramp_starts_where_the_first_has_got_to)
{
    BERRIES("{'at': 0, 'until': 3, 'ramp': {'world.plants.berry.energy': 0}},"
            "{'at': 2, 'until': 4, 'ramp': {'world.plants.berry.energy': 40}}",
            60, 40, 20, 30, 40, 40);
}

TEST(a_cycle_takes_the_habitats_in_turn)
{
    BERRIES("{'at': 1, 'every': 2, 'cycle': ['south', 'north']}", 60, -60, -60, 60, 60, -60);
}

TEST(a_habitat_still_overrides_the_world_after_either_changes)
{
    BERRIES("{'at': 1, 'set': {'world.plants.berry.energy': 5}},"
            "{'at': 2, 'every': 2, 'cycle': ['south', 'north']},"
            "{'at': 5, 'set': {'habitats.south.plants.berry.energy': -9}}",
            60, 5, -60, -60, 5, 5, -9);
}

TEST(a_ramp_in_a_habitat_starts_from_the_world_where_it_has_no_value)
{
    BERRIES("{'at': 0, 'set': {'world.plants.berry.energy': 10}},"
            "{'at': 1, 'until': 3, 'ramp': {'habitats.north.plants.berry.energy': 30}}",
            10, 10, 20, 30);
}

static fixture *open_with_random_events(sk_random *random)
{
    sk_buffer events = {0};
    for (int i = 0; i < 8; i++) {
        uint32_t at = sk_random_below(random, 15);
        uint32_t until = at + 1 + sk_random_below(random, 15);
        uint32_t every = 1 + sk_random_below(random, 5);
        uint64_t bits = sk_random_bits(random);
        sk_buffer_print(
            &events, "{'at': %u, 'until': %u, 'every': %u, '%s': {'%s.plants.berry.energy': %d}},",
            at, until, every, bits & 1 ? "set" : "ramp", bits & 2 ? "world" : "habitats.south",
            (int)(bits >> 50));
    }
    sk_buffer_print(&events, "{'at': 3, 'every': 4, 'cycle': ['south', 'north']}");
    fixture *world = open_with(events.data);
    sk_buffer_free(&events);
    return world;
}

TEST(skipping_to_any_tick_gives_what_running_there_gives)
{
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    for (int trial = 0; trial < 40; trial++) {
        fixture *world = open_with_random_events(&random);
        for (int tick = 1; tick < 32; tick++) {
            fixture_tick(world, 1);
            sk_conditions skipped;
            sk_conditions_init(&skipped, &world->config.plan, 0);
            sk_conditions_skip_to(&skipped, tick);
            sk_world there;
            sk_conditions_world(&skipped, skipped.habitat, &there);
            CU_ASSERT_EQUAL(there.plant_types[0].energy, berry(world));
            sk_conditions_free(&skipped);
        }
        fixture_close(world);
    }
}

TEST(the_last_possible_tick_is_reached_without_replaying_the_others)
{
    fixture *world = open_with("{'at': 1, 'every': 1, 'cycle': ['north', 'south']}");
    sk_conditions_skip_to(&world->deme.conditions, SK_MOST_TICKS);
    CU_ASSERT_EQUAL(world->deme.conditions.habitat, 1);
    fixture_close(world);
}

TEST(a_species_is_copied_only_when_changed_and_its_creatures_are_settled)
{
    fixture *world = open_with("{'at': 2, 'set': {'species.a.energy.upkeep': 4}}");
    const sk_species *shared = world->config.plan.model.species;
    fixture_tick(world, 1);
    CU_ASSERT_PTR_EQUAL(world->population->species, shared);
    uint32_t upkeep = sk_body_at(world->population, 0)->upkeep;
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(sk_body_at(world->population, 0)->upkeep, upkeep + sk_cost(3));
    CU_ASSERT_EQUAL(shared->energy.upkeep, 1);
    CU_ASSERT_PTR_EQUAL(world->island->populations[1].species, shared + 1);
    fixture_reload(world);
    CU_ASSERT_EQUAL(sk_body_at(world->population, 0)->upkeep, upkeep + sk_cost(3));
    fixture_close(world);
}

TEST(a_kinds_own_settings_and_a_traits_can_change)
{
    fixture *world = open_with("{'at': 1, 'set': {'species.b.wright_fisher.size': 33,"
                               " 'species.a.traits.sight.cost': 0.5}}");
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(world->island->populations[1].living.count, 33);
    CU_ASSERT_EQUAL(world->population->species->traits[SK_SIGHT].cost, 0.5);
    fixture_close(world);
}

TEST(migration_can_change_for_one_species)
{
    fixture *world = open_with("{'at': 2, 'species': 'b', 'set': {'migration.probability': 1}}");
    fixture_tick(world, 2);
    CU_ASSERT_EQUAL(world->island->populations[0].tallies.emigrants, 0);
    CU_ASSERT_EQUAL(world->island->populations[1].tallies.emigrants, 10);
    fixture_close(world);
}

TEST(a_kill_at_tick_0_takes_its_share_of_the_founders_of_its_species)
{
    fixture *world = open_with("{'at': 0, 'species': ['a'], 'kill': 0.75}");
    CU_ASSERT_EQUAL(world->population->living.count, 5);
    CU_ASSERT_EQUAL(world->population->tallies.deaths[SK_EVENT], 15);
    CU_ASSERT_EQUAL(world->island->populations[1].living.count, 10);
    fixture_close(world);
}

TEST(a_kill_favours_no_slot)
{
    fixture *world =
        fixture_open("{'species': {'b': {'kind': 'wright_fisher', 'founders': {'count': 4000}}},"
                     " 'events': [{'at': 0, 'kill': 0.5}]}");
    int early = 0;
    for (uint32_t slot = 0; slot < world->population->living.count; slot++) {
        early += world->population->living.lives[slot].id < 2000;
    }
    CU_ASSERT(early > 1000 - 64 && early < 1000 + 64); /* four standard deviations */
    fixture_close(world);
}

TEST(an_extinct_species_can_be_introduced_again)
{
    fixture *world =
        open_with("{'at': 1, 'kill': 1}, {'at': 3, 'introduce': {'species': 'b', 'count': 2}}");
    fixture_tick(world, 2);
    CU_ASSERT_EQUAL(sk_island_population(world->island), 0);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(world->island->populations[1].living.count, 10);
    CU_ASSERT_EQUAL(world->island->populations[1].tallies.introduced, 12);
    fixture_close(world);
}

TEST(an_introduction_sees_the_settings_listed_before_it_and_stops_when_the_land_is_full)
{
    fixture *world =
        open_with("{'at': 0, 'set': {'species.a.energy.initial': 50}},"
                  "{'at': 0, 'introduce': {'species': 'a', 'count': 999, 'label': 'new'}},"
                  "{'at': 0, 'set': {'species.a.energy.initial': 70}}");
    CU_ASSERT_EQUAL(world->population->living.count, 256);
    CU_ASSERT_EQUAL(sk_body_at(world->population, 19)->energy, 900);
    CU_ASSERT_EQUAL(sk_body_at(world->population, 20)->energy, 50);
    CU_ASSERT_EQUAL(sk_creature_at(world->population, 19).ancestry[1], 0);
    CU_ASSERT_EQUAL(sk_creature_at(world->population, 20).ancestry[1], 1);
    fixture_close(world);
}

TEST(a_label_restarts_the_ancestry_of_the_born_and_the_unborn)
{
    fixture *world = open_with("{'at': 1, 'species': 'a', 'label': 'west'}");
    sk_conceive(world->population, 0, SK_NO_SLOT, 100);
    fixture_tick(world, 1);
    const float *mother = sk_creature_at(world->population, 0).ancestry;
    const float *embryo = sk_pool_at(&world->population->unborn, 0).ancestry;
    CU_ASSERT(mother[0] == 0 && mother[1] == 1 && embryo[0] == 0 && embryo[1] == 1);
    CU_ASSERT_EQUAL(sk_creature_at(&world->island->populations[1], 0).ancestry[0], 1);
    fixture_close(world);
}

TEST(a_deme_can_be_given_another_habitat_as_events_have_left_it)
{
    fixture *world = open_with("{'at': 0, 'set': {'habitats.south.plants.berry.energy': -9}}");
    sk_deme_set_habitat(&world->deme, 1);
    CU_ASSERT_EQUAL(berry(world), -9);
    fixture_close(world);
}
